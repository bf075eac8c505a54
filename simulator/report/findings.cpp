#include "report/findings.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <unordered_set>
#include <warpcheck/protocol/channel.hpp>

#include "report/settings.hpp"

namespace warpcheck::sim {
namespace {

std::unordered_set<std::uint64_t>& sent() {
  static auto* const keys = new std::unordered_set<std::uint64_t>;
  return *keys;
}

/// The channel is opened for each record, since a program may close descriptors it does not know.
void send(const protocol::Record& record) {
  static const auto* const path = [] {
    const char* const value = std::getenv(protocol::variable::channel);
    return new std::string(value != nullptr ? value : "");
  }();
  const int program_errno = errno;
  const int channel = open(path->c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
  const std::string line = protocol::encode(record);
  const bool delivered =
      channel >= 0 && write(channel, line.data(), line.size()) == std::ssize(line);
  if (channel >= 0) close(channel);
  if (!delivered) {
    std::fputs(line.c_str(), stderr);
    // Whoever reads the channel would take the run for a clean one.
    if (!path->empty() && record.type == protocol::record::finding) {
      std::fprintf(stderr, "warpcheck: cannot write to the channel %s\n", path->c_str());
      _exit(protocol::cannot_run_status);
    }
  }
  errno = program_errno;
}

void send(std::string_view type, const Finding& finding) {
  protocol::Record record{std::string(type), {{"message", finding.message}}};
  if (!finding.kind.empty()) record.fields["kind"] = finding.kind;
  if (!finding.kernel.empty()) record.fields["kernel"] = finding.kernel;
  if (!finding.file.empty()) {
    record.fields["file"] = finding.file;
    record.fields["line"] = std::to_string(finding.line);
  }
  send(record);
}

}  // namespace

std::uint64_t cause(std::string_view name) { return std::hash<std::string_view>()(name); }

bool is_new(std::string_view kind, std::initializer_list<std::uint64_t> causes) {
  std::uint64_t key = cause(kind);
  for (const std::uint64_t part : causes) {
    key = (key ^ part) * 0x9e3779b97f4a7c15;
    key ^= key >> 32;
  }
  return sent().insert(key).second;
}

void forget_findings() {
  if (!sent().empty()) sent().clear();
}

void send_finding(const Finding& finding) { send(protocol::record::finding, finding); }
void send_warning(const Finding& warning) { send(protocol::record::warning, warning); }
void send_first_nan(const Finding& place) { send(protocol::record::first_nan, place); }
void send_record(const protocol::Record& record) { send(record); }
void send_active() { send({std::string(protocol::record::active), {}}); }

void send_hello() {
  send({std::string(protocol::record::hello),
        {{"version", std::to_string(protocol::version)},
         {"device", settings().forwards_to_gpu ? "gpu" : "sim"}}});
}

void cannot_run(const std::string& message) {
  send(protocol::record::unsupported, {.message = message});
  std::fflush(stdout);
  _exit(protocol::cannot_run_status);
}

}  // namespace warpcheck::sim
