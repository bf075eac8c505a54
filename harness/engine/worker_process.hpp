// A worker, as its supervisor sees it. It must not outlive the thread that started it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "process/child.hpp"
#include "process/simulator_link.hpp"
#include "worker/messages.hpp"

namespace warpcheck {

/// All that came of one request.
struct Exchange {
  /// Empty if the worker died.
  std::optional<Reply> reply;
  std::string ending;
  std::vector<protocol::Record> records;
  std::string printed;
};

class WorkerProcess {
 public:
  using Environment = std::map<std::string, std::string>;

  /// The simulator is preloaded for `preload`, if given. Throws CannotRun unless the worker
  /// answers.
  WorkerProcess(const WorkerConfig& config, std::optional<Device> preload, bool strict,
                const Environment& environment = {});

  const Handshake& handshake() const { return handshake_; }
  /// What the simulator said ahead of the handshake.
  const std::vector<protocol::Record>& opening_records() const { return opening_records_; }
  Exchange call(const Request& request);
  /// A crash, and no answer in that time, are faults in the reply.
  HostReply call(const HostRequest& request, double seconds);

 private:
  bool keep_waiting() const;
  std::string ending() const;
  std::string take_printed() const;

  SimulatorLink simulator_;
  MemoryFile printed_;
  std::optional<Descriptor> socket_;
  std::optional<Child> child_;
  Handshake handshake_;
  std::vector<protocol::Record> opening_records_;
};

}  // namespace warpcheck
