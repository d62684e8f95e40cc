# Imported targets for the libraries that ship no CMake package. Installed too, for find_package(uncache).

function(uncache_find_plain_library target header library)
  if(TARGET ${target})
    return()
  endif()
  find_path(${library}_INCLUDE_DIR ${header} REQUIRED)
  find_library(${library}_LIBRARY ${library} REQUIRED)
  add_library(${target} UNKNOWN IMPORTED GLOBAL)
  set_target_properties(${target} PROPERTIES
    IMPORTED_LOCATION "${${library}_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${${library}_INCLUDE_DIR}")
endfunction()

uncache_find_plain_library(capstone::capstone capstone/capstone.h capstone)
uncache_find_plain_library(pcre2::pcre2 pcre2.h pcre2-8)
