uncache_library(ioreport_binary INTERNAL PUBLIC uncache::ioreport_vectors)
