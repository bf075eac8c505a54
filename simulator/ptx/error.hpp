#pragma once

#include <stdexcept>

namespace warpcheck::ptx {

/// Input that the readers or the decoder cannot take. The message names the cause.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace warpcheck::ptx
