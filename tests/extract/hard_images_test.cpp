#include "disasm/standalone.h"
#include "symbols/objc.h"
#include "tests/common/edited_cache.h"
#include "tests/extract/extracted.h"

#include <set>

// What real images have and the samples lack, written into a sample.
namespace uncache::test {
namespace {

using namespace arm64;
using testing::HasSubstr;

constexpr const char* io_report = "/usr/lib/libIOReport.dylib";
constexpr Word ret = 0xD65F03C0, blr_x9 = 0xD63F0120, br_x9 = 0xD61F0120;

/// Replaces the code of two functions of libIOReport.
class HandWritten : public testing::Test {
protected:
  struct Slot {
    Address address;
    std::string symbol;
  };

  HandWritten() {
    const symbols::CodeMap code(edited.image(io_report));
    for (const Address start : code.function_starts())
      if (const Range range = code.function_at(start).value(); range.size >= 128 && functions.size() < 2) {
        functions.push_back(start);
        for (Address at = start; at < range.end(); at += 4)
          edited.set(at, ret);
      }
    for (const nlohmann::json& row : edited.corpus.image(io_report)["data_refs"])
      if (const Address site = address_of(row["address"]);
          row["kind"] == "got" && (slots.empty() || row["symbol"] != slots[0].symbol))
        slots.push_back({adrp_page(edited.original.read<Word>(site, ""), site) +
                             page_offset(edited.original.read<Word>(site + 4, "")),
                         row["symbol"]});
  }

  [[nodiscard]] Address at(int index, std::size_t function = 0) const {
    return functions[function] + (4 * std::int64_t{index});
  }
  [[nodiscard]] Word page(unsigned reg, Address site) const {
    return with_page(with_registers(adrp, reg), site, slots[0].address);
  }
  [[nodiscard]] Word load(unsigned base, std::size_t slot = 0) const {
    return with_page_offset(with_registers(ldr_x, 0, base), slots[slot].address);
  }
  static Word call(Address site, Address target) { return with_branch_target(0x94000000, site, target); }
  static Word cbz_x0(Word words) { return 0xB4000000 | (words << 5); }

  void write(std::initializer_list<Word> words, std::size_t function = 0) {
    for (int i = 0; const Word word : words)
      edited.set(at(i++, function), word);
  }

  Extracted& extracted() {
    if (!result_) {
      result_.emplace(edited.open(), io_report);
      EXPECT_TRUE(disasm::find_faults(result_->file).empty());
    }
    return *result_;
  }
  std::optional<std::string> loaded(Address high, Address low) {
    return extracted().resolver.name_slot(extracted().formed(high, low)).symbol;
  }
  bool has_mirror() { return extracted().image.find_section("__mirror") != nullptr; }

