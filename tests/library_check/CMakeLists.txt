if(LINUX)
  uncache_tests(library_check LIBRARIES uncache::ioreport_comparison stand_ins)
endif()
