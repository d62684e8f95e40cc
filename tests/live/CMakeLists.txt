if(LINUX)
  # Preloaded into the real program, it fills the stand-ins with a machine whose clock runs.
  add_library(preloaded_mac MODULE preload/preload.cpp small_mac.cpp)
  target_link_libraries(preloaded_mac PRIVATE stand_ins)
  target_compile_options(preloaded_mac PRIVATE -O0)

  uncache_tests(live LIBRARIES uncache::ioreport_live stand_ins PROGRAMS ioreport preloaded_mac)
  target_compile_definitions(live_tests PRIVATE PRELOADED_MAC="$<TARGET_FILE:preloaded_mac>")
endif()
