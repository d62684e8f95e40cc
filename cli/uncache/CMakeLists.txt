uncache_program(uncache
  uncache::cli_common
  uncache::symbols
)
target_precompile_headers(uncache REUSE_FROM uncache_support)
