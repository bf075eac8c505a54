#include "report/findings.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <unordered_set>

#include "report/host_caller.hpp"
#include "report/library_call.hpp"
#include "report/text.hpp"

namespace warpcheck::sim {
namespace {

std::unordered_set<std::uint64_t>& sent() {
  static auto* const keys = new std::unordered_set<std::uint64_t>;
  return *keys;
}

void print(const protocol::Record& record) {
  const auto line = [](std::string_view type, const Finding& finding) {
    std::fputs(text(type, "\t", name_of(finding.kind), "\t", describe(finding), "\n").c_str(),
               stderr);
  };
  if (const auto* const finding = std::get_if<Finding>(&record)) line("finding", *finding);
  if (const auto* const warning = std::get_if<protocol::Warning>(&record))
    line("warning", *warning);
  if (const auto* const lack = std::get_if<protocol::Unsupported>(&record)) {
    std::fprintf(stderr, "unsupported\t%s\n", lack->message.c_str());
  }
}

protocol::Process this_process() {
  protocol::Process process{getpid()};
  std::ifstream words("/proc/self/cmdline");
  for (std::string word; std::getline(words, word, '\0');) {
    process.command += (process.command.empty() ? "" : " ") + word;
  }
  return process;
}

}  // namespace

std::uint64_t hash_of(std::string_view name) { return std::hash<std::string_view>()(name); }

bool is_new(std::string_view topic, std::initializer_list<std::uint64_t> causes) {
  std::uint64_t key = hash_of(topic);
  if (const LibraryCall* const call = LibraryCall::current()) key ^= hash_of(call->caller);
  for (const std::uint64_t part : causes) {
    key = (key ^ part) * 0x9e3779b97f4a7c15;
    key ^= key >> 32;
  }
  return sent().insert(key).second;
}

void forget_findings() {
  if (!sent().empty()) sent().clear();
}

// The channel is opened for each record, since a program may close descriptors it does not know.
void send_record(const protocol::Record& record) {
  static const auto* const path = [] {
    const char* const value = std::getenv(protocol::variable::channel);
    return new std::string(value != nullptr ? value : "");
  }();
  const int program_errno = errno;
  const int channel = open(path->c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
  const std::string bytes = protocol::encode(record);
  const bool delivered =
      channel >= 0 && write(channel, bytes.data(), bytes.size()) == std::ssize(bytes);
  if (channel >= 0) close(channel);
  if (!delivered) {
    print(record);
    // Whoever reads the channel would take the run for a clean one.
    if (!path->empty() && std::holds_alternative<Finding>(record)) {
      std::fprintf(stderr, "warpcheck: cannot write to the channel %s\n", path->c_str());
      _exit(protocol::cannot_run_status);
    }
  }
  errno = program_errno;
}

void send_finding(Finding finding) {
  if (LibraryCall* const call = LibraryCall::current()) {
    if (std::exchange(call->has_finding, true)) return;
    call->claim(finding);
  }
  finding.process = this_process();
  send_record(finding);
}

void send_warning(Finding warning) {
  if (const LibraryCall* const call = LibraryCall::current()) call->claim(warning);
  warning.process = this_process();
  send_record(protocol::Warning{warning});
}

void cannot_run(const std::string& message) {
  send_record(protocol::Unsupported{message, this_process()});
  std::fflush(stdout);
  _exit(protocol::cannot_run_status);
}

}  // namespace warpcheck::sim
