// On a GPU: the calls that are checked on their way to the real runtime. All others go straight
// there.
#include <map>

#include "memory/address_space.hpp"
#include "report/findings.hpp"
#include "report/text.hpp"
#include "runtime/copy_labels.hpp"
#include "runtime/entry.hpp"
#include "runtime/task.hpp"

namespace warpcheck::sim {
namespace {

#define WARPCHECK_REAL(function) \
  reinterpret_cast<decltype(&(function))>(real_function(WARPCHECK_NAME(function)))

constexpr const char* driver_is_too_old =
    "the driver is older than the toolkit that wrote the PTX (cudaErrorUnsupportedPtxVersion); "
    "update it, or compile machine code for the card, as nvcc -arch=native does";

/// `before` sees the arguments, and `after` the status too. They run with the lock held, which the
/// real call never does.
template <CallName name, class Signature, auto before, auto after>
struct Forwarded;

template <CallName name, class... Arguments, auto before, auto after>
struct Forwarded<name, cudaError_t(Arguments...), before, after> {
  static Entry entry() {
    return {name.characters, reinterpret_cast<void*>(run<false>),
            reinterpret_cast<void*>(run<true>)};
  }

  template <bool per_thread_stream>
  static cudaError_t run(Arguments... arguments) {
    static void* const real = find_real(name.characters, per_thread_stream);
    return call(reinterpret_cast<cudaError_t (*)(Arguments...)>(real), arguments...);
  }

  [[gnu::noinline]] static cudaError_t call(cudaError_t (*real)(Arguments...),
                                            Arguments... arguments) {
    this_thread_state().call = name.characters;
    std::unique_lock lock(runtime_mutex());
    before(arguments...);
    lock.unlock();
    const cudaError_t status = real(arguments...);
    lock.lock();
    if (status == cudaErrorUnsupportedPtxVersion) cannot_run(driver_is_too_old);
    after(status, arguments...);
    return status;
  }

