#include "report/json_report.hpp"

#include "cases/json_numbers.hpp"
#include "report/drawings_json.hpp"
#include "report/finding_json.hpp"
#include "report/measures.hpp"

namespace warpcheck {
namespace {

Json findings_to_json(const std::vector<Failure>& failures) {
  Json findings = Json::array();
  for (const Failure& failure : failures) {
    for (const Finding& finding : failure.findings) {
      Json json = json_of(finding);
      json.update({{"case_file", failure.case_file},
                   {"replay", failure.replay_command},
                   {"description", failure.description},
                   {"intermittent", failure.intermittent}});
      if (!failure.output.empty()) json["output"] = failure.output;
      if (failure.picture && &finding == failure.findings.data())
        json["picture"] = json_of(*failure.picture);
      findings.push_back(json);
    }
  }
  return findings;
}

Json result_to_json(const Result& result) {
  Json json = {{"subject", result.subject},
               {"operation", result.operation},
               {"device", name_of(result.device)},
               {"verdict", name_of(result.verdict)},
               {"cases", result.cases},
               {"findings", findings_to_json(result.failures)},
               {"contract", result.contract},
               {"warnings", result.warnings},
               {"notes", result.notes}};
  if (!result.reason.empty()) json["reason"] = result.reason;
  if (!result.failure_map.empty()) json["map"] = result.failure_map;
  if (!result.maps.sizes.empty()) json["tallies"] = json_of(result.maps);
  add_measures(result, json);
  return json;
}

}  // namespace

std::string to_json(const Report& report) {
  Json json = {{"format", 1}, {"complete", report.complete}, {"seed", report.seed}};
  if (!report.gpu.empty()) json["gpu"] = report.gpu;
  add_measures(report, json);
  json["results"] = Json::array();
  for (const Result& result : report.results) json["results"].push_back(result_to_json(result));
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace warpcheck
