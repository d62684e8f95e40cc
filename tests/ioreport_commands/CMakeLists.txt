uncache_tests(ioreport_commands LIBRARIES uncache::ioreport_display uncache::ioreport_recording PROGRAMS ioreport)
