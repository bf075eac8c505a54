// Instructions that count where threads go. They are decoded into a kernel only on request.
#pragma once

#include <optional>

#include "instruments/outline.hpp"

namespace warpcheck::sim {

class Decoder;
class Launch;

class Probes {
 public:
  Probes(const ptx::Function& function, const ptx::Body& body);

  /// Emits those that go ahead of the decoder's current statement, which has this index.
  void emit(Decoder& decoder, std::size_t statement) const;

 private:
  std::optional<Outline> outline_;
  /// Where the function's counters begin among those of the process.
  std::uint32_t first_ = 0;
};

/// Sends what the probes have counted since the last launch ended, if there are probes.
void send_trace(const Launch& launch);

}  // namespace warpcheck::sim
