#include <fmt/core.h>

#include "cases/case_file.hpp"
#include "cases/files.hpp"
#include "cases/json_fields.hpp"
#include "cases/problem_fields.hpp"
#include "formats/input_error.hpp"
#include "operands/formats.hpp"
#include "text/join.hpp"

namespace warpcheck {
namespace {

/// Comments and a byte-order mark are allowed. A key given twice is not, as one would be lost.
Json parse_json(std::string_view text, const std::string& source) {
  constexpr int deepest = 16;
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    throw InputError(source + ": is UTF-16; save it as UTF-8");
  }
  std::vector<std::set<std::string>> keys;
  const auto watch = [&](int depth, Json::parse_event_t event, const Json& parsed) {
    if (depth > deepest) throw InputError(source + ": is nested too deeply to be a case file");
    if (event == Json::parse_event_t::object_start) keys.emplace_back();
    if (event == Json::parse_event_t::object_end) keys.pop_back();
    if (event == Json::parse_event_t::key && !keys.back().insert(parsed).second) {
      throw InputError(fmt::format("{}: {}: is given twice", source, parsed.get<std::string>()));
    }
    return true;
  };
  try {
    return Json::parse(text, watch, true, true);
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();
    throw InputError(fmt::format("{}: {}", source, what.substr(what.find("] ") + 2)));
  }
}

void read_placement(JsonFields& fields, const Operation& operation, Call& call) {
  const auto memory_from = [](JsonFields& from, const std::string& name) {
    const std::optional<Memory> kind = memory_named(from.text(name));
    if (!kind) from.fail(name, "must be pageable, pinned, registered, managed or device");
    return *kind;
  };
  const Json* const memory = fields.find("memory");
  if (memory != nullptr && memory->is_string()) {
    for (const std::string& array : operation.array_names())
      call.memory[array] = memory_from(fields, "memory");
  } else if (memory != nullptr) {
    JsonFields kinds = fields.nested(*memory, "memory");
    for (const std::string& array : operation.array_names()) {
      if (kinds.has(array)) call.memory[array] = memory_from(kinds, array);
    }
    kinds.refuse_unknown();
  }
  if (const Json* const json = fields.find("offsets")) {
    JsonFields offsets = fields.nested(*json, "offsets");
    for (const std::string& array : operation.array_names()) {
      if (const int64_t offset = offsets.integer(array, {0, 1024}, 0)) call.offsets[array] = offset;
    }
    offsets.refuse_unknown();
  }
  call.busy_stream = fields.flag("busy_stream");
  call.null_when_empty = fields.flag("null_when_empty");
}

protocol::Schedule read_schedule(JsonFields fields) {
  protocol::Schedule schedule;
  schedule.seed = fields.integer("seed", {}, schedule.seed);
  for (const Liberty& liberty : liberties) schedule.*liberty.taken = fields.flag(liberty.name);
  fields.refuse_unknown();
  return schedule;
}

InvalidArgument read_invalid_argument(JsonFields fields) {
  InvalidArgument invalid_argument{fields.require("argument", Json::value_t::string)};
  if (fields.has("value")) {
    invalid_argument.value = fields.integer("value", {-Range::unlimited}, {});
    if (fields.has("index")) invalid_argument.index = fields.integer("index", {}, {});
  }
  fields.refuse_unknown();
  return invalid_argument;
}

std::set<std::string> read_moved(JsonFields& fields, const Operation& operation) {
  std::set<std::string> moved;
  if (!fields.has("moved")) return moved;
  const std::vector<std::string> arrays = operation.array_names();
  for (const Json& item : fields.require("moved", Json::value_t::array)) {
    if (!item.is_string() || std::ranges::count(arrays, item.get<std::string>()) == 0) {
      fields.fail("moved", fmt::format("{} is not one of {}", item.dump(), join(arrays, ", ")));
    }
    moved.insert(item.get<std::string>());
  }
  return moved;
}

Call read_call(JsonFields& fields, const Operation& operation) {
  Call call{read_problem(fields, operation)};
  read_placement(fields, operation, call);
  call.no_apply = fields.flag("no_apply");
  call.multiprocessors = fields.integer("multiprocessors", {1, 1024}, small_card);
  if (const Json* const json = fields.find("schedule")) {
    call.schedule = read_schedule(fields.nested(*json, "schedule"));
  }
  if (const Json* const json = fields.find("invalid")) {
    call.invalid_argument = read_invalid_argument(fields.nested(*json, "invalid"));
  }
  return call;
}

/// A later call has the fields of the one before it, except those that it gives or makes null.
SavedCase read_case(const Json& json, JsonFields fields, const Operations& operations,
                    UnknownOperations unknown) {
  const std::string name = fields.require("operation", Json::value_t::string);
  const auto operation = operation_named(name, operations);
  if (!operation && unknown == UnknownOperations::kept) return {.unread = json.dump()};
  if (!operation) {
    std::vector<std::string> known;
    for (const auto& each : operations) known.push_back(each->name);
    fields.fail("operation", fmt::format("is \"{}\", not one of {}; for an operation of your own, "
                                         "name the file that declares it too",
                                         name, join(known, ", ")));
  }
  SavedCase saved;
  const Json later =
      fields.has("then") ? fields.require("then", Json::value_t::array) : Json::array();
  saved.calls.push_back(read_call(fields, *operation));
  fields.refuse_unknown();

  Json merged = json;
  merged.erase("operation");
  merged.erase("then");
  for (const Json& changes : later) {
    const std::string place = fmt::format("then[{}]", saved.calls.size() - 1);
    const std::string step = fields.nested(changes, place).text("step");
    for (const char* own : {"moved", "no_wait", "no_apply"}) merged.erase(own);
    merged.update(changes);
    merged.erase("step");
    JsonFields call_fields = fields.nested(merged, place);
    const auto* const known = std::ranges::find(step_names, step);
    if (known == step_names.end()) {
      call_fields.fail("step", fmt::format("must be one of {}", join(step_names, ", ")));
    }
    saved.calls.push_back(read_call(call_fields, *operation));
    saved.calls.back().step = static_cast<Step>(known - step_names.begin());
    saved.calls.back().moved = read_moved(call_fields, *operation);
    saved.calls.back().no_wait = call_fields.flag("no_wait");
    if (saved.calls.back().step == Step::back && !predecessors(saved.calls).back()) {
      call_fields.fail("step", "is back, but no earlier step beside has set an object aside");
    }
    call_fields.refuse_unknown();
  }
  return saved;
}

Scalar read_type(JsonFields& fields, const std::string& name, const std::vector<Scalar>& types) {
  std::vector<std::string_view> names;
  for (const Scalar type : types) {
    if (!fields.has(name) || fields.text(name) == name_of(type)) return type;
    names.push_back(name_of(type));
  }
  fields.fail(name, fmt::format("must be one of {}", join(names, ", ")));
}

Features read_storage(JsonFields& fields) {
  Contract contract;
  if (!fields.has("storage")) return {};
  for (const Json& item : fields.require("storage", Json::value_t::array)) {
    if (item.is_string()) contract.features.insert(item.get<std::string>());
    if (!item.is_string() || contract.storage() != contract.features)
      fields.fail("storage", item.dump() + " is no call that says how arrays are stored");
  }
  return contract.features;
}

std::vector<Kind> read_findings(JsonFields& fields) {
  std::vector<Kind> kinds;
  if (!fields.has("findings")) return kinds;
  for (const Json& item : fields.require("findings", Json::value_t::array)) {
    const auto kind = item.is_string() ? kind_named(item.get<std::string>()) : std::nullopt;
    if (!kind) fields.fail("findings", item.dump() + " is not a kind of finding");
    kinds.push_back(*kind);
  }
  return kinds;
}

}  // namespace

