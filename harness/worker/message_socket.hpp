// Messages over a socket.
#pragma once

#include <functional>
#include <optional>

#include "worker/messages.hpp"

namespace warpcheck {

class MessageSocket {
 public:
  /// While the other side is silent, `keep_waiting` is asked several times a second.
  explicit MessageSocket(
      int socket, std::function<bool()> keep_waiting = [] { return true; })
      : socket_(socket), keep_waiting_(std::move(keep_waiting)) {}

  /// False if the other side is gone, or the wait was given up.
  template <class Message>
  bool send(const Message& message);

  /// Empty in the same event, and for bytes that are no message.
  template <class Message>
  std::optional<Message> receive();

 private:
  enum class Direction { in, out };
  bool transfer(Direction direction, void* data, std::size_t size);

  int socket_;
  std::function<bool()> keep_waiting_;
};

}  // namespace warpcheck
