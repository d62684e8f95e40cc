uncache_tests(powermetrics LIBRARIES uncache::ioreport_comparison)
