// Faults in what an object keeps around a correct SpMV: addresses, and state that objects share.

#include <memory>
#include <string>
#include <utility>

#include "../common/device_array.hpp"
#include "spmv.hpp"

namespace corpus::faulty_spmv {
namespace {

using Product = Arguments<double>;
using Contract = warpcheck::SpmvDeclaration<double, int>;

Contract small(const std::string& name) {
  return warpcheck::spmv<double, int>("lifetime_" + name)
      .block_sizes(2, 2)
      .sizes(1, 12)
      .row_lengths(0, 6);
}

/// Records a launch, as a graph does, and records it anew when a vector that it watches has moved.
void put_recording(Contract contract, bool watches_x, bool watches_y) {
  contract.set_up([](const Product& a) { return a; }).apply([=](Product& kept, const Product& a) {
    if ((watches_x && a.x != kept.x) || (watches_y && a.y != kept.y)) kept = a;
    launch(kept);
  });
}

/// Every object's matrix goes to one place, as it would to constant memory.
void put_sharing_matrix(Contract contract) {
  static Product shared;
  contract.set_up([](const Product& a) { return shared = a; })
      .apply([](const Product& own, Product a) {
        if (shared.blocks == own.blocks && shared.block_rows == own.block_rows)
          a.values = shared.values;
        launch(a);
      });
}

void launch_through(double* workspace, Product a) {
  double* const y = std::exchange(a.y, workspace);
  launch(a);
  copy(y, a.y, a.block_rows * a.n_var);
}

/// All objects use one workspace, which moves when a larger one is set up.
void put_growing_workspace(Contract contract) {
  static auto* const workspace = new DeviceArray<double>;
  contract
      .set_up([](const Product& a) {
        const std::size_t size = a.block_rows * a.n_var;
        if (size > workspace->size()) *workspace = DeviceArray<double>(size);
        return workspace->data();
      })
      .apply(launch_through);
}

/// All objects use one workspace of the largest size, which the first to end releases.
void put_releasing_workspace(Contract contract) {
  static DeviceArray<double>* workspace = nullptr;
  const auto release = [](double*) { delete std::exchange(workspace, nullptr); };
  contract
      .set_up([=](const Product&) {
        if (workspace == nullptr) workspace = new DeviceArray<double>(24);
        return std::shared_ptr<double>(workspace->data(), release);
      })
      .apply([](const auto& shared, const Product& a) { launch_through(shared.get(), a); });
}

[[maybe_unused]] const bool declared = [] {
  put_recording(small("recording_twin"), true, true);
  put_recording(small("fixed_vectors_twin").fixed_vectors(), false, false);
  put_recording(small("keeps_x"), false, true);
  put_recording(small("keeps_y"), true, false);
  put_sharing_matrix(small("one_object_twin").one_object_at_a_time());
  put_sharing_matrix(small("shared_matrix"));
  put_growing_workspace(small("grown_workspace"));
  put_releasing_workspace(small("released_workspace"));
  return true;
}();

}  // namespace
}  // namespace corpus::faulty_spmv
