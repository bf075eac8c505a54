// How a function of the CUDA runtime is given its stand-in.
#pragma once

#include <cuda_runtime_api.h>

#include <algorithm>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace warpcheck::sim {

/// Thrown by a stand-in to make its call return the error.
struct Failure {
  cudaError_t error;
};

inline void require(bool condition, cudaError_t otherwise = cudaErrorInvalidValue) {
  if (!condition) throw Failure{otherwise};
}

/// The place for a result.
template <class T>
T& out(T* pointer) {
  require(pointer != nullptr);
  return *pointer;
}

/// Guards all of the simulator's state. Stand-ins run with it held.
std::recursive_mutex& runtime_mutex();

struct ThreadState {
  /// The function of the runtime that the thread is in.
  const char* call = "";
  /// That function was compiled for per-thread default streams.
  bool per_thread_stream = false;
  cudaError_t last_error = cudaSuccess;
  /// That of the driver or of a model, on whose behalf the runtime is called.
  const char* outer_call = nullptr;
  /// The program itself has called the runtime, since the driver last looked.
  bool used_runtime = false;
};

ThreadState& this_thread_state();
/// By the program itself, on any thread.
bool runtime_was_used();

/// While it lives, the thread's calls of the runtime go by this name, and leave its last error
/// alone.
class OuterCall {
 public:
  explicit OuterCall(const char* name, bool per_thread_stream = false);
  OuterCall(const OuterCall&) = delete;
  OuterCall& operator=(const OuterCall&) = delete;
  ~OuterCall();

 private:
  cudaError_t last_error_ = this_thread_state().last_error;
};

/// The error that every call returns once a kernel has failed.
cudaError_t& sticky_error();

/// Whether a call fails at once after a kernel has.
enum class Sticky : bool { ignored, returned };

cudaError_t run_call(const char* name, bool per_thread_stream, Sticky sticky,
                     cudaError_t (*body)(const void*), const void* context);

struct Entry {
  std::string_view name;
  void* function;
  /// For the names that end in _ptsz or _ptds.
  void* per_thread_function;
};

using Entries = std::vector<Entry>;

template <std::size_t size>
struct CallName {
  constexpr CallName(const char (&name)[size]) { std::copy_n(name, size, characters); }
  char characters[size]{};
};

/// `implementation` returns nothing, or a status that is not an error, and throws `Failure`.
template <CallName name, class Signature, auto implementation, Sticky sticky>
struct StandIn;

template <CallName name, class... Arguments, auto implementation, Sticky sticky>
struct StandIn<name, cudaError_t(Arguments...), implementation, sticky> {
  static Entry entry() {
    return {name.characters, reinterpret_cast<void*>(run<false>),
            reinterpret_cast<void*>(run<true>)};
  }

  template <bool per_thread_stream>
  static cudaError_t run(Arguments... arguments) {
    return call(per_thread_stream, arguments...);
  }

  [[gnu::noinline]] static cudaError_t call(bool per_thread_stream, Arguments... arguments) {
    const auto body = [&] {
      if constexpr (std::is_void_v<decltype(implementation(arguments...))>) {
        implementation(arguments...);
        return cudaSuccess;
      } else {
        return implementation(arguments...);
      }
    };
    return run_call(
        name.characters, per_thread_stream, sticky,
        [](const void* context) { return (*static_cast<decltype(body)*>(context))(); }, &body);
  }
};

/// For the calls that only tune speed.
inline constexpr auto no_effect = [](auto... /*arguments*/) {};

/// For a function that needs neither the lock nor the handling of errors.
template <class Function>
Entry plain_entry(std::string_view name, Function* function) {
  return {name, reinterpret_cast<void*>(function), reinterpret_cast<void*>(function)};
}

/// For a call that not every toolkit declares. The implementation gives its signature.
template <CallName name, auto implementation, Sticky sticky = Sticky::returned>
Entry undeclared_entry() {
  return []<class... Arguments>(void (*)(Arguments...)) {
    return StandIn<name, cudaError_t(Arguments...), implementation, sticky>::entry();
  }(implementation);
}

// The headers rename some functions, so the name is taken after its expansion.
#define WARPCHECK_NAME(function) #function
#define WARPCHECK_CALL(function, ...) \
  StandIn<WARPCHECK_NAME(function), decltype(function), __VA_ARGS__, Sticky::returned>::entry()
#define WARPCHECK_QUERY(function, ...) \
  StandIn<WARPCHECK_NAME(function), decltype(function), __VA_ARGS__, Sticky::ignored>::entry()

// One for each file of api/, and one for forwarding to a GPU.
Entries copy_entries();
Entries device_entries();
Entries error_entries();
Entries graph_entries();
Entries kernel_entries();
Entries memory_entries();
Entries registration_entries();
Entries stream_entries();
Entries forwarding_entries();

/// The real runtime's function, or null. Ends the process if there is no real runtime.
void* real_function(const char* name);

/// A failed `<<<>>>` launch is a finding unless the thread asks for the last error.
void note_failed_launch(cudaError_t error, const std::string& kernel, const std::string& why);
void note_error_check();
void report_unchecked_launches();
const char* error_name(cudaError_t error);

}  // namespace warpcheck::sim
