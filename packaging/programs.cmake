# The programs, the shared libraries that they need on Linux, and their man pages and completions.

install(TARGETS uncache ioreport RUNTIME_DEPENDENCY_SET runtime)
if(TARGET ioreport-emulator)
  install(TARGETS ioreport-emulator RUNTIME_DEPENDENCY_SET emulator_runtime COMPONENT emulator)
endif()

if(LINUX)
  set(private_libraries DESTINATION "${CMAKE_INSTALL_LIBDIR}/uncache" POST_EXCLUDE_REGEXES "^/(usr/)?lib")
  install(RUNTIME_DEPENDENCY_SET runtime ${private_libraries})
  if(TARGET ioreport-emulator) # its other libraries come with uncache
    install(RUNTIME_DEPENDENCY_SET emulator_runtime COMPONENT emulator ${private_libraries}
      PRE_INCLUDE_REGEXES unicorn PRE_EXCLUDE_REGEXES ".")
  endif()
endif()

function(uncache_install_generated program format file destination)
  add_custom_command(OUTPUT ${file} COMMAND ${program} --generate ${format} > ${file} DEPENDS ${program} VERBATIM)
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/${file}" DESTINATION "${destination}")
  set(manuals ${manuals} ${file} PARENT_SCOPE)
endfunction()

foreach(program IN ITEMS uncache ioreport)
  uncache_install_generated(${program} man ${program}.1 "${CMAKE_INSTALL_MANDIR}/man1")
  uncache_install_generated(${program} bash ${program}.bash "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
  uncache_install_generated(${program} zsh _${program} "${CMAKE_INSTALL_DATADIR}/zsh/site-functions")
  uncache_install_generated(${program} fish ${program}.fish "${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d")
endforeach()
add_custom_target(manuals ALL DEPENDS ${manuals})
add_dependencies(installable manuals)