CaseFile parse_case_file(std::string_view text, const std::string& source,
                         const Operations& operations, UnknownOperations unknown) {
  const Json json = parse_json(text, source);
  if (!json.is_object()) throw InputError(source + ": must hold one JSON object");
  if (json.contains("operation"))
    throw InputError(source +
                     R"(: holds one bare case; put it inside {"format": 1, "cases": [...]})");
  int64_t elements_left = JsonFields::most_unlisted + std::ssize(text);
  JsonFields fields(json, source + ": ", elements_left);
  if (const int64_t format = fields.integer("format", {1}, {}); format > CaseFile::format) {
    fields.fail("format", fmt::format("is {}, and this warpcheck reads up to {}; upgrade it",
                                      format, CaseFile::format));
  }

  CaseFile file{
      fields.text("name"),
      fields.text("url"),
      fields.text("note"),
      fields.text("subject"),
      read_type(fields, "value_type", {Scalar::f64, Scalar::f32}),
      read_type(fields, "index_type", {Scalar::i32, Scalar::i64, Scalar::u32, Scalar::u64}),
      read_findings(fields),
      fields.flag("known_failure"),
      fields.flag("simulator_only"),
      fields.flag("own_reference"),
      read_storage(fields),
      fields.integer("slice_height", {0, most_slice_height}, 0)};
  for (const Json& item : fields.require("cases", Json::value_t::array)) {
    file.cases.push_back(read_case(item,
                                   fields.nested(item, fmt::format("cases[{}]", file.cases.size())),
                                   operations, unknown));
  }
  if (file.cases.empty()) fields.fail("cases", "is empty");
  fields.refuse_unknown();
  return file;
}

CaseFile read_case_file(const std::filesystem::path& file, const Operations& operations,
                        UnknownOperations unknown) {
  return parse_case_file(text_of(file), file.string(), operations, unknown);
}

}  // namespace warpcheck
