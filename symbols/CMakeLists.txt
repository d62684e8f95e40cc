uncache_library(symbols PUBLIC uncache::dsc PRIVATE ${CMAKE_DL_LIBS})
add_subdirectory(query)
