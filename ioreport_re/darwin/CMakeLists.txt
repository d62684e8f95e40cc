uncache_library(ioreport_darwin PUBLIC uncache::ioreport_core PRIVATE ${CMAKE_DL_LIBS})
