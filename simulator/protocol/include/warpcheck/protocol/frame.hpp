// A value as bytes, between two processes of one build.
#pragma once

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>
#include <cstdint>
#include <sstream>
#include <string>

namespace warpcheck::protocol {

struct FrameHeader {
  /// Change it with the form of any message.
  static constexpr std::uint64_t this_version = 0x0300'6b63'7072'6177;

  /// Tells a frame from stray bytes, and from one of another version.
  std::uint64_t version = this_version;
  std::uint64_t payload_bytes = 0;
};

/// A header, and its payload.
template <class Message>
std::string to_frame(const Message& message) {
  FrameHeader header;
  std::ostringstream frame(std::string(sizeof header, '\0'), std::ios::ate);
  cereal::BinaryOutputArchive{frame}(message);
  header.payload_bytes = frame.view().size() - sizeof header;
  frame.seekp(0).write(reinterpret_cast<const char*>(&header), sizeof header);
  return std::move(frame).str();
}

/// Throws cereal::Exception if the payload is too short.
template <class Message>
Message from_payload(std::string payload) {
  std::istringstream bytes(std::move(payload));
  Message message;
  cereal::BinaryInputArchive{bytes}(message);
  return message;
}

}  // namespace warpcheck::protocol
