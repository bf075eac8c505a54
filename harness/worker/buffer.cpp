#include "worker/buffer.hpp"

#include <fmt/core.h>

#include <utility>

namespace warpcheck {
namespace {

constexpr std::size_t guard_bytes = 1024;

/// Pageable memory needs no back guard beyond its alignment, as a forbidden page follows. It keeps
/// one while it is empty, since its address must be that of something.
std::size_t with_back_guard(std::size_t bytes, bool empty, Memory kind) {
  const std::size_t alignment = Allocation::alignment(kind);
  const std::size_t guard = kind == Memory::pageable && !empty ? 0 : guard_bytes;
  return (bytes + guard + alignment - 1) / alignment * alignment;
}

template <class Index>
void add_to_each(std::uint8_t* first, std::size_t bytes, int64_t added) {
  auto* const indices = reinterpret_cast<Index*>(first);
  for (std::size_t i = 0; i < bytes / sizeof(Index); ++i) indices[i] += static_cast<Index>(added);
}

/// Calls `visit(offset, bytes)` on the filler, a few megabytes at a time.
template <class Visit>
void for_each_piece(const Array& array, Visit visit) {
  const Filler& filler = array.filler;
  if (filler.bytes() == 0) return;
  const std::size_t tile = filler.tile.size();
  const auto tiles = static_cast<int64_t>((std::size_t{1} << 23) / tile + 1);
  const auto add =
      size_of(array.type) == 4 ? add_to_each<std::uint32_t> : add_to_each<std::uint64_t>;

  Bytes piece(tiles * tile);
  for (int64_t t = 0; t < tiles; ++t) {
    std::ranges::copy(filler.tile, &piece[t * tile]);
    add(&piece[t * tile], tile, t * filler.increment);
  }
  for (int64_t done = 0; done < filler.repeats; done += tiles) {
    piece.resize(std::min(tiles, filler.repeats - done) * tile);
    visit(done * tile, piece);
    if (filler.increment != 0) add(piece.data(), piece.size(), tiles * filler.increment);
  }
}

}  // namespace

Buffer::Buffer(const Array& array, const Place& place, const protocol::Control& simulator)
    : simulator_(simulator),
      name_(array.name),
      place_(place),
      front_(guard_bytes + place.offset * size_of(array.type)),
      filler_(array.filler.bytes()),
      own_(array.bytes.size()),
      element_(size_of(array.type)),
      allocation_(place.kind, with_back_guard(front_ + filler_ + own_, own_ == 0, place.kind)) {
  const std::size_t end = front_ + filler_ + own_;
  const std::size_t back = allocation_.size() - end;
  const Bytes guard = poison(array.type, static_cast<int64_t>(std::max(front_, back) / element_));
  allocation_.write(0, guard.data(), front_);
  allocation_.write(end, guard.data(), back);
  show_guards(false);
}

// Memory that CUDA frees keeps a name, for a subject that still uses it. Other memory may be
// anybody's at once.
Buffer::~Buffer() {
  if (place_.kind == Memory::pageable || place_.kind == Memory::registered) {
    show_guards(true);
  } else {
    retire();
  }
}

void Buffer::retire() {
  if (!std::exchange(retired_, true)) name_ = "an earlier call's " + name_;
  show_guards(false);
}

void Buffer::show_guards(bool shown) const {
  simulator_.name_memory(allocation_.data() + front_, filler_ + own_,
                         shown ? nullptr : name_.c_str());
}

bool Buffer::fits(const Array& array, const Place& place) const {
  return array.name == name_ && place == place_ && array.bytes.size() == own_ &&
         array.filler.bytes() == filler_;
}

std::optional<protocol::Finding> Buffer::overrun_at(const void* address) const {
  if (!allocation_.in_forbidden_page(address)) return std::nullopt;
  const int64_t offset = static_cast<const std::uint8_t*>(address) - (allocation_.data() + front_);
  return protocol::Finding{
      protocol::Kind::out_of_bounds,
      fmt::format("host code touched {}[{}], past the end", name_, offset / element_),
      protocol::MemoryPlace{name_, offset}};
}

void Buffer::load(const Array& array) {
  late_.reset();
  for_each_piece(array, [&](std::size_t at, const Bytes& piece) {
    allocation_.write(front_ + at, piece.data(), piece.size());
  });
  allocation_.write(front_ + filler_, array.bytes.data(), own_);
}

void Buffer::load_late(const Array& array) {
  load(array);
  if (place_.kind != Memory::device || own_ == 0) return;
  late_ = std::make_unique<Allocation>(Memory::device, own_);
  late_->write(0, array.bytes.data(), own_);
  allocation_.write(front_ + filler_, Bytes(own_).data(), own_);
}

void Buffer::deliver(cudaStream_t stream) {
  if (!late_) return;
  require(cudaMemcpyAsync(allocation_.data() + front_ + filler_, late_->data(), own_,
                          cudaMemcpyDeviceToDevice, stream),
          "cudaMemcpyAsync");
}

Bytes Buffer::fetch(cudaStream_t stream) const {
  Bytes bytes(own_);
  allocation_.read(front_ + filler_, bytes.data(), own_, stream);
  return bytes;
}

void Buffer::inspect(const Array& array, std::vector<Finding>& findings) const {
  const auto inspect_guard = [&](std::size_t at, std::size_t bytes) {
    Bytes guard(bytes);
    allocation_.read(at, guard.data(), bytes, nullptr);
    if (guard == poison(array.type, static_cast<int64_t>(bytes / element_))) return;
    int64_t i = 0;
    while (is_poison(array.type, guard, i)) ++i;
    const auto index = i + static_cast<int64_t>(at / element_ - front_ / element_);
    findings.push_back({.kind = Kind::out_of_bounds,
                        .message = fmt::format("{}[{}] was written, but {} has {} elements", name_,
                                               index, name_, (filler_ + own_) / element_),
                        .array = name_,
                        .index = index});
  };
  const std::size_t end = front_ + filler_ + own_;
  show_guards(true);
  inspect_guard(0, front_);
  inspect_guard(end, allocation_.size() - end);
  show_guards(false);
  if (array.role != Role::input) inspect_filler(array, findings);
}

void Buffer::inspect_filler(const Array& array, std::vector<Finding>& findings) const {
  std::optional<std::size_t> wrong;
  for_each_piece(array, [&](std::size_t at, const Bytes& piece) {
    if (wrong) return;
    Bytes found(piece.size());
    allocation_.read(front_ + at, found.data(), found.size(), nullptr);
    if (found == Bytes(found.size())) return;
    for (std::size_t i = 0; i < found.size() / element_ && !wrong; ++i) {
      if (!(element(array.type, found, static_cast<int64_t>(i)) == 0)) wrong = at / element_ + i;
    }
  });
  if (!wrong) return;
  findings.push_back({.kind = Kind::wrong_value,
                      .message = fmt::format("{}[{}], in the filler, is not 0", name_, *wrong),
                      .array = name_,
                      .index = *wrong});
}

}  // namespace warpcheck
