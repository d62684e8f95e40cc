if(LINUX)
  uncache_tests(darwin LIBRARIES uncache::ioreport_darwin stand_ins)
endif()
