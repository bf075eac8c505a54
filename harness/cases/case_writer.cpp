#include <bit>

#include "cases/case_file.hpp"
#include "cases/json_numbers.hpp"

namespace warpcheck {
namespace {

class JsonWriter final : public FieldWriter {
 public:
  Json object = Json::object();

  void flag(const std::string& name, bool value) override {
    if (value) object[name] = true;
  }

  void text(const std::string& name, std::string_view value) {
    if (!value.empty()) object[name] = value;
  }

  void integer(const std::string& name, int64_t value) override { object[name] = value; }
  void real(const std::string& name, double value) override {
    object[name] = to_json_number(value);
  }

  void integers(const std::string& name, const std::vector<int64_t>& values) override {
    object[name] = values;
  }

  /// By index where that is short.
  void reals(const std::string& name, const std::vector<double>& values) override {
    constexpr std::size_t longest_by_index = 1 << 14;
    const auto stored = [](double value) { return std::bit_cast<std::uint64_t>(value) != 0; };
    const std::size_t nonzeros = std::ranges::count_if(values, stored);
    const bool sparse =
        values.size() > 4 && values.size() <= longest_by_index && 4 * nonzeros <= values.size();
    Json& json = object[name] = sparse ? Json::object() : Json::array();
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (!sparse) json.push_back(to_json_number(values[i]));
      if (sparse && stored(values[i])) json[std::to_string(i)] = to_json_number(values[i]);
    }
  }
};

Json call_to_json(const Call& call) {
  JsonWriter fields;
  call.problem->write(fields);
  for (const auto& [array, kind] : call.memory) fields.object["memory"][array] = name_of(kind);
  for (const auto& [array, offset] : call.offsets) fields.object["offsets"][array] = offset;
  fields.flag("busy_stream", call.busy_stream);
  fields.flag("null_when_empty", call.null_when_empty);
  if (call.multiprocessors != small_card) fields.integer("multiprocessors", call.multiprocessors);
  if (call.schedule.seed != protocol::Schedule().seed)
    fields.object["schedule"]["seed"] = call.schedule.seed;
  for (const Liberty& liberty : liberties) {
    if (call.schedule.*liberty.taken) fields.object["schedule"][liberty.name] = true;
  }
  if (call.invalid_argument) {
    Json& invalid = fields.object["invalid"] = {{"argument", call.invalid_argument->argument}};
    if (call.invalid_argument->index) invalid["index"] = *call.invalid_argument->index;
    invalid["value"] = call.invalid_argument->value ? Json(*call.invalid_argument->value) : Json();
  }
  return fields.object;
}

Json case_to_json(const SavedCase& saved) {
  Json json = {{"operation", saved.operation->name()}};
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
  JsonWriter fields;
  fields.integer("format", CaseFile::format);
  fields.text("name", file.name);
  fields.text("url", file.url);
  fields.text("note", file.note);
  fields.text("subject", file.subject);
  if (file.value_type != Scalar::f64) fields.text("value_type", name_of(file.value_type));
  if (file.index_type != Scalar::i32) fields.text("index_type", name_of(file.index_type));
  for (const Kind kind : file.findings) fields.object["findings"].push_back(name_of(kind));
  fields.flag("known_failure", file.known_failure);
  fields.flag("simulator_only", file.simulator_only);
  for (const SavedCase& saved : file.cases) fields.object["cases"].push_back(case_to_json(saved));
  return pretty(fields.object);
}

}  // namespace warpcheck
