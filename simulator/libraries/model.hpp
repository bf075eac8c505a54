// What the models of all routines share: their entry, their handles, and the checks of memory.
#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <string_view>
#include <typeinfo>
#include <vector>

#include <warpcheck/protocol/library_host.hpp>

#include "kernels.hpp"

namespace warpcheck::models {

const protocol::LibraryHost& host();

/// Thrown by a model, to make its routine return the library's status for it.
enum class Refusal {
  not_initialized,
  invalid_value,
  not_supported,
  type_not_supported,
  too_little_room,
  zero_pivot,
  failed
};

template <class Status>
Status status_of(Refusal refusal);

inline void require(bool condition, Refusal otherwise = Refusal::invalid_value) {
  if (!condition) throw otherwise;
}
inline void require_success(cudaError_t error) { require(error == cudaSuccess, Refusal::failed); }

/// Where a result goes, or an argument is.
template <class T>
T& at(T* pointer) {
  require(pointer != nullptr);
  return *pointer;
}

/// Reports it, and refuses the call.
[[noreturn]] void misuse(const std::string& what, Refusal refusal = Refusal::invalid_value);

struct Model {
  std::string_view routine;
  void* function;
};
using Models = std::vector<Model>;

template <std::size_t size>
struct RoutineName {
  constexpr RoutineName(const char (&name)[size]) { std::copy_n(name, size, characters); }
  char characters[size]{};
};

/// `implementation` returns nothing, unless the routine returns something else than a status.
template <RoutineName name, class Signature, auto implementation>
struct ModelOf;

template <RoutineName name, class Result, class... Arguments, auto implementation>
struct ModelOf<name, Result(Arguments...), implementation> {
  static Model model() { return {name.characters, reinterpret_cast<void*>(run)}; }

  static Result run(Arguments... arguments) {
    const std::unique_ptr<void, void (*)(void*)> entered(host().enter(name.characters),
                                                         host().leave);
    constexpr bool gives_status = std::is_void_v<decltype(implementation(arguments...))>;
    try {
      if constexpr (!gives_status) return implementation(arguments...);
      if constexpr (gives_status) implementation(arguments...);
    } catch (const Refusal refusal) {
      if constexpr (gives_status) return status_of<Result>(refusal);
    }
    return {};
  }
};

#define WARPCHECK_MODEL(routine, ...) ModelOf<#routine, decltype(routine), __VA_ARGS__>::model()
/// Both of a routine's forms, for float and for double.
#define WARPCHECK_MODELS(library, routine, ...)      \
  WARPCHECK_MODEL(library##S##routine, __VA_ARGS__), \
      WARPCHECK_MODEL(library##D##routine, __VA_ARGS__)

// A handle is a number that is never used twice, so that one which was destroyed is known.
void* add_object(std::shared_ptr<void> object, const std::type_info& type);
void* find_object(const void* handle, const std::type_info& type, const char* argument,
                  Refusal if_null);
void remove_object(const void* handle);

template <class Object, class Handle>
void create(Handle** handle, Object object = {}) {
  require(handle != nullptr);
  *handle =
      static_cast<Handle*>(add_object(std::make_shared<Object>(std::move(object)), typeid(Object)));
}

template <class Object>
Object& object(const void* handle, const char* argument, Refusal if_null = Refusal::invalid_value) {
  return *static_cast<Object*>(find_object(handle, typeid(Object), argument, if_null));
}

template <class Object>
constexpr auto creator = [](auto** handle) { create<Object>(handle); };

/// Like `free`, it takes null.
template <class Object>
constexpr auto destroyer = [](const void* handle) {
  if (handle == nullptr) return;
  object<Object>(handle, "the argument");
  remove_object(handle);
};

// These name an argument for findings, and report it unless it is all in memory of the device.
bool use(const char* argument, const void* first, std::size_t bytes);
template <class Narrow, class Wide>
void use(const char* argument, Array<Narrow, Wide> array, int64_t count) {
  use(argument, array.data, array.bytes_of(count));
}
Dense use(const char* argument, const Dense& dense);

/// What a handle of either library holds.
struct Context {
  /// Reads it now, or leaves that to the kernel, as the pointer mode says.
  Scalar scalar(const char* argument, Values pointer) const;
  /// Gives a result that has been waited for to a pointer of that mode.
  void give(const char* argument, void* to, const void* on_host, std::size_t bytes) const;
  /// A library may leave anything in a workspace, so this overwrites all of it. False if it is not
  /// all there.
  bool take_workspace(const char* argument, void* first, std::size_t bytes) const;
  /// The same for one that must last. Its first and last word are the stamp.
  Stamp stamp_workspace(const char* argument, void* first, std::size_t bytes) const;
  /// Reports a workspace that has since been freed or used otherwise.
  void check_workspace(const char* argument, const Stamp& stamp) const;

  template <class... Parameters, class... Arguments>
  void launch(void (*kernel)(Parameters...), int64_t threads, Arguments... arguments) const {
    host().note_model(library);
    if (threads == 0) return;
    const unsigned block = std::min<int64_t>(threads, 128);
    const cudaLaunchConfig_t shape{static_cast<unsigned>((threads + block - 1) / block), block, 0,
                                   stream};
    require_success(cudaLaunchKernelEx(&shape, kernel, arguments...));
  }

  /// Waits for the stream.
  template <class T>
  T download(const T* on_device) const {
    T value{};
    require_success(cudaMemcpyAsync(&value, on_device, sizeof value, cudaMemcpyDefault, stream));
    require_success(cudaStreamSynchronize(stream));
    return value;
  }

  const char* library = "";
  cudaStream_t stream = nullptr;
  bool scalars_on_device = false;
};

// One for each file of routines. Those that are weak are left out if the toolkit lacks the
// routines.
Models conversion_models();
[[gnu::weak]] Models cublas_models();
Models descriptor_models();
[[gnu::weak]] Models factor_models();
Models product_models();
Models spgemm_models();
Models spsv_models();
Models tridiagonal_models();

}  // namespace warpcheck::models
