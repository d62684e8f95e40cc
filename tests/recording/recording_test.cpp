#include "ioreport_re/power/model.h"
#include "ioreport_re/recording/recorder.h"
#include "ioreport_re/recording/replay.h"
#include "tests/common/harness.h"

#include <zlib.h>

#include <random>

namespace ioreport {
namespace {

using namespace testing;
using namespace uncache::test;
using uncache::test::TempDir;

std::vector<Snapshot> read_all(Source& source) {
  std::vector<Snapshot> all;
  for (Snapshot snapshot; source.read(snapshot);)
    all.push_back(snapshot);
  return all;
}

std::vector<Snapshot> read_all(const std::string& path) { return read_all(*open_replay(path)); }

std::string version_1() { return read_file(source_path("samples/recordings/version-1.jsonl")); }

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

class Recording : public Test {
protected:
  std::vector<Snapshot> read_text(std::string_view text) const {
    write_file(path, text);
    return read_all(path);
  }

  auto reading(std::string text) const {
    return [this, text = std::move(text)] { read_text(text); };
  }

  /// Records the samples of version 1 again.
  void copy_sample() const {
    const std::unique_ptr<Source> source = open_replay(source_path("samples/recordings/version-1.jsonl"));
    Recorder recorder(path, source->machine());
    for (const Snapshot& snapshot : read_all(*source))
      recorder.append(snapshot);
    recorder.finish();
  }

