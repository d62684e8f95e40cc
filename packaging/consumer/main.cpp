#include "dsc/cache.h"
#include "dsc/locate.h"
#include "ioreport_re/recording/replay.h"

#include <exception>
#include <iostream>
#include <print>

/// Lists the images of a cache, and counts the channels of a recording.
int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: consumer CACHE RECORDING\n";
    return 2;
  }
  try {
    const uncache::dsc::Cache cache(uncache::dsc::locate_cache(argv[1]));
    for (const uncache::dsc::ImageEntry& entry : cache.entries())
      std::println("{}", entry.path);
    std::println("{} channels", ioreport::open_replay(argv[2])->machine().channels.size());
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "consumer: " << error.what() << '\n';
    return 1;
  }
}
