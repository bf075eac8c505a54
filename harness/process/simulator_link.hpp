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
  bool connected() const { return connected_; }

 private:
  Descriptor simulator_;
  Descriptor driver_;
  MemoryFile channel_;
  std::size_t read_ = 0;
  bool connected_ = false;
};

/// As the reports give it, once a `Ledger` has sifted it.
Finding finding_of(const protocol::Finding& found);

/// Whether this process has the simulator's libcuda, behind which its children can reach no GPU.
bool driver_is_stood_in_for();

}  // namespace warpcheck
