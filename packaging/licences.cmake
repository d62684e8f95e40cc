# Our licence, and those of the libraries that are copied from .deps/ or compiled in.

install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" THIRD-PARTY.md TYPE DOC)
if(TARGET ioreport-emulator)
  install(FILES THIRD-PARTY-EMULATOR.md TYPE DOC COMPONENT emulator)
endif()

set(deps "${PROJECT_SOURCE_DIR}/.deps")
if(NOT IS_DIRECTORY "${deps}/conda-meta")
  return()
endif()

# conda leaves a package's licence in its own cache, and records where in the environment.
function(uncache_install_licence package component)
  file(GLOB record "${deps}/conda-meta/${package}-[0-9]*.json")
  file(READ "${record}" record)
  string(JSON folder GET "${record}" extracted_package_dir)
  if(IS_DIRECTORY "${folder}/info/licenses")
    install(DIRECTORY "${folder}/info/licenses/" DESTINATION "${CMAKE_INSTALL_DOCDIR}/licenses/${package}"
      COMPONENT ${component})
  else()
    message(WARNING "Packages will lack the licence of ${package}, which is gone from conda's cache. "
      "To get it back, delete .deps and run scripts/setup.")
  endif()
endfunction()

foreach(package IN ITEMS cli11 libcapstone liblief libzlib mbedtls nlohmann_json pcre2 pugixml)
  uncache_install_licence(${package} main)
endforeach()
install(DIRECTORY "${deps}/share/licenses/libstdc++" DESTINATION "${CMAKE_INSTALL_DOCDIR}/licenses")
install(FILES /usr/share/common-licenses/GPL-3 OPTIONAL DESTINATION "${CMAKE_INSTALL_DOCDIR}/licenses/libstdc++")
if(TARGET ioreport-emulator)
  uncache_install_licence(unicorn emulator)
endif()
