uncache_library(ioreport_power PUBLIC uncache::ioreport_core PRIVATE nlohmann_json::nlohmann_json)
