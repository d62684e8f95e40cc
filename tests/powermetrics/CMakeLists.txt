uncache_tests(powermetrics LIBRARIES uncache::ioreport_powermetrics uncache::ioreport_recording PROGRAMS ioreport)