  TempDir folder;
  std::string path = folder / "recording.jsonl.gz";
};

// The file was written from the format's description, not by the recorder. It must open in every later release.
TEST_F(Recording, Version1KeepsItsMeaning) {
  const std::unique_ptr<Source> source = open_replay(source_path("samples/recordings/version-1.jsonl"));
  const Machine& machine = source->machine();
  const std::vector<Snapshot> all = read_all(*source);
  ASSERT_THAT(all, SizeIs(3));
  EXPECT_EQ(machine.utc_offset_s, 3600);
  EXPECT_EQ(machine.channels[0].channel.unit, units::millijoules);
  EXPECT_THAT(machine.channels[2].channel.bucket_bounds(), ElementsAre(FieldsAre(0, 10)));
  EXPECT_THAT(all[0].keyboard_backlight, Optional(FieldsAre(2, 1, 4, 0)));
  EXPECT_THAT(all[0].battery, Optional(FieldsAre(80, 12000, -500)));
  EXPECT_THAT(all[0].network, Optional(FieldsAre(1, 2, 3, 4)));
  EXPECT_THAT(all[0].disks, Optional(FieldsAre(5, 6, 7, 8)));
  EXPECT_THAT(all[0].interrupts, ElementsAre(FieldsAre(9, 10, 11)));
  EXPECT_THAT(all[0].sfi, Optional(FieldsAre(12, ElementsAre(0, 13))));
  EXPECT_FALSE(all[2].battery || all[2].network || all[2].thermal_level);
  EXPECT_THAT(all[1].elements[3], FieldsAre(ChannelKey{17, 1}, _, 23'999'993, ElementsAre(6, 1, 9, 31)));
  EXPECT_THAT(all[1].elements[4].values, ElementsAre(4, -8ULL, no_value, no_value));
  EXPECT_THAT(all[1].sensors, ElementsAre(8, 45));
  EXPECT_THAT(all[2].sensors, ElementsAre(8, std::nullopt));

  const Model model(machine, all[0]);
  const Figures first = model.measure(all[0], all[1]);
  EXPECT_THAT(first.cpu_power.watts().value(), Optional(DoubleNear(2.5, 1e-9)));
  EXPECT_EQ(first.cpu_load.value(), 0.75);
  const Figures second = model.measure(all[1], all[2]);
  EXPECT_EQ(second.cpu_power.status, Status::stale);
  EXPECT_NEAR(second.slept_seconds, 10, 1e-9);
}

TEST_F(Recording, TheRecorderWritesWhatTheFormatDescribes) {
  path = folder / "plain.jsonl";
  copy_sample();
  EXPECT_EQ((Outcome{.out = read_file(path)}.rows()), (Outcome{.out = version_1()}.rows()));
}

TEST_F(Recording, AnyElementsSurviveARoundTrip) {
  std::mt19937_64 random(5);
  Machine machine;
  for (std::uint64_t id = 1; id <= 40; ++id)
    machine.add_channel({.key = {random(), id},
                         .type = {.format = Format::array, .element_count = static_cast<std::uint16_t>(id % 4)}});
  Recorder recorder(path, machine);
  std::vector<std::vector<Element>> written;
  Snapshot snapshot{.elements = std::vector<Element>(machine.element_count())};
  for (int sample = 0; sample < 100; ++sample) {
    snapshot.ticks += random() >> 8;
    for (const MachineChannel& listed : machine.channels)
      for (Element& element : std::span(snapshot.elements).subspan(listed.first_element, listed.element_count())) {
        const auto next = [&](std::uint64_t old) {
          return std::array{old, old, old + 1, no_value, random()}[random() % 5];
        };
        const auto [a, b, c, d] = element.values;
        element = random() % 9 == 0 ? Element{}
                                    : Element{listed.channel.key,
                                              listed.channel.type,
                                              next(element.timestamp),
                                              {next(a), next(b), next(c), next(d)}};
      }
    recorder.append(snapshot);
    written.push_back(snapshot.elements);
  }
  recorder.finish();
  EXPECT_TRUE(std::ranges::equal(read_all(path), written, {}, &Snapshot::elements));
}

TEST_F(Recording, CutAnywhereItGivesTheSamplesWrittenBefore) {
  for (const char* name : {"a.jsonl", "a.jsonl.gz"}) {
    const std::unique_ptr<Source> source = open_replay(source_path("samples/recordings/version-1.jsonl"));
    Recorder recorder(folder / name, source->machine());
    const std::size_t header_size = std::filesystem::file_size(folder / name);
    std::vector<std::size_t> ends;
    for (const Snapshot& snapshot : read_all(*source)) {
      recorder.append(snapshot);
      ends.push_back(std::filesystem::file_size(folder / name));
    }
    const std::string bytes = read_file(folder / name);
    for (std::size_t size = header_size; size <= bytes.size(); size += 5) {
      const auto count_by = [&](std::size_t end) {
        return static_cast<std::size_t>(std::ranges::upper_bound(ends, end) - ends.begin());
      };
      // A sample is whole a few bytes before its line and its block end.
      ASSERT_THAT(read_text(bytes.substr(0, size)), SizeIs(AllOf(Ge(count_by(size)), Le(count_by(size + 10))))) << size;
    }
  }
}

TEST_F(Recording, NeverReplacesAFileUnasked) {
  write_file(path, "precious");
  EXPECT_THAT([&] { copy_sample(); }, fails_with("exists"));
  EXPECT_EQ(read_file(path), "precious");
  Recorder(path, {}, Recorder::IfExists::replace).finish();
  EXPECT_THAT(read_all(path), IsEmpty());
}

TEST_F(Recording, ReadsTheSameAsPeopleSaveIt) {
  const std::string clean = version_1();
  const std::vector<Element> last = read_text(clean).back().elements;
  for (const std::string& text :
       {replaced(clean, "\n", "\r\n"), "\xEF\xBB\xBF" + clean, replaced(clean, "\n", "\n \n\n"),
        replaced(clean, ",", ", "), "[me@mac ~]$ zcat a.gz\n" + clean, clean.substr(0, clean.size() - 1),
        clean + "me@mac ~ % ", replaced(clean, R"("n":1)", R"("n":1,"later":{"addition":[1]})")}) {
    const std::vector<Snapshot> all = read_text(text);
    ASSERT_THAT(all, SizeIs(3)) << text;
    EXPECT_EQ(all.back().elements, last);
  }
}

TEST_F(Recording, DamageIsNamedWithItsLine) {
  const std::string clean = version_1();
  for (const auto& [from, to, message] : std::vector<std::array<std::string, 3>>{
           {R"("version":1)", R"("version":2)", "line 1: this recording has version 2"},
           {R"("denom":3)", R"("denom":0)", "timebase"},
           {R"("denom":3)", R"("denom":1e300)", "timebase: denom: not an integer"},
           {R"("4500")", R"("45x")", "hexadecimal"},
           {R"("IDLE",)", "", "names 1 states"},
           {R"("n":1)", R"("n":2)", "line 3: found sample 2 where 1 belongs"},
           {R"("ticks":48000000)", R"("ticks":5)", "backwards"},
           {R"("ticks":48000000,)", "", "ticks: missing"},
           {"[2500,[2]", "[2500,[4]", "runs past"},
           {"[2500,[2]", "[2500,[-1]", "runs past"},
           {"2500", "25.5", "line 3: expected ]"},
           {"2500", "99999999999999999999", "64-bit"},
           {"[500,-250]]", "[500,-250]]]", "end of the line"}})
    EXPECT_THAT(reading(replaced(clean, from, to)), AllOf(fails_with(message), fails_with("recording.jsonl.gz")));
  EXPECT_THAT(reading(clean + clean), fails_with("line 5: a second recording"));
  EXPECT_THAT(reading(replaced(clean, "{", "{\n")), fails_with("reformatted"));
  EXPECT_THAT(reading(""), fails_with("neither a recording"));
}

TEST_F(Recording, HugeCountsAreRefused) {
  std::string channels;
  for (int count = 0; count < 4; ++count)
    channels += R"({"driver_id":1,"channel_id":1,"type":281470681743364,"driver":""},)";
  EXPECT_THAT(reading(replaced(version_1(), R"("channels":[)", R"("channels":[)" + channels)),
              fails_with("limit of 250000"));
  EXPECT_THAT(reading(R"({"format":"ioreport-recording","x":)" + std::string(2'000'000, '[')), fails_with("limit"));
}

TEST_F(Recording, GzipBombsAreRefused) {
  for (const std::string& start : {std::string(), version_1()})
    for (const char filler : {'\n', ' '}) {
      gzFile file = gzopen(path.c_str(), "w1");
      gzputs(file, start.c_str());
      const std::string megabyte(1 << 20, filler);
      for (int count = 0; count < 40; ++count)
        gzputs(file, megabyte.c_str());
      gzclose(file);
      EXPECT_THAT([&] { read_all(path); }, AnyOf(fails_with("limit"), fails_with("neither")));
    }
}

} // namespace
} // namespace ioreport
