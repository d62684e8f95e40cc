find_package(GTest 1.18 CONFIG REQUIRED)
add_subdirectory(common)

# Every other folder here is one test program.
file(GLOB suites CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */CMakeLists.txt)
list(TRANSFORM suites REPLACE "/CMakeLists.txt$" "")
list(REMOVE_ITEM suites common)
foreach(suite IN LISTS suites)
  add_subdirectory(${suite})
endforeach()
