#include "runtime/registry.hpp"

#include <utility>

#include "checkers/linkage.hpp"
#include "interpreter/card.hpp"
#include "interpreter/survey.hpp"
#include "memory/address_space.hpp"
#include "ptx/error.hpp"
#include "ptx/fat_binary.hpp"
#include "report/findings.hpp"
#include "report/settings.hpp"
#include "report/text.hpp"
#include "runtime/entry.hpp"

namespace warpcheck::sim {
namespace {

struct RegisteredVariable {
  std::shared_ptr<Image> image;
  std::string name;
};

struct Registry {
  std::unordered_map<void*, std::shared_ptr<Image>> images;
  std::unordered_map<const void*, std::shared_ptr<RegisteredKernel>> kernels;
  std::unordered_map<const void*, RegisteredVariable> variables;
};

Registry& registry() {
  static auto* const instance = new Registry;
  return *instance;
}

unsigned target() { return settings().target.value_or(card::architecture()); }

void** register_image(void* wrapper) {
  const std::lock_guard lock(runtime_mutex());
  check_linkage();
  auto image = std::make_shared<Image>(wrapper);
  registry().images[image.get()] = image;
  return reinterpret_cast<void**>(image.get());
}

void end_registration(void** handle) {
  const std::lock_guard lock(runtime_mutex());
  if (survey_is_wanted()) send_survey(registry().images.at(handle)->module());
}

void unregister_image(void** handle) {
  const std::lock_guard lock(runtime_mutex());
  const void* const image = handle;
  std::erase_if(registry().kernels, [&](const auto& k) { return k.second->image.get() == image; });
  std::erase_if(registry().variables, [&](const auto& v) { return v.second.image.get() == image; });
  registry().images.erase(handle);
}

// The registering functions have more arguments, which say nothing that the PTX does not.
void register_kernel(void** handle, const void* host_function, char* /*device*/, const char* name) {
  const std::lock_guard lock(runtime_mutex());
  auto& kernel = registry().kernels[host_function];
  if (kernel) return;
  kernel = std::make_shared<RegisteredKernel>();
  kernel->image = registry().images.at(handle);
  kernel->name = name;
  kernel->host_function = host_function;
}

void register_variable(void** handle, const void* host_symbol, char* /*device*/, const char* name) {
  const std::lock_guard lock(runtime_mutex());
  registry().variables[host_symbol] = {registry().images.at(handle), name};
}

void register_managed(void** handle, void** host_pointer, char* device, const char* name) {
  const std::lock_guard lock(runtime_mutex());
  register_variable(handle, host_pointer, device, name);
  registry().images.at(handle)->managed_variables.emplace_back(host_pointer, name);
}

char initialize_module(void** handle) {
  const std::lock_guard lock(runtime_mutex());
  Image& image = *registry().images.at(handle);
  for (const auto& [host_pointer, name] : image.managed_variables) {
    *host_pointer = pointer_to(image.symbol(name).address);
  }
  return 1;
}

const Module::Symbol& library_symbol(void* library, const char* name) {
  require(registry().images.contains(library), cudaErrorInvalidResourceHandle);
  const Module::Symbol* const symbol = registry().images[library]->module().find(&out(name));
  require(symbol != nullptr, cudaErrorSymbolNotFound);
  return *symbol;
}

void load_library_data(void** library, const char* code, void* /*options*/, void* /*values*/,
                       unsigned /*count*/, void* /*library_options*/, void* /*library_values*/,
                       unsigned /*library_count*/) {
  out(library) = load_library(code);
}

void get_library_kernel(void** kernel, void* library, const char* name) {
  out(kernel) = library_kernel(library, name);
}

void get_library_variable(void** pointer, std::size_t* bytes, void* library, const char* name) {
  const Allocation& variable = library_variable(library, name);
  if (pointer != nullptr) *pointer = pointer_to(variable.base);
  if (bytes != nullptr) *bytes = variable.size;
}

}  // namespace

std::shared_ptr<Image> Image::load(const char* code) {
  auto ptx = ptx::loaded_ptx(code, target());
  if (!ptx)
    cannot_run(
        "the program loads machine code, and the simulator needs PTX; with NVRTC, ask for "
        "nvrtcGetPTX");
  auto image = std::make_shared<Image>(nullptr);
  image->module_ = std::make_unique<Module>(std::vector{std::move(*ptx)});
  image->module_->initialize_variables();
  return image;
}

Module& Image::module() {
  if (module_) return *module_;
  try {
    std::vector<std::string> texts;
    for (const std::string_view fat_binary : ptx::registered_fat_binaries(wrapper_)) {
      if (auto ptx = ptx::extract_ptx(fat_binary, target())) texts.push_back(std::move(*ptx));
    }
    module_ = std::make_unique<Module>(std::move(texts));
    module_->initialize_variables();
  } catch (const ptx::Error& error) {
    cannot_run(text("the simulator cannot load the program's device code: ", error.what()));
  }
  return *module_;
}

const Module::Symbol& Image::symbol(const std::string& name) {
  if (const Module::Symbol* const found = module().find(name)) return *found;
  cannot_run(text("the program has no PTX for ", demangle(name),
                  ", only machine code; compile it with `nvcc -arch=compute_75` or add `-gencode "
                  "arch=compute_75,code=compute_75` (in CMake, CUDA_ARCHITECTURES 75-virtual), and "
                  "without -dlto"));
}

unsigned Image::newer_target(const std::string& kernel) {
  if (wrapper_ == nullptr) return 0;
  if (!newer_code_)
    newer_code_ = std::make_unique<ptx::NewerCode>(ptx::registered_fat_binaries(wrapper_));
  const Module::Symbol& running = symbol(kernel);
  std::vector<const ptx::Unit*> units;
  for (const Module::File& file : module().files()) units.push_back(&file.unit);
  const bool is_newer = std::cmp_greater(newer_code_->target(), running.file->unit.architecture);
  return is_newer && newer_code_->differs(*running.function, units) ? newer_code_->target() : 0;
}

void Image::reset_variables() {
  if (module_) module_->initialize_variables();
}

Kernel& RegisteredKernel::decoded() {
  if (!kernel) kernel = std::make_unique<Kernel>(image->module(), image->symbol(name));
  return *kernel;
}

void RegisteredKernel::tell_of_newer_code() {
  if (settings().target != 0U) return;
  if (!newer_target) newer_target = image->newer_target(name);
  if (*newer_target != 0 && is_new("newer code", {}))
    send_record(protocol::NewerCode{*newer_target});
}

const std::shared_ptr<RegisteredKernel>& find_kernel(const void* host_function) {
  const auto kernel = registry().kernels.find(host_function);
  require(kernel != registry().kernels.end(), cudaErrorInvalidDeviceFunction);
  return kernel->second;
}

const Allocation& find_variable(const void* host_symbol) {
  const auto variable = registry().variables.find(host_symbol);
  // The host names a managed variable by its one address.
  const auto allocation = variable != registry().variables.end()
                              ? variable->second.image->symbol(variable->second.name).allocation
                              : address_space().find(address_of(host_symbol));
  require(allocation && allocation->serial == 0, cudaErrorInvalidSymbol);
  return *allocation;
}

void* load_library(const char* code) {
  const auto image = Image::load(&out(code));
  return (registry().images[image.get()] = image).get();
}

void unload_library(void* library) {
  require(registry().images.contains(library), cudaErrorInvalidResourceHandle);
  unregister_image(static_cast<void**>(library));
}

void* library_kernel(void* library, const char* name) {
  const ptx::Function* const function = library_symbol(library, name).function;
  require(function != nullptr && function->is_kernel, cudaErrorSymbolNotFound);
  register_kernel(static_cast<void**>(library), function, nullptr, name);
  return const_cast<ptx::Function*>(function);
}

const Allocation& library_variable(void* library, const char* name) {
  const auto& allocation = library_symbol(library, name).allocation;
  require(allocation != nullptr, cudaErrorSymbolNotFound);
  return *allocation;
}

void reset_variables() {
  for (const auto& [handle, image] : registry().images) image->reset_variables();
}

Entries registration_entries() {
  return {plain_entry("__cudaRegisterFatBinary", register_image),
          plain_entry("__cudaRegisterFatBinaryEnd", end_registration),
          plain_entry("__cudaUnregisterFatBinary", unregister_image),
          plain_entry("__cudaRegisterFunction", register_kernel),
          plain_entry("__cudaRegisterVar", register_variable),
          plain_entry("__cudaRegisterManagedVar", register_managed),
          plain_entry("__cudaInitModule", initialize_module),
          undeclared_entry<"cudaLibraryLoadData", load_library_data>(),
          undeclared_entry<"cudaLibraryGetKernel", get_library_kernel>(),
          undeclared_entry<"cudaLibraryGetGlobal", get_library_variable>(),
          undeclared_entry<"cudaLibraryUnload", unload_library>()};
}

}  // namespace warpcheck::sim
