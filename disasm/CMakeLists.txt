uncache_library(disasm PUBLIC uncache::query PRIVATE capstone::capstone LIEF::LIEF)
