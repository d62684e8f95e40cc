uncache_library(dsc PUBLIC uncache::macho PRIVATE ${CMAKE_DL_LIBS})
