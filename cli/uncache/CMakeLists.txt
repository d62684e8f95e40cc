uncache_program(uncache
  uncache::cli_common
  uncache::symbols
  uncache::query
  uncache::extract
  uncache::disasm
)
uncache_reuse_headers(uncache uncache_support)
