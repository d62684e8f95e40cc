# A project that uses the installed libraries. scripts/check-install builds and runs it.
cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES CXX)

find_package(uncache 0.1 REQUIRED)
add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE uncache::extract uncache::disasm uncache::ioreport_recording)

# The example of docs/library.md, which needs a Mac to run.
file(READ "${CMAKE_CURRENT_SOURCE_DIR}/../../docs/library.md" manual)
string(REGEX MATCH "```cpp([^`]*)```" block "${manual}")
file(WRITE "${PROJECT_BINARY_DIR}/watts.cpp" "${CMAKE_MATCH_1}")
add_executable(watts "${PROJECT_BINARY_DIR}/watts.cpp")
target_link_libraries(watts PRIVATE uncache::ioreport_darwin)
