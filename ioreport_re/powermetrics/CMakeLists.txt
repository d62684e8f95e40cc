uncache_library(ioreport_powermetrics PUBLIC uncache::ioreport_power PRIVATE pugixml::pugixml)
