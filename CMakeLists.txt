cmake_minimum_required(VERSION 4.4)
project(uncache VERSION 0.1.0 DESCRIPTION "Read, extract and disassemble Apple's dyld shared cache" LANGUAGES CXX)

option(UNCACHE_TESTS "Build the tests" ON)
option(UNCACHE_FUZZ "Build the fuzz targets (needs clang)" OFF)

include(GNUInstallDirs)
include(cmake/toolchain.cmake)
include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

# Each folder depends only on those before it.
add_subdirectory(support)
add_subdirectory(macho)
add_subdirectory(dsc)
add_subdirectory(symbols)
add_subdirectory(extract)
add_subdirectory(disasm)
add_subdirectory(ioreport_re)
add_subdirectory(cli)
add_subdirectory(samples)
add_subdirectory(bench/ioreport)
add_subdirectory(packaging)

if(UNCACHE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
