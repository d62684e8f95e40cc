uncache_program(ioreport uncache::cli_common)
