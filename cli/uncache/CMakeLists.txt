uncache_program(uncache uncache::cli_common)
