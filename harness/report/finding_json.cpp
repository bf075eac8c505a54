#include "report/finding_json.hpp"

#include "formats/input_error.hpp"

namespace warpcheck {

Json json_of(const Finding& finding) {
  Json json = {{"kind", name_of(finding.kind)}, {"message", finding.message}};
  if (!finding.file.empty()) json.update({{"file", finding.file}, {"line", finding.line}});
  if (!finding.array.empty()) json["array"] = finding.array;
  if (finding.index) json["index"] = *finding.index;
  if (finding.offset) json["offset"] = *finding.offset;
  if (!finding.kernel.empty()) json["kernel"] = finding.kernel;
  if (finding.block) json["block"] = *finding.block;
  if (finding.thread) json["thread"] = *finding.thread;
  if (!finding.explained_by.empty()) json["explained_by"] = finding.explained_by;
  if (!finding.routine.empty()) json["routine"] = finding.routine;
  if (!finding.suppression.empty()) json["suppression"] = finding.suppression;
  if (finding.repeats > 0) json["repeats"] = finding.repeats;
  return json;
}

Finding read_finding(const Json& json) {
  const std::optional<Kind> kind = kind_named(json.at("kind").get<std::string>());
  if (!kind) throw InputError(json["kind"].dump() + " is not a kind of finding");
  Finding finding{.kind = *kind,
                  .message = json.at("message"),
                  .file = json.value("file", ""),
                  .line = json.value("line", 0),
                  .array = json.value("array", ""),
                  .kernel = json.value("kernel", ""),
                  .explained_by = json.value("explained_by", ""),
                  .routine = json.value("routine", ""),
                  .suppression = json.value("suppression", ""),
                  .repeats = json.value("repeats", 0)};
  if (json.contains("index")) json["index"].get_to(finding.index.emplace());
  if (json.contains("offset")) json["offset"].get_to(finding.offset.emplace());
  if (json.contains("block")) json["block"].get_to(finding.block.emplace());
  if (json.contains("thread")) json["thread"].get_to(finding.thread.emplace());
  return finding;
}

}  // namespace warpcheck
