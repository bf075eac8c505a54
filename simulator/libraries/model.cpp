#include "model.hpp"

#include <atomic>
#include <cmath>
#include <cstring>
#include <map>
#include <mutex>

namespace warpcheck::models {
namespace {

std::atomic<const protocol::LibraryHost*> the_host;

struct Objects {
  struct Entry {
    std::shared_ptr<void> object;
    const std::type_info* type;
  };

  std::mutex mutex;
  std::map<const void*, Entry> live;
  std::uintptr_t last_handle = 0;
};

/// Never destroyed, as programs destroy their handles while they exit.
Objects& objects() {
  static auto* const all = new Objects;
  return *all;
}

const char* pointer_mode(bool on_device) {
  return on_device ? "the handle's pointer mode, DEVICE," : "the handle's pointer mode, HOST,";
}

}  // namespace

const protocol::LibraryHost& host() { return *the_host; }

void misuse(const std::string& what, Refusal refusal) {
  host().report_misuse(what.c_str());
  throw refusal;
}

void* add_object(std::shared_ptr<void> object, const std::type_info& type) {
  const std::scoped_lock lock(objects().mutex);
  void* const handle = reinterpret_cast<void*>(objects().last_handle += 16);
  objects().live[handle] = {std::move(object), &type};
  return handle;
}

void* find_object(const void* handle, const std::type_info& type, const char* argument,
                  Refusal if_null) {
  require(handle != nullptr, if_null);
  const std::scoped_lock lock(objects().mutex);
  const auto found = objects().live.find(handle);
  if (found == objects().live.end() || *found->second.type != type) {
    misuse(std::string(argument) + " has been destroyed, or was never created");
  }
  return found->second.object.get();
}

void remove_object(const void* handle) {
  std::shared_ptr<void> ends_after_the_lock;
  const std::scoped_lock lock(objects().mutex);
  ends_after_the_lock = objects().live.extract(handle).mapped().object;
}

bool use(const char* argument, const void* first, std::size_t bytes) {
  return bytes == 0 || host().check_memory(argument, first, bytes, true, "the routine");
}

Dense use(const char* argument, const Dense& dense) {
  if (dense.rows <= 0 || dense.cols <= 0) return dense;
  use(argument, dense.values,
      1 + (dense.rows - 1) * std::abs(dense.row_step) +
          (dense.cols - 1) * std::abs(dense.col_step));
  return dense;
}

Scalar Context::scalar(const char* argument, Values pointer) const {
  if (!host().check_memory(argument, pointer.data, pointer.bytes_of(1), scalars_on_device,
                           pointer_mode(scalars_on_device))) {
    return {NAN};
  }
  return scalars_on_device ? Scalar{.on_device = pointer} : Scalar{pointer[0]};
}

void Context::give(const char* argument, void* to, const void* on_host, std::size_t bytes) const {
  if (!host().check_memory(argument, to, bytes, scalars_on_device, pointer_mode(scalars_on_device)))
    return;
  if (scalars_on_device) {
    require_success(cudaMemcpyAsync(to, on_host, bytes, cudaMemcpyDefault, stream));
    require_success(cudaStreamSynchronize(stream));
  } else {
    std::memcpy(to, on_host, bytes);
  }
}

bool Context::take_workspace(const char* argument, void* first, std::size_t bytes) const {
  if (!use(argument, first, bytes)) return false;
  require_success(cudaMemsetAsync(first, 0xff, bytes, stream));
  return true;
}

Stamp Context::stamp_workspace(const char* argument, void* first, std::size_t bytes) const {
  static std::atomic<int64_t> last_number = 0x77617270'00000000;
  auto* const words = static_cast<int64_t*>(first);
  require(take_workspace(argument, first, bytes), Refusal::failed);
  const Stamp stamp{words, words + bytes / sizeof *words - 1, ++last_number};
  launch(set_stamp, 1, stamp);
  return stamp;
}

void Context::check_workspace(const char* argument, const Stamp& stamp) const {
  require(use(argument, stamp.first, (stamp.last + 1 - stamp.first) * sizeof stamp.number),
          Refusal::failed);
  launch(check_stamp, 1, stamp);
}

extern "C" [[gnu::visibility("default")]] void* warpcheck_find_model(
    const char* routine, const protocol::LibraryHost* given_host) {
  the_host = given_host;
  for (const auto group : {conversion_models, cublas_models, descriptor_models, factor_models,
                           product_models, spgemm_models, spsv_models, tridiagonal_models}) {
    for (const Model& model : group != nullptr ? group() : Models()) {
      if (model.routine == routine) return model.function;
    }
  }
  return nullptr;
}

}  // namespace warpcheck::models
