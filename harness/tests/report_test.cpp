// What a run leaves for people and for CI services: the page, JUnit XML, annotations and colour.

#include "workspace.hpp"

namespace warpcheck {
namespace {

using testing::HasSubstr;
using testing::Not;

class Reports : public Workspace {
 protected:
  int check(const std::string& flags, const std::string& variables = "") {
    return run(variables + " warpcheck check \"$TESTS/reported.so\" --device sim " + flags);
  }

  bool has(const std::string& commands) { return run("command -v " + commands) == 0; }

  std::string xpath(const std::string& query) {
    EXPECT_EQ(run("xmllint --xpath 'string(" + query + ")' warpcheck-out/junit.xml"), 0) << output;
    return output.substr(0, output.find_last_not_of('\n') + 1);
  }

  /// What page_probe.html finds in the page.
  nlohmann::json browse() {
    std::filesystem::copy_file(WARPCHECK_TESTS_SOURCE "/page_probe.html", folder / "probe.html");
    run("browser=$(command -v " + browsers + " | head -1)\n" + R"(
      HOME=$PWD "$browser" --headless --no-sandbox --disable-gpu --disable-background-networking \
        --no-first-run --user-data-dir=profile --allow-file-access-from-files \
        --dump-dom "$PWD/probe.html" 2>browser.log | sed -n 's/.*<output>\(.*\)<.output>.*/\1/p' | base64 -d)");
    EXPECT_NE(output, "") << read("browser.log");
    return nlohmann::json::parse(output);
  }

