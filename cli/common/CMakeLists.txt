uncache_library(cli_common INTERNAL PUBLIC uncache::support PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
set_source_files_properties(command.cpp PROPERTIES COMPILE_DEFINITIONS UNCACHE_VERSION="${PROJECT_VERSION}" SKIP_PRECOMPILE_HEADERS ON)
