#include "cli/ioreport/display/dashboard.h"
#include "cli/ioreport/display/report.h"
#include "ioreport_re/power/model.h"
#include "ioreport_re/recording/replay.h"
#include "tests/common/harness.h"

namespace ioreport::display {
namespace {

using namespace testing;

/// One second in which the CPU's counter gave `joules` for the last `seconds`, and the GPU took 1 W.
Figures second_with(double joules, double seconds = 1) {
  Figures figures{.seconds = 1, .gpu_power = Power::over(1, 1000, "Energy Model")};
  figures.cpu_power = {Status::known, joules * 1e3 / seconds, 1, seconds, joules * 1e3, "Energy Model"};
  figures.combined_power = figures.cpu_power;
  figures.combined_power.millijoules += 1000;
  return figures;
}

Figures stale_second() {
  Figures figures = second_with(0);
  figures.cpu_power = figures.combined_power = {.status = Status::stale};
  return figures;
}

Summary summary_of(const std::vector<Figures>& intervals) {
  Summary summary;
  for (const Figures& figures : intervals)
    summary.add(figures);
  return summary;
}

Series power_of(const Summary& summary, std::string_view label) {
  return *find_series(summary.series(), Kind::power, label);
}

TEST(Summary, CountersThatArriveInBatchesLoseNoEnergy) {
  const Summary summary = summary_of({stale_second(), second_with(40, 2), stale_second(), second_with(40, 2)});
  EXPECT_EQ(power_of(summary, "CPU").joules, 80);
  EXPECT_EQ(power_of(summary, "Combined").joules, 84);
  EXPECT_EQ(power_of(summary, "Combined").mean.value(), 21);
  EXPECT_FALSE(summary.has_gaps(power_of(summary, "Combined")));
}

TEST(Summary, AJumpBringsInNoEnergyFromBeforeTheRun) {
  const Summary summary = summary_of({stale_second(), second_with(7128, 600)});
  EXPECT_THAT(power_of(summary, "CPU").joules, Optional(DoubleEq(2 * 11.88)));
  EXPECT_THAT(energy_text(summary), HasSubstr("estimate"));
}

TEST(Summary, ATotalSaysWhenAPartIsUnknown) {
  EXPECT_THAT(energy_text(summary_of({second_with(3), stale_second()})),
              HasSubstr("known for 50% of the time, otherwise stale"));
  EXPECT_THAT(energy_text(summary_of({stale_second()})), HasSubstr("Energy: unknown (stale)"));
}

TEST(Summary, AMeanFrequencyIsOverTheTimeThatItRan) {
  const auto gpu = [](double active, Figure mhz) {
    return Figures{.seconds = 1, .gpu = {{.active = active, .mhz = mhz}}};
  };
  const Summary summary = summary_of({gpu(0.75, 1000), gpu(0.25, 2000), gpu(0, {})});
  EXPECT_EQ(find_series(summary.series(), Kind::frequency, "GPU")->mean.value(), 1250);
}

TEST(Summary, TheTimelineStaysBoundedAndKeepsEveryJoule) {
  Summary summary;
  for (int second = 0; second < 3000; ++second)
    summary.add(second_with(second));
  const Series cpu = power_of(summary, "CPU");
  ASSERT_THAT(summary.step_ends(), SizeIs(375));
  EXPECT_EQ(summary.step_ends()[1], 16);
  EXPECT_EQ(cpu.timeline[1].value(), 11.5);
  EXPECT_EQ(cpu.joules, 2999.0 * 3000 / 2);
}

TEST(Canvas, AnUnknownValueDoesNotLookLikeZero) {
  Canvas canvas(5, 2);
  const std::vector<std::optional<double>> values{0, std::nullopt, 2.5, 10};
  canvas.graph(canvas.area(), std::array{Canvas::Layer{values, Ink::blue}}, 10);
  EXPECT_THAT(canvas.lines(false), ElementsAre("    █", " ▁·▄█"));
}

TEST(Dashboard, FillsAnyTerminalExactly) {
  const auto source = open_replay(uncache::test::source_path("samples/recordings/demo.jsonl.gz"));
  Snapshot before;
  Snapshot after;
  ASSERT_TRUE(source->read(before) && source->read(after));
  const Model model(source->machine(), before);
  Dashboard dashboard(source->machine(), model.measure(before));
  EXPECT_THAT(dashboard.draw(80, 24, "", "").lines(false), Contains(HasSubstr("warmup")));
  dashboard.add(model.measure(before, after));
  const auto width_of = [](const std::string& line) {
    return std::ranges::count_if(line, [](char byte) { return (byte & 0xC0) != 0x80; });
  };
  for (const int width : {1, 5, 6, 12, 30, 52, 80, 200})
    for (const int height : {1, 2, 3, 11, 24, 60})
      EXPECT_THAT(dashboard.draw(width, height, "q quit", "note").lines(false),
                  AllOf(SizeIs(height), Each(ResultOf(width_of, width))));
}

} // namespace
} // namespace ioreport::display
