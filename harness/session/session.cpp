#include "session/session.hpp"

#include <fmt/core.h>

#include "coverage/device_code.hpp"
#include "formats/input_error.hpp"
#include "model/text.hpp"
#include "process/interrupt.hpp"
#include "process/log.hpp"
#include "report/publish.hpp"
#include "report/terminal.hpp"
#include "session/failures.hpp"

namespace warpcheck {

Session::Session(const Options& options)
    : options_(options),
      suppressions_(std::make_shared<Suppressions>(options)),
      modules_(options),
      subjects_(find_subjects(modules_, options)) {}

Target Session::target(const SubjectInfo& subject, Device device) const {
  return {subject, *subject.operation, device, options_, std::make_shared<Ledger>(suppressions_),
          nullptr, report_.gpu};
}

void Session::set_task(const std::string& task) {
  report_.task = task;
  for (const std::string& flag : judging_flags(options_)) report_.task += " " + flag;
}

Report Session::run(const std::function<void(const Target&, Result&)>& examine,
                    const std::function<void(Report&)>& finish) {
  report_.shard = options_.shard;
  report_.seed = options_.seed;
  if (options_.shard.count > 1 && options_.devices != Devices::gpu) {
    report_.kernels = fmt::format("{:016x}", DeviceCode(subjects_, false).fingerprint());
  }
  write_reports_if_possible();
  if (options_.devices != Devices::sim) {
    const Gpu gpu = find_gpu();
    report_.gpu = gpu.name;
    report_.no_gpu = gpu.why_none;
  }

  for (const SubjectInfo& subject : subjects_) {
    for (const Device device : {Device::sim, Device::gpu}) {
      // With `all`, a subject is listed where it can run or, if that is nowhere, where it should.
      const bool needs_gpu = subject.contract.has("needs_gpu");
      const bool asked = options_.devices == (device == Device::sim ? Devices::sim : Devices::gpu);
      const bool fitting = device == Device::sim ? !needs_gpu : needs_gpu || !report_.gpu.empty();
      if (!asked && !(options_.devices == Devices::all && fitting)) continue;

      Result result{subject.name, subject.contract.operation, device};
      result.contract = describe(subject.contract);
      result.reason = obstacle(subject, device);
      result.blocked = asked && device == Device::gpu && report_.gpu.empty();
      const Target target = this->target(subject, device);
      try {
        throw_if_interrupted();
        if (result.reason.empty()) {
          examine(target, result);
        }
      } catch (const Interrupted&) {
        result.reason = "interrupted";
      }
      target.ledger->add_to(result);
      publish(std::move(result));
    }
  }

  if (finish) finish(report_);
  report_.complete = interrupt_signal() == 0;
  write_reports_if_possible();
  if (write_error_.empty()) {
    log_summary(report_, options_);
  } else if (report_.exit_status() == exit_status::finding) {
    say(options_, indented("no report: " + write_error_, 0) + summary(report_));
  } else {
    throw InputError(write_error_);
  }
  return report_;
}

std::string Session::obstacle(const SubjectInfo& subject, Device device) const {
  if (device == Device::sim) return subject.contract.has("needs_gpu") ? "it needs a GPU" : "";
  if (report_.gpu.empty()) return "it needs a GPU, and there is none";
  const bool hung = std::ranges::any_of(report_.results, [&](const Result& earlier) {
    return earlier.subject == subject.name && earlier.shows(Kind::hang);
  });
  return hung ? "it hangs in the simulator" : "";
}

void Session::publish(Result result) {
  if (!result.failures.empty()) {
    result.verdict = Verdict::fail;
  } else if (result.cases > 0 && result.reason.empty()) {
    result.verdict = Verdict::pass;
  }
  if (result.device == Device::sim && result.cases > 0 && !modules_.missing_target().empty())
    result.warnings.push_back(modules_.missing_target());
  say(options_, closing_lines(result, report_.gpu, options_.style.color));
  log_annotations(result, options_);
  report_.results.push_back(std::move(result));
  write_reports_if_possible();
}

void Session::write_reports_if_possible() {
  try {
    write_reports(report_, options_);
    write_error_.clear();
  } catch (const InputError& error) {
    write_error_ = error.what();
  }
}

}  // namespace warpcheck
