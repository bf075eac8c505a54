#pragma once

namespace warpcheck {

/// Makes this process a worker, which takes its config on the socket.
[[noreturn]] void work(int socket);

}  // namespace warpcheck
