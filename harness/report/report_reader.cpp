#include "report/report_reader.hpp"

#include "cases/files.hpp"
#include "cases/json_numbers.hpp"
#include "formats/input_error.hpp"
#include "report/drawings_json.hpp"
#include "report/finding_json.hpp"
#include "report/measures.hpp"

namespace warpcheck {
namespace {

template <class Enum>
Enum one_of(const Json& word, std::initializer_list<Enum> values) {
  for (const Enum value : values) {
    if (word == name_of(value)) return value;
  }
  throw InputError(word.dump() + " is not a word of the report");
}

/// The findings of one case stand together.
std::vector<Failure> read_failures(const Json& findings) {
  std::vector<Failure> failures;
  for (const Json& json : findings) {
    if (failures.empty() || failures.back().case_file != json.at("case_file").get<std::string>() ||
        Json(failures.back().description) != json.at("description")) {
      failures.push_back({.description = json.at("description"),
                          .output = json.value("output", ""),
                          .case_file = json.at("case_file"),
                          .replay_command = json.at("replay"),
                          .intermittent = json.at("intermittent")});
    }
    if (json.contains("picture")) failures.back().picture = read_picture(json["picture"]);
    failures.back().findings.push_back(read_finding(json));
  }
  return failures;
}

Result read_result(const Json& json) {
  Result result{
      .subject = json.at("subject"),
      .operation = json.at("operation"),
      .device = one_of(json.at("device"), {Device::sim, Device::gpu}),
      .verdict = one_of(json.at("verdict"), {Verdict::pass, Verdict::fail, Verdict::not_run}),
      .cases = json.at("cases"),
      .failures = read_failures(json.at("findings")),
      .failure_map = json.value("map", ""),
      .reason = json.value("reason", ""),
      .contract = json.at("contract"),
      .warnings = json.at("warnings"),
      .notes = json.at("notes")};
  if (json.contains("tallies")) result.maps = read_maps(json["tallies"]);
  read_measures(json, result);
  return result;
}

}  // namespace

Report read_json_report(const std::filesystem::path& file) {
  const std::string text = text_of(file);
  try {
    const Json json = Json::parse(text);
    if (json.at("format") != 1) throw InputError("its format is " + json["format"].dump());
    Report report{
        .gpu = json.value("gpu", ""), .seed = json.at("seed"), .complete = json.at("complete")};
    for (const Json& result : json.at("results")) report.results.push_back(read_result(result));
    read_measures(json, report);
    return report;
  } catch (const std::exception& error) {
    throw InputError(file.string() + " is not a report that this version reads: " + error.what());
  }
}

}  // namespace warpcheck
