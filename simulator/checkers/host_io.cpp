// A system call that meets a closed page fails, where other code gets a signal. So the functions
// that read and write files announce their buffers first.
#undef _FORTIFY_SOURCE
#include <sys/socket.h>
#include <unistd.h>

#include <cstdio>

#include "checkers/host_faults.hpp"
#include "checkers/next_definition.hpp"

using warpcheck::sim::announce_read;
using warpcheck::sim::announce_write;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved.
#pragma GCC visibility push(default)
extern "C" {

ssize_t read(int file, void* to, std::size_t bytes) {
  return WARPCHECK_NEXT(read)(file, announce_write(to, bytes), bytes);
}

ssize_t write(int file, const void* from, std::size_t bytes) {
  return WARPCHECK_NEXT(write)(file, announce_read(from, bytes), bytes);
}

ssize_t pread(int file, void* to, std::size_t bytes, off_t offset) {
  return WARPCHECK_NEXT(pread)(file, announce_write(to, bytes), bytes, offset);
}

ssize_t pwrite(int file, const void* from, std::size_t bytes, off_t offset) {
  return WARPCHECK_NEXT(pwrite)(file, announce_read(from, bytes), bytes, offset);
}

[[gnu::alias("pread")]] ssize_t pread64(int file, void* to, std::size_t bytes, off_t offset);
[[gnu::alias("pwrite")]] ssize_t pwrite64(int file, const void* from, std::size_t bytes,
                                          off_t offset);

ssize_t recv(int socket, void* to, std::size_t bytes, int flags) {
  return WARPCHECK_NEXT(recv)(socket, announce_write(to, bytes), bytes, flags);
}

ssize_t send(int socket, const void* from, std::size_t bytes, int flags) {
  return WARPCHECK_NEXT(send)(socket, announce_read(from, bytes), bytes, flags);
}

std::size_t fread(void* to, std::size_t bytes, std::size_t count, FILE* file) {
  return WARPCHECK_NEXT(fread)(announce_write(to, bytes * count), bytes, count, file);
}

std::size_t fwrite(const void* from, std::size_t bytes, std::size_t count, FILE* file) {
  return WARPCHECK_NEXT(fwrite)(announce_read(from, bytes * count), bytes, count, file);
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
