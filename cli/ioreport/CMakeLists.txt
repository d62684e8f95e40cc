uncache_program(ioreport
  uncache::cli_common
  uncache::ioreport_vectors
)
