uncache_tests(disasm LIBRARIES uncache::disasm PROGRAMS uncache)
