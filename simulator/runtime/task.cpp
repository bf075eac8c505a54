#include "runtime/task.hpp"

#include <cstring>

#include "checkers/transfers.hpp"
#include "memory/address_space.hpp"
#include "report/findings.hpp"
#include "report/text.hpp"

namespace warpcheck::sim {
namespace {

/// One end of a transfer, at the time it is made.
class Bytes {
 public:
  Bytes(const Task& task, std::string_view argument, const Pitched& place, const Extent& extent)
      : place_(place), allocation_(address_space().find(place.first)) {
    usable = allocation_ ? !allocation_->freed : !address_space().is_device_address(place.first);
    // It was checked when the call was made, but may have been freed since.
    if (!usable)
      check_transfer(task.call, "", {argument, place.first, place.span(extent), Label::none});
    if (allocation_) footprint_.emplace(allocation_);
  }

  void move_to(std::uint64_t row, std::uint64_t slice) {
    at_ = place_.first + row * place_.row_pitch + slice * place_.slice_pitch;
  }
  std::uint8_t* data() const {
    return allocation_ ? allocation_->data + offset() : static_cast<std::uint8_t*>(pointer_to(at_));
  }
  /// Null if the bytes are all defined.
  const std::uint8_t* read(std::uint64_t bytes) {
    if (!allocation_) return nullptr;
    footprint_->add_read(offset(), bytes);
    const std::uint8_t* const defined = allocation_->defined_bits();
    return defined != nullptr ? defined + offset() : nullptr;
  }
  void write(std::uint64_t bytes, const std::uint8_t* defined) {
    if (!allocation_) return;
    footprint_->written.add(offset(), bytes);
    const bool all_defined =
        defined == nullptr ||
        (*defined == 0xff && std::memcmp(defined, defined + 1, bytes - 1) == 0);
    all_defined ? allocation_->mark_defined(offset(), bytes)
                : allocation_->copy_definedness(offset(), bytes, defined);
  }
  /// The undefined values that wait in the source go along, or else come to matter here.
  void take_undefined_stores(const Bytes& from, std::uint64_t bytes, std::string_view call) {
    if (!from.allocation_ || from.allocation_->defined_bits() == nullptr) return;
    std::vector<std::pair<std::uint64_t, UndefinedStores::Store>> taken;
    from.allocation_->undefined_stores.for_each_in(
        from.offset(), bytes, [&](std::uint64_t at, const UndefinedStores::Store& store) {
          const std::uint8_t* const defined = from.allocation_->defined_bits() + at;
          if (at >= from.offset() && *defined != 0xff)
            taken.emplace_back(at - from.offset(), store);
        });
    for (const auto& [at, store] : taken) {
      if (allocation_ && allocation_->is_scratch()) {
        allocation_->undefined_stores.add(offset() + at, store);
      } else if (is_new(Kind::uninitialized, {address_of(store.finding.get())})) {
        Finding finding = *store.finding;
        finding.what += text("\n  later ", call, " copies it to ",
                             allocation_ ? allocation_->describe() : "the host");
        send_finding(finding);
      }
    }
  }
  void add_footprint(std::vector<Footprint>& footprints) {
    if (footprint_) footprints.push_back(std::move(*footprint_));
  }

  bool usable;

 private:
  std::uint64_t offset() const { return at_ - allocation_->base; }

  Pitched place_;
  Address at_ = 0;
  AddressSpace::Handle allocation_;
  std::optional<Footprint> footprint_;
};

template <class Visit>
void for_each_row(const Extent& extent, Visit visit) {
  for (std::uint64_t slice = 0; slice < extent.depth; ++slice) {
    for (std::uint64_t row = 0; row < extent.height; ++row) visit(row, slice);
  }
}

void perform_copy(const Task& task, const CopyTask& copy, std::vector<Footprint>& footprints) {
  Bytes to(task, "dst", copy.to, copy.extent);
  Bytes from(task, "src", copy.from, copy.extent);
  if (!to.usable || !from.usable) return;
  for_each_row(copy.extent, [&](std::uint64_t row, std::uint64_t slice) {
    to.move_to(row, slice);
    from.move_to(row, slice);
    std::memmove(to.data(), from.data(), copy.extent.width);
    to.write(copy.extent.width, from.read(copy.extent.width));
    to.take_undefined_stores(from, copy.extent.width, task.call);
  });
  to.add_footprint(footprints);
  from.add_footprint(footprints);
}

void perform_fill(const Task& task, const FillTask& fill, std::vector<Footprint>& footprints) {
  Bytes to(task, "devPtr", fill.to, fill.extent);
  if (!to.usable) return;
  for_each_row(fill.extent, [&](std::uint64_t row, std::uint64_t slice) {
    to.move_to(row, slice);
    if (fill.element_bytes == 1)
      std::memset(to.data(), static_cast<int>(fill.value), fill.extent.width);
    for (std::uint64_t i = 0; fill.element_bytes > 1 && i < fill.extent.width;
         i += fill.element_bytes) {
      std::memcpy(to.data() + i, &fill.value, fill.element_bytes);
    }
    to.write(fill.extent.width, nullptr);
  });
  to.add_footprint(footprints);
}

}  // namespace

std::vector<Footprint> perform(const Task& task) {
  std::vector<Footprint> footprints;
  // To the work around it, allocating or freeing in stream order is like a write of the whole.
  const auto touch_whole = [&](const AddressSpace::Handle& allocation) {
    footprints.emplace_back(allocation).written.add(0, allocation->size);
  };
  if (const auto* const copy = std::get_if<CopyTask>(&task.what)) {
    if (!copy->extent.empty()) perform_copy(task, *copy, footprints);
  } else if (const auto* const fill = std::get_if<FillTask>(&task.what)) {
    if (!fill->extent.empty()) perform_fill(task, *fill, footprints);
  } else if (const auto* const allocate = std::get_if<AllocateTask>(&task.what)) {
    if (!address_space().revive(allocate->allocation)) throw std::bad_alloc();
    touch_whole(allocate->allocation);
  } else if (const auto* const free = std::get_if<FreeTask>(&task.what)) {
    if (free->allocation->freed) {
      check_free(task.call, free->allocation->base, MemoryKind::device, MemoryKind::device);
    }
    address_space().free(free->allocation);
    touch_whole(free->allocation);
  }
  return footprints;
}

}  // namespace warpcheck::sim
