// Runs a subject's reference or predicate on a call's arrays in host memory.
#pragma once

#include "worker/messages.hpp"

namespace warpcheck {

HostReply call_host_code(detail::Action& code, const HostRequest& request);

}  // namespace warpcheck
