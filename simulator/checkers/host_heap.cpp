#include "checkers/host_heap.hpp"

#include <malloc.h>
#include <pthread.h>

#include <cstdlib>
#include <map>
#include <mutex>

#include "checkers/next_definition.hpp"
#include "checkers/own_work.hpp"

namespace warpcheck::sim {
namespace {

constinit std::mutex mutex;
/// Sizes by address. Null while nothing is recorded.
constinit std::map<Address, std::uint64_t>* blocks = nullptr;

// Another allocator may take a block back through an `operator delete` of its own, unseen.
[[gnu::constructor]] void start_recording() {
  void* const libc = dlopen("libc.so.6", RTLD_LAZY | RTLD_NOLOAD);
  if (libc == nullptr || dlsym(libc, "malloc") != dlsym(RTLD_NEXT, "malloc")) return;
  const auto unlock = [] { mutex.unlock(); };
  pthread_atfork([] { mutex.lock(); }, unlock, unlock);
  blocks = new std::map<Address, std::uint64_t>;
}

void* record(void* block, std::size_t bytes) noexcept {
  if (blocks == nullptr || block == nullptr || OwnWork::is_going_on()) return block;
  const OwnWork own_work;
  const std::lock_guard lock(mutex);
  // The simulator may have freed the blocks that lay here.
  blocks->erase(blocks->lower_bound(address_of(block)),
                blocks->upper_bound(address_of(block) + bytes));
  blocks->emplace(address_of(block), bytes);
  return block;
}

void forget(void* block) noexcept {
  if (blocks == nullptr || block == nullptr || OwnWork::is_going_on()) return;
  const OwnWork own_work;
  const std::lock_guard lock(mutex);
  blocks->erase(address_of(block));
}

}  // namespace

std::optional<Allocation> find_heap_block(Address address) {
  if (blocks == nullptr) return std::nullopt;
  const OwnWork own_work;
  const std::lock_guard lock(mutex);
  const auto after = blocks->upper_bound(address);
  if (after == blocks->begin()) return std::nullopt;
  Allocation block;
  std::tie(block.base, block.size) = *std::prev(after);
  if (!block.contains(address)) return std::nullopt;
  block.end = block.size;
  block.kind = MemoryKind::pageable;
  block.origin = Origin::host_heap;
  return block;
}

}  // namespace warpcheck::sim

using warpcheck::sim::forget;
using warpcheck::sim::record;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved.
#pragma GCC visibility push(default)
extern "C" {

void* malloc(std::size_t bytes) noexcept { return record(WARPCHECK_NEXT(malloc)(bytes), bytes); }

void* calloc(std::size_t count, std::size_t bytes) noexcept {
  return record(WARPCHECK_NEXT(calloc)(count, bytes), count * bytes);
}

void* realloc(void* block, std::size_t bytes) noexcept {
  forget(block);
  return record(WARPCHECK_NEXT(realloc)(block, bytes), bytes);
}

void* aligned_alloc(std::size_t alignment, std::size_t bytes) noexcept {
  return record(WARPCHECK_NEXT(aligned_alloc)(alignment, bytes), bytes);
}

int posix_memalign(void** block, std::size_t alignment, std::size_t bytes) noexcept {
  const int error = WARPCHECK_NEXT(posix_memalign)(block, alignment, bytes);
  if (error == 0) record(*block, bytes);
  return error;
}

void free(void* block) noexcept {
  forget(block);
  WARPCHECK_NEXT(free)(block);
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
