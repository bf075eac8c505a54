// The device code that the program has registered. Nothing is read until it is needed.
#pragma once

#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "interpreter/kernel.hpp"
#include "ptx/newer_code.hpp"

namespace warpcheck::sim {

/// The device code of one source file, or of several that were linked.
class Image {
 public:
  explicit Image(const void* wrapper) : wrapper_(wrapper) {}
  /// From PTX or a fat binary that the program loads as it runs.
  static std::shared_ptr<Image> load(const char* code);

  /// Ends the process if there is no PTX for the symbol.
  const Module::Symbol& symbol(const std::string& name);
  Module& module();
  /// The newest target, if its code for the kernel is not what runs here; or else 0.
  unsigned newer_target(const std::string& kernel);
  void reset_variables();

  /// The host's pointers to the `__managed__` variables.
  std::vector<std::pair<void**, std::string>> managed_variables;

 private:
  const void* wrapper_;
  std::unique_ptr<Module> module_;
  std::unique_ptr<ptx::NewerCode> newer_code_;
};

struct RegisteredKernel {
  Kernel& decoded();
  /// Lets whoever runs cases with the oldest code know that the newest is worth a run too.
  void tell_of_newer_code();
  const ptx::Function& declaration() const { return *image->symbol(name).function; }

  std::shared_ptr<Image> image;
  std::string name;
  const void* host_function = nullptr;
  std::unique_ptr<Kernel> kernel;
  /// 0 if no newer code differs.
  std::optional<unsigned> newer_target;
  /// Set by cudaFuncSetAttribute; negative until then.
  int most_dynamic_shared_bytes = -1;
};

/// Throw `Failure` if the program has registered no such thing.
const std::shared_ptr<RegisteredKernel>& find_kernel(const void* host_function);
const Allocation& find_variable(const void* host_symbol);

// Device code that the program loads as it runs, by its handle. These throw `Failure` too.
void* load_library(const char* code);
void unload_library(void* library);
/// It stands for the host function.
void* library_kernel(void* library, const char* name);
const Allocation& library_variable(void* library, const char* name);

void reset_variables();

}  // namespace warpcheck::sim
