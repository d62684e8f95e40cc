# Stand-ins for macOS's system libraries, under the names that ioreport::darwin::Library asks for on Linux.
# A test program links `stand_ins`; a program that a test runs finds them through LD_LIBRARY_PATH.
if(NOT LINUX)
  return()
endif()

add_library(stand_ins INTERFACE)
target_link_options(stand_ins INTERFACE LINKER:--no-as-needed)

# stand_in(FILE_NAME SOURCES files... [LIBRARIES stand-ins...]) makes the target stand_in_FILE_NAME.
function(stand_in name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_library(stand_in_${name} SHARED ${arg_SOURCES})
  set_target_properties(stand_in_${name} PROPERTIES OUTPUT_NAME ${name} PREFIX "" SUFFIX "")
  target_include_directories(stand_in_${name} PUBLIC "${PROJECT_SOURCE_DIR}")
  target_compile_options(stand_in_${name} PRIVATE -O0)
  target_link_libraries(stand_in_${name} PUBLIC ${arg_LIBRARIES})
  target_link_libraries(stand_ins INTERFACE stand_in_${name})
endfunction()

stand_in(libSystem.B.dylib SOURCES libsystem.cpp)
stand_in(CoreFoundation SOURCES core_foundation.cpp)
stand_in(IOKit SOURCES iokit.cpp hub.cpp hid.cpp LIBRARIES stand_in_CoreFoundation stand_in_libSystem.B.dylib)
target_link_options(stand_in_IOKit PRIVATE LINKER:--no-as-needed)
stand_in(libIOReport.dylib SOURCES libioreport.cpp LIBRARIES stand_in_IOKit)
