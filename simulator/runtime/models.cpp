#include "runtime/models.hpp"

#include <dlfcn.h>

#include <filesystem>
#include <warpcheck/protocol/library_host.hpp>

#include "checkers/own_work.hpp"
#include "checkers/transfers.hpp"
#include "memory/address_space.hpp"
#include "report/findings.hpp"
#include "report/host_caller.hpp"
#include "report/library_call.hpp"
#include "report/text.hpp"
#include "runtime/entry.hpp"

namespace warpcheck::sim {
namespace {

struct Entered {
  OuterCall outer;
  InLibraryCall library;
};

void* enter(const char* routine) {
  auto call = std::make_shared<LibraryCall>();
  call->routine = routine;
  call->caller = host_caller();
  return new Entered{OuterCall(routine), InLibraryCall(std::move(call))};
}

void leave(void* entered) { delete static_cast<Entered*>(entered); }

void note_model(const char* library) {
  const std::lock_guard lock(runtime_mutex());
  const InLibraryCall of_any_call(nullptr);
  if (is_new("model", {hash_of(library)})) send_record(protocol::Modelled{library});
}

bool check_memory(const char* argument, const void* first, std::size_t bytes, bool for_device,
                  const char* reason) {
  const std::lock_guard lock(runtime_mutex());
  const OwnWork own_work;
  LibraryCall& call = *LibraryCall::current();
  const bool is_sound = check_transfer(
      call.routine, reason,
      {argument, address_of(first), bytes, for_device ? Label::device : Label::host});
  call.arguments.push_back({argument, address_of(first), bytes});
  return is_sound && (for_device || !address_space().is_device_address(address_of(first)));
}

void report_misuse(const char* what) {
  const std::lock_guard lock(runtime_mutex());
  if (is_new(Kind::misuse, {hash_of(what)})) send_finding({.kind = Kind::misuse, .what = what});
}

void report_lack(const char* what) {
  cannot_run(text("the model of ", LibraryCall::current()->routine, " lacks ", what,
                  "; run the program on a GPU"));
}

protocol::FindModel* load_models() {
  Dl_info own{};
  dladdr(reinterpret_cast<void*>(load_models), &own);
  std::error_code unknown;
  const std::string path =
      std::filesystem::canonical(own.dli_fname, unknown).replace_filename(models_file);
  void* const models = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (models == nullptr) cannot_run(text("the simulator cannot load its models: ", dlerror()));
  return reinterpret_cast<protocol::FindModel*>(dlsym(models, protocol::find_model_symbol));
}

}  // namespace

void* model_of(const char* routine) {
  static constexpr protocol::LibraryHost host{enter,        leave,         note_model,
                                              check_memory, report_misuse, report_lack};
  static protocol::FindModel* const find_model = load_models();
  if (void* const model = find_model(routine, &host)) return model;
  cannot_run(text("the program calls ", routine,
                  ", of which the simulator has no model; run it on a GPU"));
}

}  // namespace warpcheck::sim
