// The fields of one call in a case file, as an operation reads and writes them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/contract.hpp"

namespace warpcheck {

/// A field without a fallback is required. Every fault throws an InputError that names the field.
class FieldReader {
 public:
  /// No array of a case file has more elements.
  static constexpr int64_t most_elements = int64_t{1} << 28;

  virtual bool has(const std::string& name) = 0;
  virtual bool flag(const std::string& name) = 0;
  virtual int64_t integer(const std::string& name, Range range,
                          std::optional<int64_t> fallback = {}) = 0;
  virtual double real(const std::string& name, double fallback) = 0;
  virtual std::vector<int64_t> integers(const std::string& name) = 0;
  /// A list of `size` numbers, or an object that gives some of them by index. A list of `period`
  /// numbers is repeated.
  virtual std::vector<double> reals(const std::string& name, int64_t size, int64_t period = 0) = 0;
  [[noreturn]] virtual void fail(const std::string& name, const std::string& cause) = 0;

 protected:
  ~FieldReader() = default;
};

class FieldWriter {
 public:
  /// Writes nothing for false.
  virtual void flag(const std::string& name, bool value) = 0;
  virtual void integer(const std::string& name, int64_t value) = 0;
  virtual void real(const std::string& name, double value) = 0;
  virtual void integers(const std::string& name, const std::vector<int64_t>& values) = 0;
  virtual void reals(const std::string& name, const std::vector<double>& values) = 0;

 protected:
  ~FieldWriter() = default;
};

}  // namespace warpcheck
