# Finds the libraries; scripts/setup installs them. Any prefix works through CMAKE_PREFIX_PATH.

list(APPEND CMAKE_PREFIX_PATH "${PROJECT_SOURCE_DIR}/.deps")
if(LINUX)
  set(CMAKE_BUILD_RPATH "${PROJECT_SOURCE_DIR}/.deps/lib")
  set(CMAKE_INSTALL_RPATH "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}/uncache")
  add_link_options(LINKER:--as-needed)
else()
  set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON) # the libraries stay where Homebrew put them
endif()

find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(LIEF 0.17.6 REQUIRED)
set_property(TARGET LIEF::LIEF PROPERTY INTERFACE_COMPILE_DEFINITIONS "") # restates a default, and would void the precompiled header
find_package(CLI11 2.7 REQUIRED)
find_package(nlohmann_json 3.12 REQUIRED)
find_package(pugixml 1.15 REQUIRED)
include(${CMAKE_CURRENT_LIST_DIR}/plain-libraries.cmake)
