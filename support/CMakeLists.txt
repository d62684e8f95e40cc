uncache_library(support PUBLIC Threads::Threads PRIVATE ZLIB::ZLIB)
