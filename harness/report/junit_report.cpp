#include "report/junit_report.hpp"

#include <fmt/core.h>

#include <pugixml.hpp>
#include <sstream>

#include "report/markup.hpp"
#include "report/terminal.hpp"
#include "text/join.hpp"

namespace warpcheck {
namespace {

using Attributes = std::initializer_list<std::pair<const char*, std::string>>;

pugi::xml_node add(pugi::xml_node parent, const char* name, Attributes attributes = {}) {
  pugi::xml_node node = parent.append_child(name);
  for (const auto& [key, value] : attributes) node.append_attribute(key) = printable(value).c_str();
  return node;
}

/// A CI service joins the files of a job, and shows one test for each class and name. Runs whose
/// files are there together differ at least in their folders.
std::string name_of_run(const Report& report, const std::filesystem::path& folder) {
  std::error_code unknown;
  return fmt::format("{}: {}", std::filesystem::proximate(folder, unknown).string(), report.task);
}

void add_result(pugi::xml_node suite, const Result& result, const std::string& gpu,
                const std::string& run) {
  const std::string name = fmt::format("{}.{}", result.subject, name_of(result.device));
  pugi::xml_node test = add(suite, "testcase", {{"classname", run}, {"name", name}});
  if (!result.modelled.empty()) {
    add(add(test, "properties"), "property",
        {{"name", "modelled"}, {"value", join(result.modelled, ", ")}});
  }
  const std::string text = printable(to_terminal(result, gpu));
  if (result.verdict == Verdict::fail) {
    const Finding& first = result.failures.at(0).findings.at(0);
    if (!first.file.empty()) {
      test.append_attribute("file") = printable(first.file).c_str();
      test.append_attribute("line") = first.line;
    }
    const std::string headline = first.message.substr(0, first.message.find('\n'));
    add(test, "failure", {{"type", std::string(name_of(first.kind))}, {"message", headline}})
        .text() = text.c_str();
  } else if (result.blocked) {
    add(test, "error", {{"message", result.reason}});
  } else if (result.program_status != 0) {
    add(test, "error",
        {{"message", fmt::format("the program ended with status {}", result.program_status)}});
  } else if (result.verdict == Verdict::not_run) {
    add(test, "skipped", {{"message", result.reason}});
  } else {
    add(test, "system-out").text() = text.c_str();
  }
}

}  // namespace

std::string to_junit(const Report& report, const std::filesystem::path& folder) {
  const std::string run = name_of_run(report, folder);
  pugi::xml_document document;
  pugi::xml_node declaration = document.append_child(pugi::node_declaration);
  declaration.append_attribute("version") = "1.0";
  declaration.append_attribute("encoding") = "UTF-8";
  pugi::xml_node suite = add(add(document, "testsuites"), "testsuite", {{"name", "warpcheck"}});
  const auto count = [&](const char* path) { return suite.select_nodes(path).size(); };

  for (const Result& result : report.results) add_result(suite, result, report.gpu, run);
  // The run cannot count as passed, though no result may say so.
  if (!report.complete ||
      (report.exit_status() == exit_status::could_not_run && count("*/error") == 0)) {
    add(add(suite, "testcase", {{"classname", run}, {"name", "run"}}), "error",
        {{"message", report.complete ? "no case ran" : "the run did not finish"}});
  }
  suite.append_attribute("tests") = count("testcase");
  suite.append_attribute("failures") = count("*/failure");
  suite.append_attribute("errors") = count("*/error");
  suite.append_attribute("skipped") = count("*/skipped");

  std::ostringstream xml;
  document.save(xml, "  ");
  return xml.str();
}

}  // namespace warpcheck
