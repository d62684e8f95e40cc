# What is installed, and the archives that CPack makes of it. Whatever is under the GPL, version 2, is in the
# component `emulator`, and the rest in `main`.

include(programs.cmake)
include(libraries.cmake)
include(licences.cmake)

set(system "${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
string(TOLOWER "${system}" system)
set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_PACKAGE_FILE_NAME "uncache-${PROJECT_VERSION}-${system}") # both archives unpack into this folder
set(CPACK_ARCHIVE_MAIN_FILE_NAME "${CPACK_PACKAGE_FILE_NAME}")
set(CPACK_ARCHIVE_EMULATOR_FILE_NAME "ioreport-emulator-${PROJECT_VERSION}-${system}")
set(CPACK_ARCHIVE_COMPONENT_INSTALL ON)
set(CPACK_COMPONENT_INCLUDE_TOPLEVEL_DIRECTORY ON)
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
