uncache_program(uncache
  uncache::cli_common
  uncache::symbols
  uncache::query
  uncache::extract
  uncache::disasm
)
target_precompile_headers(uncache REUSE_FROM uncache_support)