  const std::string browsers = "chromium google-chrome";
  const std::string awkward_name = "<b>&\"a, b\": 100% $(x)";
};

constexpr const char* reported = WARPCHECK_TESTS_SOURCE "/programs/reported.cu";

TEST_F(Reports, TheBrowserFindsTheMapAndTheFailure) {
  if (!has(browsers)) GTEST_SKIP() << "there is no browser; run ci/setup reports";
  ASSERT_EQ(check(""), 1) << output;
  const nlohmann::json page = browse();

  EXPECT_EQ(page.at("verdicts").at("right"), "pass");
  EXPECT_EQ(page.at("verdicts").at("on_gpu_only"), "not run");
  EXPECT_EQ(page.at("verdicts").at("short_of_a_column"), "fail");

  const nlohmann::json& section = page.at("sections").at("short_of_a_column");
  EXPECT_EQ(section.at("failing_shapes"), "2x3");
  EXPECT_EQ(section.at("passing_shapes"), "1x1 1x2 1x3 2x1 2x2 3x1 3x2 3x3");
  EXPECT_EQ(section.at("matrix"), "0 0 0 / 0 0 1");
  EXPECT_EQ(section.at("wrong"), "1: 0");
  EXPECT_THAT(section.at("source"), HasSubstr("// stores y"));
  EXPECT_THAT(section.at("contract"), HasSubstr("block_sizes(1, 3)"));
  EXPECT_THAT(section.at("replay"),
              HasSubstr("replay warpcheck-out/failures/short_of_a_column-1.json"));

  const nlohmann::json& awkward = page.at("sections").at(awkward_name);
  EXPECT_EQ(awkward.at("sizes"), "✓ 1–2, ✗ 3, ✓ 4");
  EXPECT_THAT(awkward.at("finding"), HasSubstr("</pre><script>x</script>]]>\\x07\uFFFD\uFFFD"));
  EXPECT_EQ(page.at("foreign_elements"), 0);
  EXPECT_EQ(page.at("overflow_on_a_phone"), 0);
}

TEST_F(Reports, JunitHasACaseForEachResult) {
  if (!has("xmllint")) GTEST_SKIP() << "there is no xmllint; run ci/setup reports";
  ASSERT_EQ(check(""), 1) << output;
  EXPECT_EQ(xpath("count(//testcase)"), "6");
  EXPECT_EQ(xpath("concat(//@tests, //@failures, //@errors, //@skipped)"), "6401");
  EXPECT_EQ(xpath(R"(//testcase[failure/@type="wrong-value"]/@name)"), "short_of_a_column.sim");
  EXPECT_EQ(xpath(R"(//testcase[failure/@type="refused"]/@name)"), awkward_name + ".sim");
  EXPECT_THAT(xpath(R"(//failure[@type="refused"])"), HasSubstr("</pre><script>x</script>]]>"));
  EXPECT_EQ(xpath("//testcase[skipped]/@name"), "on_gpu_only.sim");
}

TEST_F(Reports, JunitNamesOfDifferentRunsDiffer) {
  ASSERT_EQ(check("--subject clears_x"), 1) << output;
  // As CTest and the templates run one subject: each kept case, the check, and the fuzzer.
  run(R"(subject=("$TESTS/reported.so" --device sim --subject clears_x)
    for copy in one two; do
      cp warpcheck-out/failures/clears_x-1.json $copy.json
      warpcheck replay $copy.json "${subject[@]}" --out $copy
    done >log
    warpcheck fuzz "${subject[@]}" --max-cases 1 --out fuzzed >log
    grep -ho 'classname="[^"]*" name="clears_x.sim"' */junit.xml | sort -u | wc -l)");
  EXPECT_EQ(output, "4\n");
}

TEST_F(Reports, APathThatIsNotAsciiIsWholeInEveryReport) {
  const std::string file = "Größe 行列/ядро.cu";
  write(file, R"(#include <warpcheck/tridiagonal.hpp>
    __global__ void overrun(double* x) { x[1] = 0; /* the kernel's line */ }
    auto declare(const char* name) { return warpcheck::tridiagonal<double>(name).sizes(1, 1).batches(1, 1); }
    const auto kernel = declare("kernel").run([](const auto& a) { overrun<<<1, 1>>>(a.x); });
    const auto host = declare("host").run([](const auto& a) { overrun<<<0, 1>>>(a.x); });)");
  ASSERT_EQ(run("GITHUB_ACTIONS=true GITHUB_WORKSPACE=. warpcheck check '" + file +
                "' --device sim --coverage --skip-sweep --random-cases 1 --nvcc=-arch=compute_75"),
            1)
      << output;
  for (const auto& [index, line] : {std::pair(0, "2"), std::pair(1, "5")}) {
    EXPECT_THAT(result(index).at("findings").at(0).at("file"), testing::EndsWith(file));
    EXPECT_THAT(output, HasSubstr("::error file=" + file + ",line=" + line));
    for (const std::string& text :
         {output, read("warpcheck-out/junit.xml"), read("warpcheck-out/report.html")})
      EXPECT_THAT(text, HasSubstr(file + ":" + line));
  }
  EXPECT_THAT(read("warpcheck-out/report.html"), HasSubstr("the kernel's line"));
  EXPECT_THAT(read("warpcheck-out/coverage.info"), HasSubstr(file + "\n"));
}

TEST_F(Reports, JunitIsNeverGreenWhenNothingRan) {
  for (const char* flags :
       {"--subject on_gpu_only", "--subject right --skip-sweep --random-cases 0"}) {
    EXPECT_EQ(check(flags), 3);
    EXPECT_THAT(read("warpcheck-out/junit.xml"), HasSubstr(R"(errors="1")")) << flags;
  }
}

TEST_F(Reports, AFindingGivesTheLineThatStoredOrCopied) {
  for (const auto& [subject, mark] : {std::pair{"short_of_a_column", "// stores y"},
                                      {"clears_x", "// stores x"},
                                      {"mislabels", "// copies"}}) {
    EXPECT_EQ(check(std::string("--subject ") + subject), 1);
    const nlohmann::json finding = result().at("findings").at(0);
    EXPECT_THAT(finding.value("file", ""), testing::EndsWith("reported.cu")) << output;
    EXPECT_EQ(finding.value("line", 0), line_marked(reported, mark)) << output;
  }
}

TEST_F(Reports, GitHubGetsAnAnnotationOnTheKernelsLine) {
  check("--subject short_of_a_column",
        "GITHUB_ACTIONS=true GITHUB_WORKSPACE='" WARPCHECK_TESTS_SOURCE "'");
  EXPECT_THAT(output, HasSubstr("\n::error file=programs/reported.cu,line=" +
                                std::to_string(line_marked(reported, "// stores y")) +
                                ",title=short_of_a_column [simulator] wrong-value::"));
  check("--subject short_of_a_column");
  EXPECT_THAT(output, Not(HasSubstr("::error")));
}

TEST_F(Reports, ASubjectsTextIsNoCommandForGitHub) {
  check("--subject '<*'", "GITHUB_ACTIONS=true");
  const std::string stop = "::stop-commands::";
  ASSERT_THAT(output, testing::StartsWith(stop));
  const std::string token = output.substr(stop.size(), output.find('\n') - stop.size());
  const std::size_t resumed = output.find("\n::" + token + "::\n");
  ASSERT_NE(resumed, std::string::npos);
  EXPECT_THAT(output.substr(0, resumed), HasSubstr("\n  ::warning::forged"));
  EXPECT_THAT(output.substr(resumed), HasSubstr("\n::error title=<b>&\"a%2C b\"%3A 100%25 $(x) "));
  EXPECT_THAT(output.substr(resumed), HasSubstr("%0A::warning::forged"));
}

TEST_F(Reports, AReplayCommandKeepsTheSubjectsName) {
  check("--subject '<*'");
  EXPECT_EQ(run(result().at("findings").at(0).at("replay")), 1) << output;
  EXPECT_EQ(result().at("subject"), awkward_name);
}

TEST_F(Reports, MergedShardsKeepTheirMapsAndPictures) {
  check("--subject short_of_a_column --shard 1/2 --out one");
  check("--subject short_of_a_column --shard 2/2 --out two");
  EXPECT_EQ(run("warpcheck merge one two"), 1) << output;
  const std::string page = read("warpcheck-out/report.html");
  EXPECT_THAT(page, HasSubstr(R"(class="mixed" title="2x3:)"));
  EXPECT_THAT(page, HasSubstr(R"(class="pass" title="3x2:)"));
  EXPECT_THAT(page, HasSubstr(R"(class="beside wrong)"));
}

TEST_F(Reports, OnlyATerminalGetsColourAndNoColorStopsIt) {
  const std::string green = "\033[1;32mpass\033[0m";
  const std::string on_terminal =
      R"( script -qec 'warpcheck check "$TESTS/reported.so" --device sim --subject right' /dev/null)";
  run("TERM=xterm NO_COLOR=" + on_terminal);
  EXPECT_THAT(output, HasSubstr(green));
  run("TERM=xterm NO_COLOR=1" + on_terminal);
  EXPECT_THAT(output, testing::AllOf(HasSubstr("pass right"), Not(HasSubstr("\033[1;"))));
  check("--subject right");
  EXPECT_THAT(output, Not(HasSubstr("\033")));
  check("--subject right --color always");
  EXPECT_THAT(output, HasSubstr(green));
}

TEST_F(Reports, AMistypedNameGetsASuggestion) {
  EXPECT_EQ(check("--subject rihgt"), 2);
  EXPECT_THAT(output, HasSubstr("did you mean \"right\"?"));
  EXPECT_EQ(check("--subject zebra"), 2);
  EXPECT_THAT(output, HasSubstr("there are: "));
  EXPECT_EQ(run("warpcheck reply"), 2);
  EXPECT_THAT(output, HasSubstr("did you mean \"replay\"?"));
}

TEST_F(Reports, RandomCasesAreDrawnForEachSeed) {
  EXPECT_EQ(check("--subject right --skip-sweep --random-cases 5 --seeds 3"), 0);
  EXPECT_EQ(result().at("cases"), 15);
}

}  // namespace
}  // namespace warpcheck
