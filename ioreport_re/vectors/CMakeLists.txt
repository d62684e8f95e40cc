uncache_library(ioreport_vectors INTERNAL PUBLIC uncache::ioreport_core nlohmann_json::nlohmann_json)
