# How a folder becomes a target. A folder's sources are all of its .cpp files.

set(UNCACHE_STANDARD_HEADERS "${PROJECT_SOURCE_DIR}/support/precompiled.h")

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME main)
add_custom_target(programs)
add_custom_target(installable) # all that `cmake --install` and `cpack` need
add_dependencies(installable programs)

function(uncache_add_folder_sources target)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  target_sources(${target} PRIVATE ${sources})
endfunction()

# uncache_library(NAME [INTERNAL] [PUBLIC libraries...] [PRIVATE libraries...]) makes uncache::NAME.
# It is installed with its headers unless it is INTERNAL.
function(uncache_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "INTERNAL" "" "PUBLIC;PRIVATE")
  set(target uncache_${name})
  add_library(${target} STATIC)
  add_library(uncache::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  uncache_add_folder_sources(${target})
  file(GLOB headers CONFIGURE_DEPENDS *.h)
  target_sources(${target} PUBLIC FILE_SET HEADERS BASE_DIRS "${PROJECT_SOURCE_DIR}" FILES ${headers})
  target_compile_features(${target} PUBLIC cxx_std_23)
  target_link_libraries(${target} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  if(name STREQUAL "support")
    target_precompile_headers(${target} PRIVATE ${UNCACHE_STANDARD_HEADERS})
  else()
    target_precompile_headers(${target} REUSE_FROM uncache_support)
  endif()
  if(NOT arg_INTERNAL)
    install(TARGETS ${target} EXPORT uncache-targets FILE_SET HEADERS DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/uncache")
    add_dependencies(installable ${target})
  endif()
endfunction()

# uncache_program(NAME libraries...) makes bin/NAME. packaging/ says where it is installed.
function(uncache_program name)
  add_executable(${name})
  uncache_add_folder_sources(${name})
  target_link_libraries(${name} PRIVATE ${ARGN})
  target_precompile_headers(${name} REUSE_FROM uncache_support)
  add_dependencies(programs ${name})
endfunction()

# uncache_tests(NAME [LIBRARIES libraries...] [PROGRAMS targets...]) makes tests/NAME_tests, one CTest entry.
# PROGRAMS are the programs that those tests run.
function(uncache_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LIBRARIES;PROGRAMS")
  set(target ${name}_tests)
  add_executable(${target})
  uncache_add_folder_sources(${target})
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  target_link_libraries(${target} PRIVATE test_common GTest::gmock_main ${arg_LIBRARIES})
  target_compile_options(${target} PRIVATE -O0) # tests spend their time in the product, and compile three times faster
  target_precompile_headers(${target} REUSE_FROM test_common)
  add_dependencies(${target} samples ${arg_PROGRAMS})
  add_test(NAME ${name} COMMAND ${target} --gtest_brief=1)
endfunction()
