#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "interpreter/frame.hpp"
#include "interpreter/module.hpp"
#include "ptx/assembler.hpp"

namespace warpcheck::sim {

/// A line of source. With no file, a line of the PTX.
struct Location {
  std::string_view file;
  std::uint64_t line = 0;
  /// The location of the call to its function, in the kernel's table.
  std::optional<std::uint32_t> caller;

  /// Its function: that of the PTX or, if it is inlined, the label of a debug string.
  const Module::Symbol* symbol = nullptr;
  std::string_view inlined_function;

  /// All instantiations of a template have one location for a line.
  bool operator<(const Location& other) const {
    return std::tie(file, line, caller) < std::tie(other.file, other.line, other.caller);
  }
  protocol::SourceLine source() const { return {std::string(file), line}; }
  std::string function() const;
  std::string describe() const { return protocol::describe(source()); }
};

struct SharedArray {
  std::string_view name;
  std::uint64_t bytes = 0;
  /// Within the shared window.
  Address base = 0;
};

/// A kernel and the functions that it calls, decoded.
class Kernel {
 public:
  /// The region of shared memory that all `extern` arrays name.
  static constexpr std::size_t dynamic_region = 1;

  /// Throws `ptx::Error`.
  Kernel(const Module& module, const Module::Symbol& symbol);

  const Module& module() const { return module_; }
  const ptx::Function& declaration() const { return *symbol_.function; }
  int architecture() const { return symbol_.file->unit.architecture; }
  /// Demangled.
  const std::string& name() const { return name_; }
  /// Never the same for two kernels.
  std::uint64_t id() const { return id_; }
  Function& entry() const { return *entry_; }
  KernelTraits& traits() { return traits_; }
  /// Asks ptxas the first time, which takes a while.
  const ptx::Assembly& assembly();

  /// Decodes the function, and those that it calls by name, if that has not been done.
  Function& function(const Module::Symbol& symbol);
  /// For the decoder: the function will be decoded before anything runs.
  Function& callee(const Module::Symbol& symbol);

  std::uint32_t intern(const Location& location);
  /// The location, as it is reached through that call.
  std::uint32_t within(std::uint32_t location, std::uint32_t call);
  /// The line, and those of the calls that lead to it.
  std::vector<protocol::SourceLine> stack(std::uint32_t location) const;
  const Location& location(std::uint32_t index) const { return locations_[index]; }

  /// The address of a variable within the shared window.
  Address place_shared(const ptx::Variable& variable, const void* owner);
  /// By region.
  const std::vector<SharedArray>& shared_arrays() const { return shared_arrays_; }
  std::uint64_t static_shared_bytes() const;

  void begin_launch() { ++running_launches_; }
  void end_launch();

 private:
  const Module& module_;
  const Module::Symbol& symbol_;
  std::string name_;
  std::uint64_t id_;
  Function* entry_ = nullptr;
  std::map<const ptx::Function*, Function> functions_;
  std::vector<const Module::Symbol*> undecoded_;
  std::vector<Location> locations_;
  std::map<Location, std::uint32_t> location_indices_;
  std::unordered_map<std::uint64_t, std::uint32_t> locations_within_;
  KernelTraits traits_;
  std::optional<ptx::Assembly> assembly_;
  std::vector<SharedArray> shared_arrays_;
  std::map<std::pair<const void*, std::string_view>, std::size_t> shared_regions_;
  unsigned running_launches_ = 0;
};

}  // namespace warpcheck::sim
