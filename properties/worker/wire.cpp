#include "worker/wire.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <cerrno>
#include <cstring>
#include <span>
#include <stdexcept>
#include <utility>

namespace warpcheck {
namespace {

template <class T>
concept Plain = std::is_trivially_copyable_v<T>;

template <class T>
concept PlainArray = std::ranges::contiguous_range<T> && Plain<typename T::value_type>;

template <class T>
concept Map = requires { typename T::mapped_type; };

template <class T>
concept Optional = requires(T t) { t.has_value(); };

struct Encoder {
  Bytes bytes;

  void raw(const void* data, std::size_t size) {
    const auto* first = static_cast<const std::byte*>(data);
    bytes.insert(bytes.end(), first, first + size);
  }

  template <class T>
  void put(const T& value) {
    if constexpr (Plain<T>) {
      raw(&value, sizeof value);
    } else if constexpr (PlainArray<T>) {
      put(value.size());
      raw(value.data(), value.size() * sizeof(typename T::value_type));
    } else if constexpr (Map<T>) {
      put(value.size());
      for (const auto& [key, mapped] : value) put(key), put(mapped);
    } else if constexpr (std::ranges::range<T>) {
      put(value.size());
      for (const auto& item : value) put(item);
    } else if constexpr (Optional<T>) {
      put(value.has_value());
      if (value) put(*value);
    } else {
      std::apply([&](const auto&... member) { (put(member), ...); },
                 members(const_cast<T&>(value)));
    }
  }
};

struct Decoder {
  std::span<const std::byte> rest;

  const std::byte* raw(std::size_t size) {
    if (size > rest.size()) throw std::length_error("short message");
    return std::exchange(rest, rest.subspan(size)).data();
  }

  template <class T>
  T get() {
    T value{};
    if constexpr (Plain<T>) {
      std::memcpy(&value, raw(sizeof value), sizeof value);
    } else if constexpr (PlainArray<T>) {
      const auto count = get<std::size_t>();
      const std::size_t size = count * sizeof(typename T::value_type);
      const std::byte* first = raw(size);
      value.resize(count);
      std::copy_n(first, size, reinterpret_cast<std::byte*>(value.data()));
    } else if constexpr (Map<T>) {
      for (auto count = get<std::size_t>(); count > 0; --count) {
        const auto key = get<typename T::key_type>();
        value[key] = get<typename T::mapped_type>();
      }
    } else if constexpr (std::ranges::range<T>) {
      for (auto count = get<std::size_t>(); count > 0; --count) {
        value.insert(value.end(), get<typename T::value_type>());
      }
    } else if constexpr (Optional<T>) {
      if (get<bool>()) value = get<typename T::value_type>();
    } else {
      std::apply([&]<class... M>(M&... member) { ((member = get<M>()), ...); }, members(value));
    }
    return value;
  }
};

/// Guards against a subject that writes to a descriptor which is not its own.
struct Header {
  static constexpr std::uint64_t expected_mark = 0x6b63656863707277;
  std::uint64_t mark = expected_mark;
  std::size_t size = 0;
};

}  // namespace

bool Wire::transfer(Direction direction, void* data, std::size_t size) {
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
bool Wire::send(const Message& message) {
  Encoder encoder;
  encoder.put(Header{});
  encoder.put(message);
  const Header header{.size = encoder.bytes.size() - sizeof(Header)};
  std::memcpy(encoder.bytes.data(), &header, sizeof header);
  return transfer(Direction::out, encoder.bytes.data(), encoder.bytes.size());
}

template <class Message>
std::optional<Message> Wire::receive() {
  Header header;
  if (!transfer(Direction::in, &header, sizeof header)) return std::nullopt;
  if (header.mark != Header::expected_mark) return std::nullopt;
  Bytes bytes(header.size);
  if (!transfer(Direction::in, bytes.data(), bytes.size())) return std::nullopt;
  try {
    return Decoder{bytes}.get<Message>();
  } catch (const std::length_error&) {
    return std::nullopt;
  }
}

template bool Wire::send(const Orders&);
template bool Wire::send(const Greeting&);
template bool Wire::send(const Request&);
template bool Wire::send(const Reply&);
template std::optional<Orders> Wire::receive();
template std::optional<Greeting> Wire::receive();
template std::optional<Request> Wire::receive();
template std::optional<Reply> Wire::receive();

}  // namespace warpcheck
