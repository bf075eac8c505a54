// The supervisor's end of the simulator's protocol.
#pragma once

#include <optional>
#include <vector>

#include <warpcheck/protocol/channel.hpp>
#include <warpcheck/report.hpp>

#include "process/child.hpp"

namespace warpcheck {

class SimulatorLink {
 public:
  SimulatorLink();

  /// Makes the command run under the simulator, and report here.
  void attach(Command& command, Device device, bool strict) const;

  /// The whole records that came since the last call. Throws CannotRun on a foreign version.
  std::vector<protocol::Record> read();
  /// Frees what was read. Nobody may be writing.
  void forget();

  /// Until the simulator has said hello, silence means nothing.
  bool greeted() const { return greeted_; }

 private:
  Descriptor library_;
  Scratch channel_;
  std::size_t read_ = 0;
  bool greeted_ = false;
};

/// Throws CannotRun for a kind that this version does not know.
Finding finding_of(const protocol::Record& record);

}  // namespace warpcheck
