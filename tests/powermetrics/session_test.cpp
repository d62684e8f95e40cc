#include "ioreport_re/power/inputs.h"
#include "ioreport_re/powermetrics/session.h"
#include "tests/power/bench.h"
#include "tests/powermetrics/scenario_files.h"

// What only a live Mac gives the drop-in: tasks, backlights, and counters with timestamps.
namespace ioreport::powermetrics {
namespace {

using test::Bench;
using test::second;
using testing::HasSubstr;
using testing::Not;

class Session : public testing::Test, private Source {
protected:
  Session() {
    bench.table("voltage-states9", {0});
    bench.machine.sysctls = {
        {"hw.model", "Mac"}, {"kern.osversion", "26A"}, {"kern.bootargs", ""}, {"kern.boottime", 0}};
    bench.before.tasks = {{{.pid = 7, .name = "editor", .coalition = 40, .started_ticks = 1, .user_ticks = second},
                           {.pid = 8, .name = "asleep", .coalition = 41, .started_ticks = 2, .user_ticks = 5},
                           {.pid = 9, .name = "ended", .started_ticks = 3, .user_ticks = 9 * second}}};
    bench.after.tasks = {{{.pid = 7,
                           .name = "editor",
                           .coalition = 40,
                           .started_ticks = 1,
                           .user_ticks = second * 13 / 10,
                           .system_ticks = second / 10,
                           .interrupt_wakeups = 12,
                           .idle_wakeups = 3,
                           .bytes_read = 4096},
                          bench.before.tasks->at(1),
                          {.pid = 9,
                           .name = "a<b\n",
                           .coalition = 40,
                           .started_ticks = Bench::start + second / 2,
                           .user_ticks = second / 10,
                           .idle_wakeups = 2000}}};
  }

  std::string output(const std::vector<std::string>& arguments) {
    std::string out;
    reads_ = 0;
    run(parse_options(arguments), *this,
        {.write = [&](std::string_view text) { out += text; },
         .note = [&](std::string_view note) { notes.emplace_back(note); }});
    return out;
  }

  Bench bench;
  std::vector<std::string> notes;

private:
  const Machine& machine() const override { return bench.machine; }
  bool is_live() const override { return false; }
  bool read(Snapshot& snapshot) override {
    if (reads_ == 2)
      return false;
    snapshot = reads_++ == 0 ? bench.before : bench.after;
    return true;
  }

  int reads_ = 0;
};

TEST_F(Session, TasksAreInApplesLayoutWithOneNote) {
  EXPECT_THAT(output({"-s", "tasks", "--show-usage-summary"}),
              HasSubstr("*** Running tasks ***\n\n"
                        "Name                               ID     CPU ms/s  User%  Deadlines (<2 ms, 2-5 ms)  Wakeups "
                        "(Intr, Pkg idle)\n"
                        "a<b\\n                              9      200.00    100.00 -       -                  0.00   "
                        " 4000.00           \n"
                        "editor                             7      400.00    75.00  -       -                  12.00   "
                        "3.00              \n"
                        "ALL_TASKS                          -2     500.00    80.00  -       -                  12.00   "
                        "2003.00           \n"));
  EXPECT_THAT(notes, testing::ElementsAre(HasSubstr("only the processes that this user may inspect")));
}

TEST_F(Session, TasksFollowTheOrderAskedFor) {
  const auto editor_is_first = [&](const std::string& option) {
    const std::string out = output({"-s", "tasks", option});
    return out.find("editor") < out.find("a<b");
  };
  EXPECT_TRUE(editor_is_first("-C") && editor_is_first("-rPID") && editor_is_first("-t0"));
  EXPECT_FALSE(editor_is_first("-W") || editor_is_first("-O"));
}

TEST_F(Session, ACoalitionSumsItsTasksUnderItsOldestsName) {
  const std::string plist = output({"-s", "tasks", "-f", "plist", "--show-process-coalition"});
  EXPECT_THAT(plist,
              HasSubstr("<key>coalitions</key>\n<array>\n<dict>\n<key>id</key><integer>40</integer>\n"
                        "<key>name</key><string>editor</string>\n<key>cputime_ns</key><integer>500000000</integer>\n"));
  EXPECT_THAT(plist, HasSubstr("<string>a&lt;b\\n</string>"));
  EXPECT_THAT(plist, HasSubstr("<key>diskio_bytesread_per_s</key><real>4096</real>"));
  EXPECT_THAT(plist, testing::AllOf(HasSubstr("<key>all_tasks</key>"), Not(HasSubstr("asleep"))));
}

TEST_F(Session, BacklightsAreInApplesLayout) {
  bench.after.backlight = {500, 0, 1024};
  bench.after.keyboard_backlight = {9, 1, 255, 0};
  EXPECT_THAT(
      output({"-s", "battery"}),
      HasSubstr("\n\nBacklight level: 500 (range 0-1024)\nKeyboard Backlight level: 9 (off 0 on range 1-255)\n"));
}

TEST_F(Session, FrozenCountersAreLeftOutUnlessTheClpcHasThemAndThenItIsNamed) {
  bench.frozen("CPU Energy");
  EXPECT_THAT(output({"-s", "cpu_power"}), Not(HasSubstr(" mW")));
  EXPECT_THAT(notes, testing::Contains(HasSubstr("(stale)")));
  bench.energy("CPU", 3'000'000'000, units::nanojoules, {clpc_group, ""});
  EXPECT_THAT(output({"-s", "cpu_power"}),
              HasSubstr("CPU Power: 3000 mW\nCombined Power (CPU + GPU + ANE): 3000 mW\n"));
  EXPECT_THAT(notes, testing::Contains(HasSubstr("CPU power comes from the CLPC")));
}

TEST_F(Session, WithoutATableOnlyTheFrequenciesAreLeftOut) {
  bench.states(names::core_states, "ECPU0", {{"IDLE", 3}, {"V0P0", 1}});
  EXPECT_THAT(output({"-s", "cpu_power"}),
              HasSubstr("****\n\nCPU 0 active residency:  25.00%\nCPU 0 idle residency:  75.00%\n\n"));
  EXPECT_THAT(notes, testing::Contains(HasSubstr("the frequency of CPU 0 is left out")));
}

} // namespace
} // namespace ioreport::powermetrics