  EditedCache edited{"macos27-arm64e"};
  std::vector<Address> functions;
  std::vector<Slot> slots;

private:
  std::optional<Extracted> result_;
};

TEST_F(HandWritten, OneAdrpFeedsLoadsAcrossCallsAndBranches) {
  write({page(20, at(0)), blr_x9, load(20), cbz_x0(3), load(20), ret, nop, load(20), with_registers(ldr_x, 20, 1),
         load(20), ret});
  for (const int use : {2, 4, 7})
    EXPECT_EQ(loaded(at(0), at(use)), slots[0].symbol);
  EXPECT_EQ(extracted().word(at(9)), load(20)) << "x20 holds something else by then";
  EXPECT_FALSE(has_mirror());
}

TEST_F(HandWritten, AUseBehindAJumpTableIsNeverChanged) {
  write({page(8, at(0)), load(8), br_x9, load(8), ret});
  EXPECT_EQ(loaded(at(0), at(1)), slots[0].symbol);
  EXPECT_EQ(loaded(at(0), at(3)), slots[0].symbol);
  EXPECT_EQ(extracted().word(at(3)), load(8));
  EXPECT_TRUE(has_mirror());
}

TEST_F(HandWritten, ALoadAfterACallThatMayNotReturnIsNeverChanged) {
  write({cbz_x0(4), page(20, at(1)), load(20), blr_x9, load(20), ret});
  EXPECT_EQ(loaded(at(1), at(2)), slots[0].symbol);
  EXPECT_EQ(extracted().word(at(4)), load(20));
}

TEST_F(HandWritten, OneAdrpFeedsSeveralSlots) {
  ASSERT_EQ(slots[0].address / page_size, slots[1].address / page_size);
  write({page(8, at(0)), load(8, 0), load(8, 1), ret});
  EXPECT_EQ(loaded(at(0), at(1)), slots[0].symbol);
  EXPECT_EQ(loaded(at(0), at(2)), slots[1].symbol);
}

TEST_F(HandWritten, APageThatIsSpilledStillFitsItsLaterUse) {
  constexpr Word str_x8_sp = 0xF90003E8, ldr_x10_sp = 0xF94003EA;
  write({page(8, at(0)), load(8), str_x8_sp, blr_x9, ldr_x10_sp, load(10), ret});
  EXPECT_EQ(loaded(at(0), at(5)), slots[0].symbol);
}

TEST_F(HandWritten, ThePageMovesToAnotherRegisterBeforeItsOnlyUse) {
  constexpr Word mov_x23_x9 = 0xAA0903F7;
  write({page(9, at(0)), mov_x23_x9, blr_x9, load(23), ret});
  EXPECT_EQ(loaded(at(0), at(3)), slots[0].symbol);
}

TEST_F(HandWritten, AStrayOffsetFromAnOwnPageIsNeitherChangedNorAFault) {
  const Address own = edited.image(io_report).find_section("__cfstring")->range.start;
  const Word stray = with_page_offset(with_registers(ldr_x, 1, 9), 0xFF8);
  write(
      {with_page(with_registers(adrp, 9), at(0), own), with_page_offset(with_registers(ldr_x, 0, 9), own), stray, ret});
  EXPECT_EQ(extracted().word(at(2)), stray);
  EXPECT_FALSE(extracted().image.contains(extracted().formed(at(0), at(2))));
}

TEST_F(HandWritten, TheUseIsInAnOutlinedFunction) {
  write({page(8, at(0)), call(at(1), at(0, 1)), ret});
  write({load(8), ret}, 1);
  EXPECT_EQ(loaded(at(0), at(0, 1)), slots[0].symbol);
}

TEST_F(HandWritten, TheAdrpIsInAnOutlinedFunction) {
  write({call(at(0), at(0, 1)), load(8), ret});
  write({page(8, at(0, 1)), ret}, 1);
  EXPECT_EQ(loaded(at(0, 1), at(1)), slots[0].symbol);
}

TEST_F(HandWritten, AConstantThatLooksLikeABranchIsLeftAlone) {
  const Word nowhere = call(at(1), at(1) - 0x3000000);
  write({ret, nowhere});
  const Extracted out(edited.open(), io_report);
  EXPECT_EQ(out.word(at(1)), nowhere);
  EXPECT_EQ(out.losses, "");
}

TEST_F(HandWritten, SwiftMetadataGetsASlotInsideTheFile) {
  const macho::Section& section = *edited.image(io_report).find_section("__ustring");
  edited.set_at(section.name.data(),
                std::bit_cast<std::array<char, 16>>(std::array<char, 16>{'_', '_', 's', 'w', 'i', 'f', 't', '5', '_',
                                                                         't', 'y', 'p', 'e', 'r', 'e', 'f'}));
  const Address field = section.range.start + 1;
  edited.set(field - 1, '\2'); // an indirect symbolic reference
  edited.set(field, static_cast<std::int32_t>(slots[0].address - field));
  EXPECT_EQ(extracted().resolver.name_slot(field + extracted().file.read<std::int32_t>(field, "")).symbol,
            slots[0].symbol);
}

/// Fills the room after the load commands with further dependencies, but for `spare` bytes.
std::size_t crowd(EditedCache& edited, const macho::Image& image, std::uint64_t spare) {
  macho::MachHeader header = image.header;
  const Address end = image.sections.front().range.start - spare;
  Address at = image.address() + image.header_size() + header.sizeofcmds;
  for (; at + 40 <= end; ++header.ncmds) {
    const auto size = static_cast<std::uint32_t>(at + 80 <= end ? 40 : align_down(end - at, 8));
    edited.set(at, std::array<std::uint32_t, 6>{macho::lc_load_weak_dylib, size, 24, 2, 0, 0});
    edited.set(at + 24, std::to_array("/usr/lib/libnil"));
    at += size;
    header.sizeofcmds += size;
  }
  edited.set(image.address(), header);
  return image.dependencies.size() + header.ncmds - image.header.ncmds;
}

TEST(CrowdedHeader, LosesNoDependencyAndNoCode) {
  for (const char* name : {"macos27-arm64e", "ios-arm64e", "macos-x86_64"}) {
    EditedCache edited(name);
    const macho::Image& image = edited.image("/PowerMetrics");
    const std::size_t dependencies = crowd(edited, image, 0);
    ASSERT_GT(dependencies, 30U);
    const Extracted roomy(edited.original, image.name());
    const Extracted crowded(edited.open(), image.name());
    EXPECT_EQ(crowded.image.dependencies.size(), dependencies);
    EXPECT_EQ(crowded.image.contents(*crowded.image.find_section("__text")).text(),
              roomy.image.contents(*roomy.image.find_section("__text")).text());
    EXPECT_EQ(crowded.file.fixups().size(), roomy.file.fixups().size());
  }
}

TEST(Protocols, OneThatTheImageLacksIsCopiedIn) {
  EditedCache edited("macos-arm64e");
  const macho::Image& image = edited.image("/PowerMetrics");
  const std::vector<objc::Protocol> own = objc::Reader(image).protocols();
  edited.set_at(&image.find_section("__objc_protolist")->name[7], 'X');
  const Extracted out(edited.open(), image.name());
  objc::Reader reader(out.image);
  const objc::Protocol copy =
      reader.protocol_at(out.file.pointer_at(out.image.find_section("__objc_protorefs")->range.start).value().target);
  const auto same =
      std::ranges::find_if(own, [&](const objc::Protocol& protocol) { return protocol.name.text == copy.name.text; });
  ASSERT_NE(same, own.end());
  const auto selectors = [](const objc::Protocol& protocol) {
    std::set<std::string_view> all;
    for (const objc::MethodList& list : protocol.methods)
      for (const objc::Method& method : list.methods)
        all.insert(method.selector.text.value());
    return all;
  };
  EXPECT_FALSE(selectors(copy).empty());
  EXPECT_EQ(selectors(copy), selectors(*same));
  EXPECT_EQ(copy.protocols.names, same->protocols.names);
}

TEST(Losses, APointerToNothingNamedIsReportedAndNotInvented) {
  EditedCache edited("macos-arm64e");
  const Address slot = edited.image(io_report).find_section("__cfstring")->range.start + 16;
  edited.set(slot, (edited.original.read<std::uint64_t>(slot, "") >> 34 << 34) | 0x100);
  const Extracted out(edited.open(), io_report);
  EXPECT_THAT(out.losses, HasSubstr("left as plain addresses: 1 (at " + hex(slot) + ")"));
  EXPECT_EQ(out.file.read<Address>(slot, ""), edited.original.base() + 0x100);
  EXPECT_FALSE(out.file.pointer_at(slot));
}

TEST(MissingWeakImport, IsBoundByNameWhereTheCacheStillHasIt) {
  const dsc::Cache cache(Corpus("macos12-arm64e").main_file());
  const Extracted out(cache, "/usr/lib/libedgecases.dylib");
  const auto bind = std::ranges::find(out.file.binds(), "_absent_variable", &macho::Bind::symbol);
  ASSERT_NE(bind, out.file.binds().end());
  EXPECT_TRUE(bind->weak);
  EXPECT_EQ(out.losses, "");
}

TEST(ThreadLocals, AreInTheirOnDiskFormAgain) {
  for (const char* name : {"macos27-arm64e", "watchos-arm64_32"}) {
    const Corpus corpus(name);
    const std::string input = read_file(corpus.input("/usr/lib/libedgecases.dylib"));
    const macho::File before({std::as_bytes(std::span(input)), "input"}, "input");
    const Extracted after(dsc::Cache(corpus.main_file()), "/usr/lib/libedgecases.dylib");
    const auto words = [](const macho::Image& image) { // the key and offset of the last descriptor
      const ByteView bytes = image.contents(*image.find_section("__thread_vars"));
      return bytes.from(bytes.size() - (2 * std::uint64_t{image.cpu.pointer_size()})).text();
    };
    EXPECT_EQ(words(after.image), words(before.image()));
  }
}

} // namespace
} // namespace uncache::test
