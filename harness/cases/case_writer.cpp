
#include "cases/case_file.hpp"
#include "cases/json_numbers.hpp"
#include "cases/problem_fields.hpp"

namespace warpcheck {
namespace {

/// A flag that is not set, and text that is empty, are left out.
template <class Value>
void put(Json& object, const std::string& name, const Value& value) {
  if (value != Value{}) object[name] = value;
}

Json call_to_json(const Call& call) {
  Json json = to_json(call.problem);
  for (const auto& [array, kind] : call.memory) json["memory"][array] = name_of(kind);
  for (const auto& [array, offset] : call.offsets) json["offsets"][array] = offset;
  put(json, "busy_stream", call.busy_stream);
  put(json, "null_when_empty", call.null_when_empty);
  if (call.multiprocessors != small_card) json["multiprocessors"] = call.multiprocessors;
  if (call.schedule.seed != protocol::Schedule().seed)
    json["schedule"]["seed"] = call.schedule.seed;
  for (const Liberty& liberty : liberties) {
    if (call.schedule.*liberty.taken) json["schedule"][liberty.name] = true;
  }
  if (call.invalid_argument) {
    Json& invalid = json["invalid"] = {{"argument", call.invalid_argument->argument}};
    if (call.invalid_argument->index) invalid["index"] = *call.invalid_argument->index;
    invalid["value"] = call.invalid_argument->value ? Json(*call.invalid_argument->value) : Json();
  }
  return json;
}

Json case_to_json(const SavedCase& saved) {
  if (saved.calls.empty()) return Json::parse(saved.unread);
  Json json = {{"operation", saved.calls[0].problem.operation().name}};
  Json before = call_to_json(saved.calls.front());
  json.update(before);
  if (saved.calls.front().no_apply) json["no_apply"] = true;
  for (auto call = saved.calls.begin() + 1; call != saved.calls.end(); ++call) {
    Json now = call_to_json(*call);
    Json changes = {{"step", step_names.at(static_cast<std::size_t>(call->step))}};
    if (!call->moved.empty()) changes["moved"] = call->moved;
    if (call->no_wait) changes["no_wait"] = true;
    if (call->no_apply) changes["no_apply"] = true;
    for (const auto& [name, value] : now.items()) {
      // As text, since 0 and -0 compare equal.
      if (!before.contains(name) || before[name].dump() != value.dump()) changes[name] = value;
    }
    for (const auto& [name, value] : before.items()) {
      if (!now.contains(name)) changes[name] = nullptr;
    }
    json["then"].push_back(changes);
    before = std::move(now);
  }
  return json;
}

}  // namespace

std::string to_text(const CaseFile& file) {
  Json json = {{"format", CaseFile::format}};
  put(json, "name", file.name);
  put(json, "url", file.url);
  put(json, "note", file.note);
  put(json, "subject", file.subject);
  if (file.value_type != Scalar::f64) json["value_type"] = name_of(file.value_type);
  if (file.index_type != Scalar::i32) json["index_type"] = name_of(file.index_type);
  for (const Kind kind : file.findings) json["findings"].push_back(name_of(kind));
  put(json, "known_failure", file.known_failure);
  put(json, "simulator_only", file.simulator_only);
  put(json, "own_reference", file.own_reference);
  put(json, "storage", file.storage);
  put(json, "slice_height", file.slice_height);
  for (const SavedCase& saved : file.cases) json["cases"].push_back(case_to_json(saved));
  return pretty(json);
}

}  // namespace warpcheck
