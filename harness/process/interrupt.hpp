// Ctrl-C and its like, turned into an exception so that what was found is kept.
#pragma once

namespace warpcheck {

/// Not a std::exception, so that nothing takes it for an error.
struct Interrupted {};

/// From now on SIGINT, SIGTERM, SIGHUP and SIGPIPE are only noted.
void note_interrupts();

/// The signal that was noted, or 0.
int interrupt_signal();

inline void throw_if_interrupted() {
  if (interrupt_signal() != 0) throw Interrupted{};
}

/// Dies of the noted signal, if there is one, as the caller's shell expects.
void die_if_interrupted();

}  // namespace warpcheck
