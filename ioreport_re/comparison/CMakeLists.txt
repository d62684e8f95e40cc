uncache_library(ioreport_comparison
  PUBLIC uncache::ioreport_powermetrics uncache::ioreport_darwin
  PRIVATE nlohmann_json::nlohmann_json)
