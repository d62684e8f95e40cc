uncache_tests(support LIBRARIES uncache::support ZLIB::ZLIB)
