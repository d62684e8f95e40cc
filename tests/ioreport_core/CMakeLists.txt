uncache_tests(ioreport_core LIBRARIES uncache::ioreport_vectors PROGRAMS ioreport)
