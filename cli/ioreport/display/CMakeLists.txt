uncache_library(ioreport_display INTERNAL PUBLIC uncache::ioreport_power PRIVATE uncache::cli_common)
