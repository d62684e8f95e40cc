uncache_library(ioreport_core PUBLIC uncache::support)
