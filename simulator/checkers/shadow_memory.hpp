// The race detector's shadow of one allocation or shared array, for one launch.
#pragma once

#include <memory>
#include <vector>

#include "checkers/access_list.hpp"
#include "checkers/block_order.hpp"
#include "checkers/byte_set.hpp"
#include "memory/zeroed_array.hpp"

namespace warpcheck::sim {

/// For each cell of memory and each sort of access (read or write, plain or atomic), keeps the
/// latest access and the earlier one that is least likely to be ordered with what comes next. A
/// cell is as large as the smallest access so far.
class ShadowMemory {
 public:
  /// The blocks that take turns in one shared array need no order among them.
  ShadowMemory(std::uint64_t size, bool is_shared)
      : size_(size), is_shared_(is_shared), lists_(size <= UINT32_MAX), written_(size) {}
  ShadowMemory(const ShadowMemory&) = delete;
  ShadowMemory& operator=(const ShadowMemory&) = delete;
  ~ShadowMemory() { clear(); }

  /// These two list the access if there have been only reads so far, or only writes of other bytes.
  /// In shared memory a barrier hides all that came before it, so that holds between any two.
  bool list_read(const PlainAccess& read, const BlockOrder& order) {
    if (is_shared_) forget_before(order);
    // The list may grow to a few times the size of the cells that it stands for.
    if (!lists_ || !writes_.empty() || reads_.bytes_in_use() >= 24 * size_ + (1U << 20))
      return false;
    reads_.add(read, order.first_thread(), order.now(), order.barrier_time());
    return true;
  }
  bool list_write(const PlainAccess& write, const BlockOrder& order) {
    if (is_shared_) forget_before(order);
    if (!lists_ || !reads_.empty() || !written_.add_new(write)) return false;
    writes_.add(write, order.first_thread(), order.now(), order.barrier_time());
    return true;
  }
  std::uint64_t listed_bytes() const { return reads_.bytes_in_use() + writes_.bytes_in_use(); }
  const AccessList& listed_reads() const { return reads_; }
  AccessList take_listed_reads() { return std::move(reads_); }

  /// Appends the races that the access completes.
  void record(const Access& access, const BlockOrder& order, std::vector<Conflict>& races);
  void clear();

  /// Held by the cells of all histories together.
  static std::uint64_t bytes_in_use();

 private:
  static constexpr unsigned page_cells = 128;
  enum Sort : unsigned { plain_read, plain_write, atomic_read, atomic_write, sorts };
  using Table = std::array<ShadowCell, page_cells>;

  struct Page {
    std::array<Table*, sorts> latest{};
    std::array<Table*, sorts> earlier{};
  };

  /// What orders accesses with no further look: being one thread's, or a barrier of its block.
  struct BarrierEpoch {
    std::uint32_t first_thread;
    std::uint32_t threads;
    Time barrier_time;
    bool is_shared;

    bool in_block(const ShadowCell& stamp) const { return stamp.thread - first_thread < threads; }
    bool hides(const ShadowCell& stamp, std::uint32_t thread) const {
      return stamp.time == 0 || stamp.thread == thread ||
             (stamp.time < barrier_time && (is_shared || in_block(stamp)));
    }
    /// 0 if hidden, then 1 within the warp, 2 within the block, 3 beyond.
    unsigned distance(const ShadowCell& stamp, std::uint32_t thread) const;
  };

  void forget_before(const BlockOrder& order) {
    if (latest_time_ < order.barrier_time()) {
      reads_.clear();
      writes_.clear();
      written_.clear();
      lists_ = true;
    }
    latest_time_ = order.now();
  }

  static std::vector<Table*>& spare_tables();
  static Table* new_table();
  Page& page_at(std::uint64_t index);
  void fit_cells(const Offsets& offsets, LaneMask lanes, unsigned bytes);
  void enter(AccessList& list, Sort sort, std::uint32_t block_threads);
  /// `stamp` is that of lane 0.
  static void remember(Page& page, Sort sort, unsigned cell, const ShadowCell& stamp, unsigned lane,
                       const BarrierEpoch& epoch);
  static bool follows_atomic_writes(const Page& page, unsigned cell, const Access& access,
                                    unsigned lane, const BlockOrder& order,
                                    const BarrierEpoch& epoch);
  static const ShadowCell* last_write(const Page& page, unsigned cell);
  template <Sort sort>
  LaneMask enter_unopposed(const Access& access, const ShadowCell& of_lane_0,
                           const BarrierEpoch& epoch);
  template <Sort sort>
  void check(const Access& access, const BlockOrder& order, const BarrierEpoch& epoch,
             std::vector<Conflict>& races);

  std::uint64_t size_;
  bool is_shared_;
  bool lists_;
  Time latest_time_ = 0;
  unsigned log_cell_bytes_ = 0;
  AccessList reads_;
  AccessList writes_;
  ByteSet written_;
  ZeroedArray<Page*> directory_;
  std::vector<std::pair<std::uint64_t, std::unique_ptr<Page>>> pages_;
};

}  // namespace warpcheck::sim
