// One array of a call, in memory between two guards.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include <warpcheck/protocol/control.hpp>
#include <warpcheck/protocol/finding.hpp>
#include <warpcheck/report.hpp>

#include "model/arguments.hpp"
#include "worker/allocation.hpp"

namespace warpcheck {

/// The guards hold poison, so on a real GPU a stray read gives NaN and a stray write is seen. The
/// simulator is told the exact range, and reports either as it happens.
class Buffer {
 public:
  Buffer(const Array& array, const Place& place, const protocol::Control& simulator);
  ~Buffer();

  bool fits(const Array& array, const Place& place) const;
  void* data() const { return place_.null ? nullptr : allocation_.data() + front_; }
  const std::string& name() const { return name_; }

  /// A finding, if the address is in the untouchable page behind the array.
  std::optional<protocol::Finding> overrun_at(const void* address) const;

  /// From now on, findings say that it is not the present call's.
  void retire();

  void load(const Array& array);
  /// Leaves zeros in device memory, and keeps the elements for `deliver` to write in stream order.
  void load_late(const Array& array);
  void deliver(cudaStream_t stream);

  /// The array's own elements, as the next work in `stream` sees them.
  Bytes fetch(cudaStream_t stream) const;
  /// Looks at the guards and the filler. The device must be idle.
  void inspect(const Array& array, std::vector<Finding>& findings) const;

 private:
  void show_guards(bool shown) const;
  void inspect_filler(const Array& array, std::vector<Finding>& findings) const;

  const protocol::Control& simulator_;
  std::string name_;
  bool retired_ = false;
  Place place_;
  /// The bytes of each part, in order. The rest of the allocation is the back guard.
  std::size_t front_;
  std::size_t filler_;
  std::size_t own_;
  std::size_t element_;
  Allocation allocation_;
  std::unique_ptr<Allocation> late_;
};

}  // namespace warpcheck
