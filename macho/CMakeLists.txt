uncache_library(macho PUBLIC uncache::support PRIVATE LIEF::LIEF)
