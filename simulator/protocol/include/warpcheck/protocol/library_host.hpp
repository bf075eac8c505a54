// All that a model of a library needs of the simulator, beside the public runtime API.
#pragma once

#include <cstddef>

namespace warpcheck::protocol {

/// Between `enter` and `leave`, whatever goes wrong is the doing of the routine's caller, even in
/// work that runs later. What a kernel of that work prints is reported as a misuse.
struct LibraryHost {
  void* (*enter)(const char* routine);
  void (*leave)(void* entered);
  /// The results from here on rest on the model of that library.
  void (*note_model)(const char* library);
  /// Gives findings the argument's name. Reports it, and returns false, unless that many bytes are
  /// there for the device or else for the host, as `reason` says they are.
  bool (*check_memory)(const char* argument, const void* first, std::size_t bytes, bool for_device,
                       const char* reason);
  void (*report_misuse)(const char* what);
  /// Ends the run with status 3.
  void (*report_lack)(const char* what);
};

/// Gives the model of a routine, or null.
using FindModel = void*(const char* routine, const LibraryHost* host);
inline constexpr const char* find_model_symbol = "warpcheck_find_model";

}  // namespace warpcheck::protocol
