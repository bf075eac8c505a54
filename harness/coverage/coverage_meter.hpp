// Adds up what the cases of a whole session reach.
#pragma once

#include <mutex>

#include "coverage/source_coverage.hpp"
#include "engine/runner.hpp"
#include "formats/input_error.hpp"

namespace warpcheck {

class CoverageMeter {
 public:
  CoverageMeter(std::span<const SubjectInfo> subjects, const Options& options)
      : options_(options), code_(subjects, false), counts_(code_.no_counts()) {
    refuse_gpu(options);
  }

  /// The same target, with probes in its kernels if it is simulated.
  Target watching(Target target) const {
    if (target.device == Device::sim) target.instruments = &instruments_;
    return target;
  }

  void publish(Report& report) const {
    SourceCoverage(code_, counts_).publish(report, options_.out);
  }

  static void refuse_gpu(const Options& options) {
    if (options.devices != Devices::gpu) return;
    throw InputError("coverage is measured in the simulator; leave out --device gpu");
  }

 private:
  void add(const Trial& trial) {
    const Trace trace = code_.trace(trial);
    const std::scoped_lock lock(mutex_);
    trace.add_to(counts_);
  }

  const Options& options_;
  DeviceCode code_;
  Counts counts_;
  std::mutex mutex_;
  Instruments instruments_{{{protocol::variable::probes, "counts"}},
                           [this](const Trial& trial) { add(trial); }};
};

}  // namespace warpcheck
