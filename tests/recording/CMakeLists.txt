uncache_tests(recording LIBRARIES uncache::ioreport_recording ZLIB::ZLIB)
