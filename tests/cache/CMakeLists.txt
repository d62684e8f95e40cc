uncache_tests(cache LIBRARIES uncache::symbols PROGRAMS uncache)
