uncache_library(extract PUBLIC uncache::symbols)
