#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "memory/allocation.hpp"
#include "ptx/syntax.hpp"

namespace warpcheck::sim {

/// The PTX files that were linked together, and their variables in simulated memory.
class Module {
 public:
  struct File {
    std::string text;
    ptx::Unit unit;
    std::unordered_map<std::string_view, std::size_t> symbols;
  };

  /// A function or a variable.
  struct Symbol {
    const File* file = nullptr;
    const ptx::Function* function = nullptr;
    const ptx::Variable* variable = nullptr;
    std::shared_ptr<Allocation> allocation;
    /// Not for shared variables, which each kernel places for itself.
    Address address = 0;
  };

  /// Throws `ptx::Error`.
  explicit Module(std::vector<std::string> texts);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  ~Module();

  /// What the name means in a file. Null if nothing defines it.
  const Symbol* find(const File& from, std::string_view name) const;
  /// What it means to the host, which sees into every file.
  const Symbol* find(std::string_view name) const;
  const Symbol* function_at(Address address) const;
  const std::deque<Symbol>& symbols() const { return symbols_; }
  const std::deque<File>& files() const { return files_; }

  /// Gives every variable its initial value.
  void initialize_variables();

 private:
  void add(File& file, std::string_view name, bool visible, Symbol symbol);

  std::deque<File> files_;
  std::deque<Symbol> symbols_;
  std::unordered_map<std::string_view, std::size_t> visible_;
  bool initialized_ = false;
};

}  // namespace warpcheck::sim
