# A project that uses the installed libraries. scripts/check-install builds and runs it.
cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES CXX)

find_package(uncache 0.1 REQUIRED)
add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE uncache::extract uncache::disasm uncache::ioreport_recording)
