#include "cases/json_fields.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

#include "formats/input_error.hpp"
#include "model/text.hpp"
#include "text/join.hpp"

namespace warpcheck {
namespace {

std::string excerpt(const Json& json) {
  constexpr std::size_t longest = 40;
  const std::string text = json.dump(-1, ' ', true, Json::error_handler_t::replace);
  return text.size() <= longest ? text : text.substr(0, longest) + "...";
}

}  // namespace

void JsonFields::fail(const std::string& name, const std::string& cause) {
  throw InputError(fmt::format("{}{}: {}", place_, name, cause));
}

const Json* JsonFields::find(const std::string& name) {
  asked_.insert(name);
  const auto found = object_.find(name);
  return found == object_.end() || found->is_null() ? nullptr : &*found;
}

const Json& JsonFields::require(const std::string& name, Json::value_t type) {
  const Json* const json = find(name);
  if (json == nullptr) fail(name, "is missing");
  if (json->type() != type) {
    fail(name, fmt::format("must be of type {}, not {}", Json(type).type_name(), excerpt(*json)));
  }
  return *json;
}

JsonFields JsonFields::nested(const Json& object, const std::string& name) {
  if (!object.is_object()) fail(name, "must be an object, not " + excerpt(object));
  return {object, place_ + name + ".", elements_left_};
}

void JsonFields::refuse_unknown() {
  for (const auto& [name, value] : object_.items()) {
    if (asked_.contains(name) || value.is_null()) continue;
    fail(name, fmt::format("is not a field here; these are: {}", join(asked_, ", ")));
  }
}

bool JsonFields::flag(const std::string& name) {
  return has(name) && require(name, Json::value_t::boolean).get<bool>();
}

std::string JsonFields::text(const std::string& name) {
  return has(name) ? require(name, Json::value_t::string).get<std::string>() : "";
}

int64_t JsonFields::as_integer(const Json& json, const std::string& name) {
  const double value = json.is_number() ? json.get<double>() : 0.5;
  if (value != std::trunc(value) || std::abs(value) >= 0x1p53) {
    fail(name, "must be a whole number below 2^53, not " + excerpt(json));
  }
  return static_cast<int64_t>(value);
}

double JsonFields::as_real(const Json& json, const std::string& name,
                           std::optional<std::size_t> index) {
  if (const std::optional<double> value = from_json_number(json)) return *value;
  fail(index ? fmt::format("{}[{}]", name, *index) : name,
       R"(must be a number, "nan", "inf" or "-inf", not )" + excerpt(json));
}

int64_t JsonFields::integer(const std::string& name, Range range, std::optional<int64_t> fallback) {
  if (!has(name) && !fallback) fail(name, "is missing");
  const int64_t value = has(name) ? as_integer(*find(name), name) : *fallback;
  if (!range.contains(value)) {
    fail(name, fmt::format("must be from {} to {}, not {}", range.lo, range.hi, value));
  }
  return value;
}

double JsonFields::real(const std::string& name, double fallback) {
  return has(name) ? as_real(*find(name), name) : fallback;
}

std::vector<int64_t> JsonFields::integers(const std::string& name) {
  std::vector<int64_t> values;
  for (const Json& item : require(name, Json::value_t::array))
    values.push_back(as_integer(item, name));
  return values;
}

std::vector<double> JsonFields::reals(const std::string& name, int64_t size, int64_t period) {
  if (size == 0 && !has(name)) return {};
  const bool sparse = has(name) && find(name)->is_object();
  const Json& json = sparse ? *find(name) : require(name, Json::value_t::array);
  const auto given = static_cast<int64_t>(json.size());
  if (!sparse && given != size && (given != period || period == 0)) {
    fail(name, fmt::format("has {}, but the sizes call for {}", counted(given, "number"), size));
  }
  if (size > elements_left_) {
    fail(name, fmt::format("has {} elements, but a file may leave only {} unlisted", size,
                           most_unlisted));
  }
  elements_left_ -= size;

  const bool filled = sparse && json.contains("else");
  std::vector<double> values(size, filled ? as_real(json["else"], name + ".else") : 0);
  if (!sparse) {
    for (int64_t i = 0; i < size; ++i)
      values[i] = i < given ? as_real(json[i], name, i) : values[i - given];
    return values;
  }
  for (const auto& [key, item] : json.items()) {
    if (key == "else") continue;
    int64_t index = -1;
    std::from_chars(key.data(), key.data() + key.size(), index);
    if (index < 0 || index >= size || key != std::to_string(index)) {
      fail(name, fmt::format(R"(has the key {}, but takes "else" and indices from 0 to {})",
                             excerpt(key), size - 1));
    }
    values[index] = as_real(item, name, index);
  }
  return values;
}

}  // namespace warpcheck
