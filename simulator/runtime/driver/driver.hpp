// How a function of the driver API is given its stand-in. Most are a call of the runtime.
#pragma once

#include <cuda.h>

#include "runtime/entry.hpp"

namespace warpcheck::sim {

/// What must have happened before a call.
enum class Needs : std::uint8_t { nothing, initialization, context };

/// Throws `Failure` unless it has.
void require(Needs needs);

/// The two APIs number their errors alike.
inline void require_success(cudaError_t error) { require(error == cudaSuccess, error); }
inline void require(bool condition, CUresult otherwise) {
  require(condition, static_cast<cudaError_t>(otherwise));
}
CUresult result_of(cudaError_t error);

/// `implementation` returns nothing or a status of the runtime, and may throw `Failure`.
template <CallName name, class Signature, auto implementation, Needs needs>
struct DriverStandIn;

template <CallName name, class... Arguments, auto implementation, Needs needs>
struct DriverStandIn<name, CUresult(Arguments...), implementation, needs> {
  static Entry entry() {
    return {name.characters, reinterpret_cast<void*>(run<false>),
            reinterpret_cast<void*>(run<true>)};
  }

  template <bool per_thread_stream>
  static CUresult run(Arguments... arguments) {
    return call(per_thread_stream, arguments...);
  }

  [[gnu::noinline]] static CUresult call(bool per_thread_stream, Arguments... arguments) try {
    const OuterCall outer(name.characters, per_thread_stream);
    require(needs);
    if constexpr (std::is_void_v<decltype(implementation(arguments...))>) {
      implementation(arguments...);
      return CUDA_SUCCESS;
    } else {
      return result_of(implementation(arguments...));
    }
  } catch (const Failure& failure) {
    return result_of(failure.error);
  }
};

#define WARPCHECK_DRIVER(function, needs, ...) \
  DriverStandIn<WARPCHECK_NAME(function), decltype(function), __VA_ARGS__, Needs::needs>::entry()

/// For a version that not every toolkit declares. The implementation gives its signature.
template <CallName name, Needs needs, auto implementation>
Entry versioned_entry() {
  return []<class Result, class... Arguments>(Result (*)(Arguments...)) {
    return DriverStandIn<name, CUresult(Arguments...), implementation, needs>::entry();
  }(implementation);
}

/// The driver has integers for addresses, and enumerations and handles of its own.
template <class From>
struct Translated {
  template <class To>
  operator To() const {
    if constexpr (std::is_pointer_v<To>) {
      return reinterpret_cast<To>(value);
    } else {
      return static_cast<To>(value);
    }
  }
  From value;
};

/// The runtime's function, which takes the same arguments.
template <auto function>
inline constexpr auto same_as =
    [](auto... arguments) { return function(Translated<decltype(arguments)>{arguments}...); };

/// For what the runtime has no function for: does it as a call of the runtime would.
template <class Body>
cudaError_t inside_runtime(const Body& body) {
  const auto run = [](const void* context) {
    (*static_cast<const Body*>(context))();
    return cudaSuccess;
  };
  return run_call("", false, Sticky::returned, run, &body);
}

/// The calling thread's, or null.
CUcontext current_context();
/// The end of the current context frees the memory, unless it is gone by then.
void own_by_context(const void* memory);

// One for each file of this folder.
Entries context_entries();
Entries driver_memory_entries();
Entries driver_stream_entries();
Entries lookup_entries();
Entries module_entries();

}  // namespace warpcheck::sim
