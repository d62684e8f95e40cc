uncache_tests(powermetrics LIBRARIES uncache::ioreport_comparison uncache::ioreport_recording PROGRAMS ioreport)
