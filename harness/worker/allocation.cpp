#include "worker/allocation.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace warpcheck {
namespace {

std::size_t page_size() { return static_cast<std::size_t>(::sysconf(_SC_PAGESIZE)); }

}  // namespace

std::string describe(cudaError_t error) {
  return fmt::format("{} ({})", cudaGetErrorName(error), cudaGetErrorString(error));
}

void require(cudaError_t error, const char* call) {
  if (error != cudaSuccess) throw std::runtime_error(fmt::format("{}: {}", call, describe(error)));
}

Allocation::Allocation(Memory kind, std::size_t bytes) : kind_(kind), size_(bytes) {
  auto** const result = reinterpret_cast<void**>(&data_);
  switch (kind) {
    case Memory::device:
      require(cudaMalloc(result, bytes), "cudaMalloc");
      break;
    case Memory::managed:
      require(cudaMallocManaged(result, bytes), "cudaMallocManaged");
      break;
    case Memory::pinned:
      require(cudaMallocHost(result, bytes), "cudaMallocHost");
      break;
    case Memory::pageable:
      map_pages();
      break;
    case Memory::registered:
      map_pages();
      require(cudaHostRegister(data_, bytes, cudaHostRegisterDefault), "cudaHostRegister");
      break;
  }
}

// A failure here stays in cudaGetLastError, where the end of the case finds it.
Allocation::~Allocation() {
  if (kind_ == Memory::device || kind_ == Memory::managed) cudaFree(data_);
  if (kind_ == Memory::pinned) cudaFreeHost(data_);
  if (kind_ == Memory::registered) cudaHostUnregister(data_);
  if (mapping_ != nullptr) ::munmap(mapping_, mapped_);
}

void Allocation::map_pages() {
  const std::size_t page = page_size();
  const std::size_t usable = (size_ + page - 1) / page * page;
  mapped_ = usable + page;
  void* const mapping =
      ::mmap(nullptr, mapped_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "mmap");
  mapping_ = static_cast<std::uint8_t*>(mapping);
  if (::mprotect(mapping_ + usable, page, PROT_NONE) != 0) {
    throw std::system_error(errno, std::generic_category(), "mprotect");
  }
  data_ = mapping_ + (usable - size_) / alignment(kind_) * alignment(kind_);
}

bool Allocation::in_forbidden_page(const void* address) const {
  return mapping_ != nullptr && address >= mapping_ + mapped_ - page_size() &&
         address < mapping_ + mapped_;
}

void Allocation::write(std::size_t at, const std::uint8_t* from, std::size_t bytes) const {
  if (kind_ != Memory::device) {
    std::copy_n(from, bytes, data_ + at);
    return;
  }
  require(cudaMemcpy(data_ + at, from, bytes, cudaMemcpyHostToDevice), "cudaMemcpy");
  // From pageable memory, cudaMemcpy may return before the bytes have arrived.
  require(cudaStreamSynchronize(nullptr), "cudaStreamSynchronize");
}

void Allocation::read(std::size_t at, std::uint8_t* to, std::size_t bytes,
                      cudaStream_t stream) const {
  require(cudaMemcpyAsync(to, data_ + at, bytes, cudaMemcpyDefault, stream), "cudaMemcpyAsync");
  require(cudaStreamSynchronize(stream), "cudaStreamSynchronize");
}

}  // namespace warpcheck
