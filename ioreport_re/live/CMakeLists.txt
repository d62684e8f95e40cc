uncache_library(ioreport_live
  PUBLIC uncache::ioreport_recording uncache::ioreport_darwin
  PRIVATE nlohmann_json::nlohmann_json)
