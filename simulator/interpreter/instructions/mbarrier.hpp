#pragma once

#include "interpreter/decoder.hpp"

namespace warpcheck::sim {

struct MbarrierChange {
  std::optional<Operand> arrivals;
  /// Bytes of asynchronous copies.
  std::optional<Operand> expects;
  std::optional<Operand> completes;
  /// The arriving threads leave for good.
  bool drops = false;
  /// Receives the state before the change.
  std::optional<Operand> token;
};

void emit_mbarrier_change(Decoder& decoder, const ptx::Operand& address, Space space,
                          const MbarrierChange& change);

}  // namespace warpcheck::sim
