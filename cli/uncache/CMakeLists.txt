uncache_program(uncache
  uncache::cli_common
  uncache::symbols
  uncache::query
  uncache::extract
  uncache::disasm
)
