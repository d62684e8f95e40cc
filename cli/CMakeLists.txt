add_subdirectory(common)
add_subdirectory(uncache)
add_subdirectory(ioreport)
