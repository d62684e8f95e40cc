uncache_library(ioreport_recording PUBLIC uncache::ioreport_power PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB)
