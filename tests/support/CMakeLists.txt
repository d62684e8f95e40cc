uncache_tests(support LIBRARIES uncache::cli_common ZLIB::ZLIB)
