uncache_library(ioreport_live PUBLIC uncache::ioreport_recording PRIVATE nlohmann_json::nlohmann_json)
