uncache_tests(extract LIBRARIES uncache::extract uncache::disasm PROGRAMS uncache)