  static void* find_real(const std::string& plain, bool per_thread_stream) {
    if (!per_thread_stream) return real_function(plain.c_str());
    void* const stream_variant = real_function((plain + "_ptsz").c_str());
    return stream_variant != nullptr ? stream_variant : real_function((plain + "_ptds").c_str());
  }
};

#define WARPCHECK_BEFORE(function, ...) \
  Forwarded<WARPCHECK_NAME(function), decltype(function), __VA_ARGS__, no_effect>::entry()
#define WARPCHECK_AFTER(function, ...) \
  Forwarded<WARPCHECK_NAME(function), decltype(function), no_effect, __VA_ARGS__>::entry()

const char* call() { return this_thread_state().call; }

MemoryKind real_kind(Address address) {
  static const auto query = WARPCHECK_REAL(cudaPointerGetAttributes);
  cudaPointerAttributes attributes{};
  // When the runtime cannot say, the answer is the kind that suits every label.
  if (query(&attributes, pointer_to(address)) != cudaSuccess) return MemoryKind::managed;
  constexpr MemoryKind kinds[] = {MemoryKind::pageable, MemoryKind::pinned, MemoryKind::device,
                                  MemoryKind::managed};
  return kinds[attributes.type];
}

template <MemoryKind kind>
constexpr auto note_allocation =
    [](cudaError_t status, void** pointer, std::size_t bytes, auto...) {
      if (status != cudaSuccess || bytes == 0) return;
      address_space().adopt(kind, address_of(*pointer), bytes, call());
    };

constexpr auto note_pitched = [](cudaError_t status, void** pointer, std::size_t* pitch,
                                 std::size_t, std::size_t height) {
  if (status == cudaSuccess) note_allocation<MemoryKind::device>(status, pointer, *pitch * height);
};

constexpr auto note_registration = [](cudaError_t status, void* pointer, std::size_t bytes,
                                      unsigned) {
  note_allocation<MemoryKind::registered>(status, &pointer, bytes);
};

// The record goes before the real call, after which another thread may be given the same address.
template <MemoryKind kind, MemoryKind or_kind>
constexpr auto note_free = [](void* pointer, auto...) {
  const auto allocation = address_space().find(address_of(pointer));
  const bool is_known = allocation && !allocation->freed;
  if (pointer == nullptr || (!is_known && real_kind(address_of(pointer)) != MemoryKind::pageable))
    return;
  if (check_free(call(), address_of(pointer), kind, or_kind)) address_space().free(allocation);
};

/// The real runtime alone knows whether stream-ordered memory is live, as a graph may revive it.
void note_async_free(void* pointer, cudaStream_t /*stream*/) {
  const auto allocation = address_space().find(address_of(pointer));
  if (allocation && allocation->base == address_of(pointer)) address_space().free(allocation);
}

void check_rows(Pitched to, Pitched from, Extent extent, cudaMemcpyKind direction) {
  if (extent.empty()) return;
  check_copy(call(), direction, to.first, to.span(extent), from.first, from.span(extent),
             real_kind);
}

constexpr auto check_linear = [](void* to, const void* from, std::size_t bytes,
                                 cudaMemcpyKind direction, auto...) {
  check_rows({address_of(to)}, {address_of(from)}, {bytes}, direction);
};

constexpr auto check_2d = [](void* to, std::size_t to_pitch, const void* from,
                             std::size_t from_pitch, std::size_t width, std::size_t height,
                             cudaMemcpyKind direction, auto...) {
  check_rows({address_of(to), to_pitch}, {address_of(from), from_pitch}, {width, height},
             direction);
};

constexpr auto check_3d = [](const cudaMemcpy3DParms* given, auto...) {
  if (given == nullptr || given->srcArray != nullptr || given->dstArray != nullptr) return;
  const CopyTask copy = make_copy_task(given);
  check_rows(copy.to, copy.from, copy.extent, copy.direction);
};

/// The address of the bytes of a variable. Reports them if they are not all within it.
std::optional<Address> check_symbol(const void* symbol, std::size_t bytes, std::size_t offset) {
  void* first = nullptr;
  std::size_t size = 0;
  if (WARPCHECK_REAL(cudaGetSymbolAddress)(&first, symbol) != cudaSuccess ||
      WARPCHECK_REAL(cudaGetSymbolSize)(&size, symbol) != cudaSuccess) {
    return std::nullopt;
  }
  if (offset <= size && bytes <= size - offset) return address_of(first) + offset;
  if (is_new(Kind::out_of_bounds, {hash_of(call()), address_of(symbol)})) {
    send_finding({.kind = Kind::out_of_bounds,
                  .what = text(call(), " of ", count_of(bytes, "byte"), " at offset ", offset,
                               " runs past the end of a variable of ", count_of(size, "byte"))});
  }
  return std::nullopt;
}

constexpr auto check_to_symbol = [](const void* symbol, const void* from, std::size_t bytes,
                                    std::size_t offset, cudaMemcpyKind direction, auto...) {
  const auto to = check_symbol(symbol, bytes, offset);
  if (to) check_rows({*to}, {address_of(from)}, {bytes}, direction);
};

constexpr auto check_from_symbol = [](void* to, const void* symbol, std::size_t bytes,
                                      std::size_t offset, cudaMemcpyKind direction, auto...) {
  const auto from = check_symbol(symbol, bytes, offset);
  if (from) check_rows({address_of(to)}, {*from}, {bytes}, direction);
};

constexpr auto check_fill_2d = [](void* to, std::size_t pitch, int, std::size_t width,
                                  std::size_t height, auto...) {
  if (width == 0 || height == 0) return;
  const std::uint64_t bytes = Pitched{0, pitch}.span({width, height});
  check_transfer(call(), "", {"devPtr", address_of(to), bytes, Label::device}, real_kind);
};

constexpr auto check_fill = [](void* to, int value, std::size_t bytes, auto...) {
  check_fill_2d(to, bytes, value, bytes, 1);
};

using ConfigurationPop = cudaError_t(dim3*, dim3*, std::size_t*, void*);
using HandleLaunch = cudaError_t(const void*, dim3, dim3, void**, std::size_t, cudaStream_t);
using HandleQuery = cudaError_t(const void**, const void*);

/// Set when `<<<>>>` is about to launch, since it drops the status.
thread_local bool drops_status = false;

std::map<const void*, const void*>& functions_by_handle() {
  static auto* const functions = new std::map<const void*, const void*>;
  return *functions;
}

constexpr auto note_configuration = [](auto...) { drops_status = true; };

constexpr auto note_handle = [](cudaError_t status, const void** handle, const void* function) {
  if (status == cudaSuccess) functions_by_handle()[*handle] = function;
};

constexpr auto note_launch = [](cudaError_t status, const void* function, auto...) {
  if (!std::exchange(drops_status, false) || status == cudaSuccess) return;
  if (functions_by_handle().contains(function)) function = functions_by_handle()[function];
  using NameQuery = cudaError_t (*)(const char**, const void*);
  const char* name = "of unknown name";
  if (const auto query = reinterpret_cast<NameQuery>(real_function("cudaFuncGetName"))) {
    query(&name, function);
  }
  note_failed_launch(status, demangle(name), "");
};

void note_reset() { address_space().free_all(); }

}  // namespace

Entries forwarding_entries() {
  using enum MemoryKind;
  return {
      WARPCHECK_AFTER(cudaMalloc, note_allocation<device>),
      WARPCHECK_AFTER(cudaMallocAsync, note_allocation<device>),
      WARPCHECK_AFTER(cudaMallocFromPoolAsync, note_allocation<device>),
      WARPCHECK_AFTER(cudaMallocManaged, note_allocation<managed>),
      WARPCHECK_AFTER(cudaMallocHost, note_allocation<pinned>),
      WARPCHECK_AFTER(cudaHostAlloc, note_allocation<pinned>),
      WARPCHECK_AFTER(cudaMallocPitch, note_pitched),
      WARPCHECK_AFTER(cudaHostRegister, note_registration),
      WARPCHECK_BEFORE(cudaFree, note_free<device, managed>),
      WARPCHECK_BEFORE(cudaFreeHost, note_free<pinned, pinned>),
      WARPCHECK_BEFORE(cudaHostUnregister, note_free<registered, registered>),
      WARPCHECK_BEFORE(cudaFreeAsync, note_async_free),
      WARPCHECK_BEFORE(cudaDeviceReset, note_reset),
      WARPCHECK_BEFORE(cudaMemcpy, check_linear),
      WARPCHECK_BEFORE(cudaMemcpyAsync, check_linear),
      WARPCHECK_BEFORE(cudaMemcpy2D, check_2d),
      WARPCHECK_BEFORE(cudaMemcpy2DAsync, check_2d),
      WARPCHECK_BEFORE(cudaMemcpy3D, check_3d),
      WARPCHECK_BEFORE(cudaMemcpy3DAsync, check_3d),
      WARPCHECK_BEFORE(cudaMemcpyToSymbol, check_to_symbol),
      WARPCHECK_BEFORE(cudaMemcpyToSymbolAsync, check_to_symbol),
      WARPCHECK_BEFORE(cudaMemcpyFromSymbol, check_from_symbol),
      WARPCHECK_BEFORE(cudaMemcpyFromSymbolAsync, check_from_symbol),
      WARPCHECK_BEFORE(cudaMemset, check_fill),
      WARPCHECK_BEFORE(cudaMemsetAsync, check_fill),
      WARPCHECK_BEFORE(cudaMemset2D, check_fill_2d),
      WARPCHECK_BEFORE(cudaMemset2DAsync, check_fill_2d),
      WARPCHECK_BEFORE(cudaGetLastError, note_error_check),
      WARPCHECK_BEFORE(cudaPeekAtLastError, note_error_check),
      WARPCHECK_AFTER(cudaLaunchKernel, note_launch),
      Forwarded<"__cudaLaunchKernel", HandleLaunch, no_effect, note_launch>::entry(),
      Forwarded<"__cudaGetKernel", HandleQuery, no_effect, note_handle>::entry(),
      Forwarded<"__cudaPopCallConfiguration", ConfigurationPop, note_configuration,
                no_effect>::entry(),
  };
}

}  // namespace warpcheck::sim
