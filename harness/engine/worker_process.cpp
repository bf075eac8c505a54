#include "engine/worker_process.hpp"

#include <fmt/core.h>
#include <sys/socket.h>
#include <unistd.h>

#include <chrono>

#include "process/installation.hpp"
#include "process/interrupt.hpp"
#include "worker/message_socket.hpp"

namespace warpcheck {
namespace {

/// Far from the descriptors that a subject might write to by habit.
constexpr int worker_socket = 198;
constexpr std::chrono::minutes longest_start{2};
constexpr std::size_t most_printed_kept = 1 << 24;
constexpr std::size_t most_printed_shown = 2000;

}  // namespace

WorkerProcess::WorkerProcess(const WorkerConfig& config, std::optional<Device> preload, bool strict,
                             const Environment& environment) {
  {
    int ends[2] = {-1, -1};
    ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends);
    socket_.emplace(ends[0], "socketpair");
    const Descriptor theirs(ends[1], "socketpair");
    const int printed = printed_.descriptor().number();
    // This path is still good after the program's file has been built anew.
    Command command{
        {"/proc/self/exe"},
        {{worker_variable, std::to_string(worker_socket)}},
        {{STDOUT_FILENO, printed}, {STDERR_FILENO, printed}, {worker_socket, theirs.number()}}};
    if (preload) simulator_.attach(command, *preload, strict);
    command.environment.insert(environment.begin(), environment.end());
    child_.emplace(command);
  }

  const auto deadline = std::chrono::steady_clock::now() + longest_start;
  MessageSocket wire(socket_->number(),
                     [&] { return keep_waiting() && std::chrono::steady_clock::now() < deadline; });
  auto handshake = wire.send(config) ? wire.receive<Handshake>() : std::nullopt;
  opening_records_ = simulator_.read();
  const auto lacks = protocol::records_of<protocol::Unsupported>(opening_records_);
  if (!lacks.empty()) throw CannotRun(lacks.front().message);
  if (!handshake) {
    throw CannotRun(fmt::format("the worker {} before any case\n{}", ending(), take_printed()));
  }
  if (preload && !simulator_.connected()) {
    throw CannotRun("the simulator was not preloaded\n" + take_printed());
  }
  handshake_ = std::move(*handshake);
  printed_.clear();
}

Exchange WorkerProcess::call(const Request& request) {
  throw_if_interrupted();
  MessageSocket wire(socket_->number(), [this] { return keep_waiting(); });
  Exchange exchange;
  if (wire.send(request)) exchange.reply = wire.receive<Reply>();
  if (!exchange.reply) exchange.ending = ending();
  exchange.records = simulator_.read();
  simulator_.forget();
  exchange.printed = take_printed();
  return exchange;
}

HostReply WorkerProcess::call(const HostRequest& request, double seconds) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds);
  const auto in_time = [&] { return std::chrono::steady_clock::now() < deadline; };
  throw_if_interrupted();
  MessageSocket wire(socket_->number(), [&] { return keep_waiting() && in_time(); });
  if (auto reply = wire.send(request) ? wire.receive<HostReply>() : std::nullopt)
    return std::move(*reply);
  if (!in_time()) return {fmt::format("had not ended after {:.3g} s (see --time-limit)", seconds)};
  const std::string ended = ending();
  const std::string printed = take_printed();
  return {fmt::format("crashed: its process {}{}{}", ended, printed.empty() ? "" : "\n", printed)};
}

bool WorkerProcess::keep_waiting() const {
  throw_if_interrupted();
  if (printed_.size() > most_printed_kept) printed_.clear();
  return !child_->ending();
}

std::string WorkerProcess::ending() const {
  const std::optional<WaitStatus> ending = child_->ending(5000);
  return ending ? ending->describe() : "stopped answering";
}

std::string WorkerProcess::take_printed() const {
  const std::size_t size = printed_.size();
  if (size == 0) return {};
  std::string text = printed_.read_from(size - std::min(size, most_printed_shown));
  if (size > most_printed_shown) text.erase(0, text.find('\n') + 1);
  printed_.clear();
  return text;
}

}  // namespace warpcheck
