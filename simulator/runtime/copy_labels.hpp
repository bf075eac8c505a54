#pragma once

#include <cuda_runtime_api.h>

#include "checkers/transfers.hpp"

namespace warpcheck::sim {

/// Checks both ends of a copy against its direction. False if the real runtime would refuse it.
inline bool check_copy(std::string_view call, cudaMemcpyKind direction, Address to,
                       std::uint64_t to_bytes, Address from, std::uint64_t from_bytes,
                       KindQuery query = nullptr) {
  struct Labels {
    std::string_view name;
    Label from;
    Label to;
  };
  constexpr Labels directions[] = {{"cudaMemcpyHostToHost", Label::host, Label::host},
                                   {"cudaMemcpyHostToDevice", Label::host, Label::device},
                                   {"cudaMemcpyDeviceToHost", Label::device, Label::host},
                                   {"cudaMemcpyDeviceToDevice", Label::device, Label::device},
                                   {"cudaMemcpyDefault", Label::none, Label::none}};
  if (static_cast<unsigned>(direction) >= std::size(directions)) return false;
  const Labels& labels = directions[direction];
  const bool source =
      check_transfer(call, labels.name, {"src", from, from_bytes, labels.from}, query);
  return check_transfer(call, labels.name, {"dst", to, to_bytes, labels.to}, query) && source;
}

}  // namespace warpcheck::sim
