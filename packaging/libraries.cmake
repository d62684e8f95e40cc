# The files of find_package(uncache). uncache_library installs each library and its headers.

include(CMakePackageConfigHelpers)
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/uncache")
write_basic_package_version_file(uncache-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT uncache-targets NAMESPACE uncache:: DESTINATION "${package_folder}")
install(FILES
  uncache-config.cmake
  "${CMAKE_CURRENT_BINARY_DIR}/uncache-config-version.cmake"
  "${PROJECT_SOURCE_DIR}/cmake/plain-libraries.cmake"
  DESTINATION "${package_folder}")
