uncache_library(ioreport_process INTERNAL PUBLIC uncache::cli_common)
