#pragma once

#include <string_view>

namespace ioreport::live {

/// Where the CLPC driver keeps its energy counters. A channel's ID is its index, which depends on the major version of
/// macOS, above its 32-bit key, which depends on the driver. Both lists are in the order of "blocks".
///
/// The keys and indices were found by the macmon project (github.com/vladkens/macmon, MIT licence).
inline constexpr std::string_view clpc_table = R"({
  "blocks": ["CPU", "GPU", "ANE", "DRAM", "DCS", "Package"],
  "indices": {
    "27": [16, 25, 24, 26, 27, 9]
  },
  "keys": {
    "T8103CLPCv3":   ["2cdd31f2", "21becf42", "0667fb81", "c0c20839", "31d3e1e7", "d6858d06"],
    "T6000CLPCv3":   ["47479059", "4519bf1e", "9aaa17f8", "d6ca0cfb", "05cac729", "3c7af4b5"],
    "T6002CLPC":     ["b501816b", "9e2c3e8b", "14d5a574", "76704b08", "2d7b7fb2", "e16c1380"],
    "T8112CLPC":     ["b5435137", "638d9d52", "ea089c36", "8b6e0faa", "9a6e145a", "824bcad4"],
    "T6020CLPC":     ["e301cd75", "8f34cc7a", "7415fb0f", "26244bb6", "5f31a20f", "9877104c"],
    "T6022CLPC":     ["76f5fd21", "90624499", "3c097307", "e8f2ddf9", "fa865a91", "ef56ddf3"],
    "T8122CLPC":     ["54b51c99", "ce2dd9dc", "960afe2f", "0b9641d3", "0d802b66", "9709cb31"],
    "T6030CLPC":     ["be03a01a", "472d6c9c", "b8990c38", "23809c0f", "b5944c6a", "d9ac8450"],
    "T6031CLPC":     ["d81e0084", "1085f98b", "313a3be1", "65ff699d", "10cb1f6a", "fc3fce99"],
    "T6032CLPC":     ["f4a21308", "85e80513", "63dc8e25", "63dcaae5", "8cc13c13", "faa8ecc3"],
    "T8132CLPC":     ["4a854d94", "3b3e3b79", "1ff4a9ec", "9a44d225", "e34048d2", "6ab990d0"],
    "T6041CLPC":     ["263cf1f0", "22e4cf59", "7849fb5c", "fe932624", "8fc8575c", "f70848a3"],
    "T8140CLPC":     ["9bf54436", "ef70589c", "569d941b", "035f5005", "53442391", "7f14616c"],
    "T8142CLPC":     ["43708744", "6a010933", "bc5efdf0", "e13633aa", "2b8d7fec", "a65ab9a8"],
    "T6050CLPC":     ["d3ab60bb", "27cd4ce5", "8c0f1c59", "f3c81737", "3d89affa", "958cfda5"],
    "T6050dCLPC":    ["18b3010e", "edeca11a", "188bd883", "a33196f9", "0b3c717e", "9ee79a95"],
    "T8152CLPC":     ["485d4bfc", "11784654", "9380c6bb", "e17c13bf", "4e80dc41", "f6ed063b"]
  }
})";

} // namespace ioreport::live
