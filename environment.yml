# The libraries on Linux, installed into .deps/ by scripts/setup. Lower bounds only.
channels: [conda-forge]
dependencies:
  - liblief>=0.17.6
  - libcapstone>=5.0.9
  - zlib>=1.3.2
  - cli11>=2.7.2
  - gtest>=1.18
  - nlohmann_json>=3.12
  - pugixml>=1.15
  - pcre2>=10.47
  - libstdcxx>=16
  - unicorn>=2.1.2
  - ninja>=1.13
