uncache_tests(query LIBRARIES uncache::query PROGRAMS uncache)
