# The libraries of uncache are static, so a project that links them needs what they link.

include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(ZLIB)
find_dependency(LIEF)
find_dependency(nlohmann_json)
find_dependency(pugixml)
include("${CMAKE_CURRENT_LIST_DIR}/plain-libraries.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/uncache-targets.cmake")
