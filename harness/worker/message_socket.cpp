#include "worker/message_socket.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <cerrno>

#include <warpcheck/protocol/frame.hpp>

// The members that travel.
namespace warpcheck::reference {
void serialize(auto& archive, Magnitudes& m) { archive(m.lo, m.hi); }
}  // namespace warpcheck::reference

namespace warpcheck {

void serialize(auto& archive, Range& m) { archive(m.lo, m.hi); }
void serialize(auto& archive, Contract& m) {
  archive(m.operation, m.value, m.index, m.limits, m.listed_block_sizes, m.features, m.accepted,
          m.accepted_by_argument, m.magnitudes, m.storage_step);
}
void serialize(auto& archive, WorkerConfig& m) { archive(m.modules, m.subject, m.device); }
void serialize(auto& archive, Operand::Property& m) { archive(m.text, m.lo, m.hi); }
void serialize(auto& archive, Operand& m) { archive(m.kind, m.name, m.properties); }
void serialize(auto& archive, SubjectInfo& m) {
  archive(m.name, m.contract, m.module, m.operands, m.host_code);
}
void serialize(auto& archive, Handshake& m) { archive(m.subjects, m.device_name, m.error); }
void serialize(auto& archive, Filler& m) { archive(m.tile, m.repeats, m.increment); }
void serialize(auto& archive, Array& m) {
  archive(m.name, m.type, m.part, m.role, m.bytes, m.alias, m.used, m.stride, m.filler);
}
void serialize(auto& archive, Arguments& m) { archive(m.integers, m.reals, m.arrays); }
void serialize(auto& archive, Place& m) { archive(m.kind, m.offset, m.null); }
void serialize(auto& archive, Request& m) {
  archive(m.arguments, m.places, m.step, m.moved, m.busy_stream, m.ends_case, m.instruction_budget,
          m.time_limit, m.schedule.seed, m.schedule.shuffled_blocks, m.schedule.divergent_lanes,
          m.schedule.stale_loads, m.no_apply, m.back_to_back);
}
void serialize(auto& archive, Finding& m) { archive(m.kind, m.message, m.array, m.index); }
void serialize(auto& archive, CudaError& m) { archive(m.code, m.text); }
void serialize(auto& archive, Reply& m) {
  archive(m.refusal, m.cuda_error, m.sticky, m.outputs, m.findings, m.error, m.earlier_outputs);
}
void serialize(auto& archive, HostRequest& m) {
  archive(m.subject, m.task, m.arguments, m.arithmetic.unit_roundoff, m.arithmetic.smallest_normal,
          m.arithmetic.largest, m.arithmetic.rounds_inputs);
}
void serialize(auto& archive, HostReply& m) {
  archive(m.fault, m.objection, m.outputs, m.errors, m.undecided);
}

bool MessageSocket::transfer(Direction direction, void* data, std::size_t size) {
  constexpr int tick_ms = 50;
  auto* next = static_cast<char*>(data);
  while (size > 0) {
    const ssize_t moved = direction == Direction::in
                              ? ::recv(socket_, next, size, MSG_DONTWAIT)
                              : ::send(socket_, next, size, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (moved > 0) {
      next += moved;
      size -= moved;
      continue;
    }
    if (moved == 0 || (errno != EAGAIN && errno != EINTR)) return false;
    pollfd ready{socket_, static_cast<short>(direction == Direction::in ? POLLIN : POLLOUT), 0};
    if (::poll(&ready, 1, tick_ms) <= 0 && !keep_waiting_()) return false;
  }
  return true;
}

template <class Message>
bool MessageSocket::send(const Message& message) {
  std::string frame = protocol::to_frame(message);
  return transfer(Direction::out, frame.data(), frame.size());
}

template <class Message>
std::optional<Message> MessageSocket::receive() {
  protocol::FrameHeader header;
  if (!transfer(Direction::in, &header, sizeof header)) return std::nullopt;
  // A subject may write to a descriptor that is not its own.
  if (header.version != protocol::FrameHeader::this_version) return std::nullopt;
  std::string payload(header.payload_bytes, '\0');
  if (!transfer(Direction::in, payload.data(), payload.size())) return std::nullopt;
  try {
    return protocol::from_payload<Message>(std::move(payload));
  } catch (const cereal::Exception&) {
    return std::nullopt;
  }
}

template bool MessageSocket::send(const WorkerConfig&);
template bool MessageSocket::send(const Handshake&);
template bool MessageSocket::send(const Request&);
template bool MessageSocket::send(const Reply&);
template bool MessageSocket::send(const HostRequest&);
template bool MessageSocket::send(const HostReply&);
template std::optional<WorkerConfig> MessageSocket::receive();
template std::optional<Handshake> MessageSocket::receive();
template std::optional<Request> MessageSocket::receive();
template std::optional<Reply> MessageSocket::receive();
template std::optional<HostRequest> MessageSocket::receive();
template std::optional<HostReply> MessageSocket::receive();

}  // namespace warpcheck
