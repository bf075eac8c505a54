// One JSON object of a case file, read with care.
#pragma once

#include <set>
#include <string>

#include "cases/json_numbers.hpp"
#include "model/arguments.hpp"

namespace warpcheck {

/// A field without a fallback is required. Every fault throws an InputError that names the field.
class JsonFields {
 public:
  /// Elements that a file may have beyond those it lists, so that a wrong size cannot exhaust
  /// memory.
  static constexpr int64_t most_unlisted = int64_t{1} << 25;

  /// `place` is the file and the path to the object, ready for a field's name to follow. All the
  /// objects of a file draw on one count of `elements_left`.
  JsonFields(const Json& object, std::string place, int64_t& elements_left)
      : object_(object), place_(std::move(place)), elements_left_(elements_left) {}

  bool has(const std::string& name) { return find(name) != nullptr; }
  bool flag(const std::string& name);
  int64_t integer(const std::string& name, Range range, std::optional<int64_t> fallback = {});
  double real(const std::string& name, double fallback);
  std::vector<int64_t> integers(const std::string& name);
  /// A list of `size` numbers, or an object that gives some of them by index. A list of `period`
  /// numbers is repeated.
  std::vector<double> reals(const std::string& name, int64_t size, int64_t period);
  [[noreturn]] void fail(const std::string& name, const std::string& cause);

  /// Empty if it is absent.
  std::string text(const std::string& name);
  /// Null if it is absent or null.
  const Json* find(const std::string& name);
  /// Never null.
  const Json& require(const std::string& name, Json::value_t type);
  /// The fields of an object that this one holds under `name`.
  JsonFields nested(const Json& object, const std::string& name);

  /// A field that nobody asked for is a mistake, most likely of spelling.
  void refuse_unknown();

 private:
  int64_t as_integer(const Json& json, const std::string& name);
  double as_real(const Json& json, const std::string& name, std::optional<std::size_t> index = {});

  const Json& object_;
  std::string place_;
  int64_t& elements_left_;
  std::set<std::string> asked_;
};

}  // namespace warpcheck
