#include "tests/common/corpus.h"
#include "tests/disasm/tiny_library.h"

#include <unistd.h>

// The options, the text and the errors of disass, xref, callgraph and logs.
namespace uncache::test {
namespace {

using namespace testing;
using nlohmann::json;

auto fails_saying(int status, const std::string& message) {
  return AllOf(Field(&Outcome::status, status), Field(&Outcome::err, HasSubstr(message)));
}

class Commands : public Test {
protected:
  [[nodiscard]] json first_row(const std::vector<std::string>& arguments) const {
    const Outcome outcome = corpus.uncache(arguments);
    return outcome.out.empty() ? json{{"function", outcome.err}} : outcome.rows().front();
  }
  [[nodiscard]] json function_named(const std::string& image, const std::string& name) const {
    return first_row({"disass", image, "-f", name, "--json"}).at("function");
  }

  Corpus corpus{"macos27-arm64e"};
  const json& call = corpus.image("libIOReport").at("calls").at(0);
  const std::string site = call.at("address");
};

TEST_F(Commands, FindsAFunctionByAnyOfItsNames) {
  EXPECT_EQ(function_named("libIOReport", "IOReportCreateSamples"), "_IOReportCreateSamples");
  EXPECT_EQ(function_named("libIOReport", site), call.at("function"));
  EXPECT_EQ(function_named("PowerMetrics", "-[PMSampler main]"), "-[PMSampler main]");
  EXPECT_EQ(function_named("libSystem.B", "kdebug_trace"), "_kdebug_trace");
  for (const char* name : {"__ZN7sensors10readSafelyERNS_6SensorE", "sensors::readSafely"})
    EXPECT_EQ(function_named("Sensor Kit++", name), "__ZN7sensors10readSafelyERNS_6SensorE");
  EXPECT_EQ(first_row({"disass", site, "--json"}).at("function"), call.at("function"));
}

TEST_F(Commands, SayWhatIsWrongWithAName) {
  EXPECT_THAT(corpus.uncache({"disass", "libIOReport", "-f", "IOReportCreateSampels"}),
              fails_saying(1, "did you mean _IOReportCreateSamples"));
  EXPECT_THAT(corpus.uncache({"disass", "libIOReport", "-f", "log_handle"}),
              fails_saying(1, "libIOReport.dylib: log_handle is in no function"));
  EXPECT_THAT(corpus.uncache({"xref", "CFRelaese", "libIOReport"}), fails_saying(1, "did you mean _CFRelease"));
  EXPECT_THAT(corpus.uncache({"xref", "--string", "IOReportChan"}), fails_saying(1, "no string that is exactly"));
  EXPECT_THAT(corpus.uncache({"disass", "libIOReport", "--range", "0x10-0x20"}),
              fails_saying(1, "no code from 0x10 to 0x20"));
  EXPECT_THAT(corpus.uncache({"disass", "libIOReport", "--range", "0x20-0x10"}), fails_saying(2, "START-END"));
}

TEST_F(Commands, DisassemblesARangeAndAnIsland) {
  const std::vector<json> rows = corpus.uncache({"disass", site + "+0x8", "--json"}).rows();
  ASSERT_THAT(rows, SizeIs(2));
  EXPECT_EQ(rows[0].at("symbol"), call.at("symbol"));
  const std::string island = rows[0].at("target");
  const std::vector<json> stub = corpus.uncache({"disass", "libIOReport", "-r", island + "+0x10", "--json"}).rows();
  ASSERT_THAT(stub, SizeIs(4));
  EXPECT_EQ(stub[3].at("symbol"), call.at("symbol"));
}

TEST_F(Commands, PrintTextThatNamesCallsStringsAndLabels) {
  EXPECT_THAT(corpus.uncache({"disass", "libIOReport", "-f", "IOReportChannelGetUnitLabel"}).out,
              AllOf(StartsWith("_IOReportChannelGetUnitLabel:\n"), ContainsRegex("_CFRetain +; .CoreFoundation.\n"),
                    HasSubstr("; @\"µs\"\n"), HasSubstr(":  ; case 7\n"), Not(HasSubstr("\x1b"))));
  EXPECT_THAT(corpus.uncache({"disass", "Sensor Kit++"}).out, HasSubstr("; sensors::readSafely("));
  EXPECT_THAT(corpus.uncache({"logs", "libIOReport"}).out,
              AllOf(HasSubstr("0x052f0005: class 5 (DBG_IOKIT), subclass 47, code 1"),
                    ContainsRegex("os_log info .*\"found %ld channels\"")));
  EXPECT_THAT(corpus.uncache({"xref", "IOReportCreateSamples"}).out, ContainsRegex("call +PowerMetrics  -.PMSampler"));
}

TEST_F(Commands, GraphCallersAcrossImagesToADepth) {
  const auto callers = [&](const char* depth) {
    std::vector<json> names;
    for (const json& edge :
         corpus.uncache({"callgraph", "libIOReport", "-f", "_setError", "--callers", "-d", depth, "--json"}).rows())
      names.push_back(edge.at("caller"));
    return names;
  };
  const json method = "-[PMSampler sampleWithInterval:error:]";
  EXPECT_THAT(callers("1"), AllOf(Contains(json("_IOReportCreateSamples")), Not(Contains(method))));
  EXPECT_THAT(callers("2"), Contains(method));
}

TEST_F(Commands, GraphvizDrawsTheGraph) {
  const Outcome graph = corpus.uncache({"callgraph", "Sensor Kit++", "--depth", "0", "--format", "dot"});
  const Outcome drawn = run({"dot", "-Tsvg"}, graph.out);
  if (drawn.status == 127)
    GTEST_SKIP() << "Graphviz is not installed";
  EXPECT_EQ(drawn.err, "");
  EXPECT_THAT(drawn.out, HasSubstr(">sensors::readSafely(sensors::Sensor&amp;)<"));
}

TEST_F(Commands, ADamagedImageIsNamedAndTheRestIsSearched) {
  const TempDir copy;
  const std::string main = corpus.copy_to(copy.path());
  for (const auto& entry : std::filesystem::directory_iterator(copy.path())) {
    // The header of libIOReport is the last one before the install name in its own LC_ID_DYLIB.
    std::string bytes = read_file(entry.path());
    const std::string magic = words({macho::mh_magic_64});
    for (std::size_t at = bytes.find("/usr/lib/libIOReport.dylib"); at != std::string::npos;
         at = bytes.find("/usr/lib/libIOReport.dylib", at + 1))
      if (at >= 24 && bytes.compare(at - 24, 4, words({macho::lc_id_dylib})) == 0)
        bytes.replace(bytes.rfind(magic, at), 4, "junk");
    write_file(entry.path(), bytes);
  }
  const Outcome outcome = run({program_path("uncache"), "xref", "kdebug_trace", "-c", main});
  EXPECT_THAT(outcome, fails_saying(1, "left out: /usr/lib/libIOReport.dylib: "));
  EXPECT_THAT(outcome.out, HasSubstr("-[PMSampler sampleWithInterval:error:]"));
}

/// The page's body once Chromium has run `script` in it, or nothing without that browser.
std::optional<std::string> after_script(const std::string& page, const std::string& script) {
  const TempDir dir;
  write_file(dir / "page.html", page + "<script>document.body.textContent = (() => {" + script + "})()</script>");
  std::vector<std::string> command{"chromium",
                                   "--headless",
                                   "--disable-gpu",
                                   "--disable-quic",
                                   "--no-first-run",
                                   "--disable-background-networking",
                                   "--disable-component-update",
                                   "--disable-sync",
                                   "--user-data-dir=" + dir / "profile",
                                   "--dump-dom",
                                   "file://" + dir / "page.html"};
  if (::geteuid() == 0)
    command.emplace_back("--no-sandbox");
  const Outcome outcome = run(command);
  return outcome.status != 127 ? std::optional(outcome.out.substr(outcome.out.find("<body>"))) : std::nullopt;
}

TEST_F(Commands, ThePageSearchesAndLinksInABrowser) {
  const auto body = after_script(corpus.uncache({"disass", "libIOReport", "--html"}).out, R"js(
    const all = selector => [...document.querySelectorAll(selector)];
    const broken = all("a").filter(link => !document.getElementById(link.hash.slice(1))).length;
    search.value = "HAS FORMAT %d";
    search.dispatchEvent(new Event("input"));
    const shown = all("section:not([hidden]) h2, #list a:not([hidden])").map(name => name.textContent);
    const marked = all(".found").length;
    all("section:not([hidden]) .callers a").find(link => link.textContent.endsWith("SamplesDelta")).click();
    const reached = document.querySelector(`section${location.hash}:not([hidden]) h2`).textContent;
    return [broken, all("[src], link").length, shown, marked, reached].join(" ");)js");
  if (!body)
    GTEST_SKIP() << "Chromium is not installed";
  EXPECT_THAT(*body, StartsWith("<body>0 0 __getElement,__getElement 1 _IOReportCreateSamplesDelta<"));
}

TEST(HostileNames, StayTextOnThePageAndTheTerminal) {
  const TempDir dir;
  const std::string name = "</script><img src=x>\x1b[2J";
  write_file(dir / "tiny", TinyLibrary{{{name, words({0x94000000 /* bl to itself */})}}}.bytes());
  EXPECT_THAT(run({program_path("uncache"), "disass", dir / "tiny", "--html"}).out,
              AllOf(HasSubstr("&lt;/script&gt;&lt;img src=x&gt;"), Not(HasSubstr("<img")), Not(HasSubstr("\x1b"))));
  for (std::vector<std::string> command :
       {std::vector<std::string>{"disass"}, {"callgraph"}, {"xref", hex(TinyLibrary::text)}}) {
    command.insert(command.begin(), program_path("uncache"));
    command.push_back(dir / "tiny");
    EXPECT_THAT(run(command).out, AllOf(HasSubstr("\\x1b[2J"), Not(HasSubstr("\x1b")))) << command[1];
  }
}

} // namespace
} // namespace uncache::test
