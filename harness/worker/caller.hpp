// Places a call's arrays in memory, calls the subject, and reads back.
#pragma once

#include <memory>
#include <vector>

#include <functional>
#include "worker/buffer.hpp"
#include "worker/messages.hpp"
#include "worker/registry.hpp"

namespace warpcheck {

/// The message of what the code throws, if it does.
std::optional<std::string> thrown_by(const std::function<void()>& code);

/// An array of a sparse result, as long as the subject asks. Throws if that is out of all reason.
Array with_length(Array array, int64_t elements);

class Caller final : private detail::Call {
 public:
  Caller(DeclaredSubject& subject, Device device, const protocol::Control& simulator)
      : subject_(subject), device_(device), simulator_(simulator) {}

  Reply call(const Request& request);

  /// A finding, if the address is just past one of the arrays.
  std::optional<protocol::Finding> explain_overrun(const void* address) const;

 private:
  /// An object and the buffers that it has been given, which outlive it.
  struct LiveObject {
    std::vector<std::unique_ptr<Buffer>> buffers;
    /// And those of sparse results.
    std::vector<std::unique_ptr<Buffer>> vacated;
    std::unique_ptr<detail::Instance> instance;
  };

  /// A call whose arrays are in memory.
  struct PlacedCall {
    const Request* request;
    Step step;
    std::vector<Buffer*> buffers;

    Outputs outputs(cudaStream_t stream) const;
  };

  void* array(const char* name) const override;
  int64_t integer(const char* name) const override;
  double real(const char* name) const override;
  cudaStream_t stream() const override;
  void* allocate(const char* name, int64_t elements) const override;

  void let_go();
  Step take_step(Step step);
  void place(const Request& request);
  void invoke(PlacedCall& call);
  void read_back(Reply& reply);
  void inspect(const PlacedCall& call, Reply& reply) const;

  DeclaredSubject& subject_;
  Device device_;
  const protocol::Control& simulator_;
  /// Those of the present request, in order, and the one that the subject is in.
  std::vector<PlacedCall> calls_;
  PlacedCall* current_ = nullptr;
  cudaStream_t busy_stream_ = nullptr;
  /// The last is that of this call; the others are set aside.
  mutable std::vector<LiveObject> held_;
};

}  // namespace warpcheck
