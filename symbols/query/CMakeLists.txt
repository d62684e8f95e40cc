uncache_library(query PUBLIC uncache::symbols PRIVATE pcre2::pcre2)
