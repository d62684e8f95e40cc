# Unpacks each samples/FOLDER/*.tar.xz into the build's samples/FOLDER/, for the demo and the tests.
file(GLOB archives CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*.tar.xz)
foreach(archive IN LISTS archives)
  cmake_path(GET archive PARENT_PATH folder)
  file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${folder}")
  add_custom_command(OUTPUT "${archive}.unpacked"
    COMMAND "${CMAKE_COMMAND}" -E tar xf "${CMAKE_CURRENT_SOURCE_DIR}/${archive}"
    COMMAND "${CMAKE_COMMAND}" -E touch "${CMAKE_CURRENT_BINARY_DIR}/${archive}.unpacked"
    WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${folder}"
    DEPENDS "${archive}"
    COMMENT "Unpacking ${archive}")
  list(APPEND stamps "${archive}.unpacked")
endforeach()
add_custom_target(samples ALL DEPENDS ${stamps})
