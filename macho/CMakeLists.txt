uncache_library(macho PUBLIC uncache::support)
