find_program(UNCACHE_CLANG NAMES clang-22 clang)
find_program(UNCACHE_MACHO_LINKER NAMES ld64.lld-22 ld64.lld)
if(NOT (TARGET ioreport-emulator AND UNCACHE_CLANG AND UNCACHE_MACHO_LINKER))
  message(STATUS "Not testing verify binary, which needs Unicorn, clang and ld64.lld")
  return()
endif()

add_custom_command(OUTPUT small_library.dylib
  COMMAND "${UNCACHE_CLANG}" -target arm64-apple-macos14 -O1 -ffreestanding -Wall -Werror
    -c "${CMAKE_CURRENT_SOURCE_DIR}/small_library.c" -o small_library.o
  COMMAND "${UNCACHE_MACHO_LINKER}" -arch arm64 -platform_version macos 14.0 14.0 -dylib -undefined dynamic_lookup
    -fixup_chains -install_name /usr/lib/libIOReport.dylib small_library.o -o small_library.dylib
  DEPENDS small_library.c)
add_custom_target(small_library DEPENDS small_library.dylib)

uncache_tests(emulator PROGRAMS ioreport ioreport-emulator uncache small_library)
