# Unicorn is under the GPL, so it is linked into this program and no other. `ioreport verify binary` runs it.
option(UNCACHE_EMULATOR "Build ioreport-emulator, if Unicorn is found" ON)
find_path(unicorn_INCLUDE_DIR unicorn/unicorn.h)
find_library(unicorn_LIBRARY unicorn)
if(NOT (UNCACHE_EMULATOR AND unicorn_INCLUDE_DIR AND unicorn_LIBRARY))
  message(STATUS "Not building ioreport-emulator, which needs Unicorn")
  return()
endif()

uncache_find_plain_library(unicorn::unicorn unicorn/unicorn.h unicorn)
uncache_program(ioreport-emulator uncache::ioreport_binary uncache::macho unicorn::unicorn)
