uncache_tests(power LIBRARIES uncache::ioreport_power)
