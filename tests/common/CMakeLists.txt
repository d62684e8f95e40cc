add_library(test_common STATIC)
uncache_add_folder_sources(test_common)
target_link_libraries(test_common PUBLIC uncache::support GTest::gmock nlohmann_json::nlohmann_json)
target_compile_definitions(test_common PUBLIC
  UNCACHE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" UNCACHE_BUILD_DIR="${PROJECT_BINARY_DIR}")
target_compile_options(test_common PRIVATE -O0)
target_precompile_headers(test_common PRIVATE ${UNCACHE_STANDARD_HEADERS} <gmock/gmock.h> <nlohmann/json.hpp>)
