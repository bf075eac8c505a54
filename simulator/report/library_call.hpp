// A call of a modelled library. Its caller wants to hear of the routine, its arguments and the line
// that called it, and not of the kernels inside.
#pragma once

#include <memory>
#include <utility>

#include <warpcheck/protocol/finding.hpp>

namespace warpcheck::sim {

struct LibraryCall : std::enable_shared_from_this<LibraryCall> {
  struct Argument {
    const char* name;
    std::uint64_t first;
    std::uint64_t bytes;
  };

  /// The one that the thread is in, or does the work of; or null.
  static LibraryCall*& current();

  /// The argument that holds the address, or null.
  const char* argument_at(std::uint64_t address) const;
  /// Makes the finding one about this call.
  void claim(protocol::Finding& finding) const;

  const char* routine = "";
  std::optional<protocol::HostSite> caller;
  std::vector<Argument> arguments;
  /// The first finding is the cause of any others.
  bool has_finding = false;
};

/// Makes a call, or none, the current one for as long as it lives.
class InLibraryCall {
 public:
  explicit InLibraryCall(std::shared_ptr<LibraryCall> call)
      : call_(std::move(call)), outer_(std::exchange(LibraryCall::current(), call_.get())) {}
  InLibraryCall(const InLibraryCall&) = delete;
  InLibraryCall& operator=(const InLibraryCall&) = delete;
  ~InLibraryCall() { LibraryCall::current() = outer_; }

 private:
  std::shared_ptr<LibraryCall> call_;
  LibraryCall* outer_;
};

}  // namespace warpcheck::sim
