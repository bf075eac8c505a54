// Faults that need calls in a certain order, or an empty array, around a correct SpMV.

#include <algorithm>
#include <memory>
#include <string>

#include "../common/device_array.hpp"
#include "spmv.hpp"

namespace corpus::faulty_spmv {
namespace {

using warpcheck::Memory;
using Product = Arguments<double>;

auto small(const std::string& name) {
  return warpcheck::spmv<double, int>("order_" + name)
      .block_sizes(2, 2)
      .sizes(1, 12)
      .row_lengths(0, 6);
}

/// Uploads an array of the host through pinned memory.
class Staging {
 public:
  Staging(int size, bool waits) : on_device_(size), waits_(waits) {
    check(cudaMallocHost(reinterpret_cast<void**>(&pinned_), (size + 1) * sizeof(double)));
  }
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging() { cudaFreeHost(pinned_); }

  void upload(const double* from) {
    if (waits_) check(cudaStreamSynchronize(nullptr));
    std::copy_n(from, on_device_.size(), pinned_);
    copy(on_device_.data(), pinned_, on_device_.size());
  }

  const double* data() const { return on_device_.data(); }

 private:
  double* pinned_ = nullptr;
  DeviceArray<double> on_device_;
  bool waits_;
};

void put_staging(const std::string& fate, bool waits) {
  small("staged_x" + fate)
      .accepts("x", Memory::pageable)
      .set_up([=](const Product& a) { return Staging(a.block_cols * a.n_eqn, waits); })
      .apply([](Staging& staging, Product a) {
        staging.upload(a.x);
        a.x = staging.data();
        launch(a);
      });
  small("staged_values" + fate)
      .accepts("values", Memory::pageable)
      .set_up([=](const Product& a) {
        auto staging = std::make_unique<Staging>(a.blocks * a.n_var * a.n_eqn, waits);
        staging->upload(a.values);
        return staging;
      })
      .update([](auto& staging, const Product& a) { staging->upload(a.values); })
      .apply([](auto& staging, Product a) {
        a.values = staging->data();
        launch(a);
      });
}

/// Keeps a copy of the values, and counts its calls.
struct Keeper {
  explicit Keeper(const Product& a) { keep(a); }

  void keep(const Product& a) { values = {a.values, std::size_t(a.blocks) * a.n_var * a.n_eqn}; }

  DeviceArray<double> values;
  int applies = 0;
  int updates = 0;
  bool last_was_update = false;
};

/// `skips` says which updates are lost.
template <class Skips>
void put_keeper(const std::string& name, Skips skips, int most_applies = 1'000) {
  small(name)
      .set_up([](const Product& a) { return Keeper(a); })
      .update([=](Keeper& keeper, const Product& a) {
        if (!skips(keeper)) keeper.keep(a);
        ++keeper.updates;
        keeper.last_was_update = true;
      })
      .apply([=](Keeper& keeper, Product a) {
        keeper.last_was_update = false;
        a.values = keeper.values.data();
        if (++keeper.applies <= most_applies) launch(a);
      });
}

void returns_on_null(const Product& a) {
  if (a.values != nullptr) launch(a);
}

[[maybe_unused]] const bool declared = [] {
  put_staging("_twin", true);
  put_staging("_early", false);
  const auto never = [](const Keeper&) { return false; };
  put_keeper("keeper_twin", never);
  put_keeper("apply_257", never, 256);
  put_keeper("update_257", [](const Keeper& keeper) { return keeper.updates == 256; });
  put_keeper("update_before_apply", [](const Keeper& keeper) { return keeper.applies == 0; });
  put_keeper("update_after_update", [](const Keeper& keeper) { return keeper.last_was_update; });

  small("returns_on_null").run(returns_on_null);
  small("non_null_twin").non_null_arrays().run(returns_on_null);
  return true;
}();

}  // namespace
}  // namespace corpus::faulty_spmv
