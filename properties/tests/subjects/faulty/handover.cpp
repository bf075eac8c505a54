// Faults in the host code around a correct SpMV: memory kinds, streams, state and validation.

#include <algorithm>
#include <memory>
#include <string>
#include <utility>

#include "../common/device_array.hpp"
#include "spmv.hpp"

namespace corpus::faulty_spmv {
namespace {

using warpcheck::Memory;
using Product = Arguments<double>;

auto small(const std::string& name) {
  return warpcheck::spmv<double, int>("handover_" + name)
      .block_sizes(2, 2)
      .sizes(1, 12)
      .row_lengths(0, 6);
}

template <class Visit>
void for_each_array(Product& a, Visit visit) {
  visit("row_ptr", a.row_ptr, a.block_rows + 1);
  visit("col_ind", a.col_ind, a.blocks);
  visit("values", a.values, a.blocks * a.n_var * a.n_eqn);
  visit("x", a.x, a.block_cols * a.n_eqn);
  visit("y", a.y, a.block_rows * a.n_var);
}

cudaMemoryType type_of(const void* pointer) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, pointer));
  return attributes.type;
}

/// Copies every array to the device and y back, but mishandles one array when it is of one kind.
void stage_and_launch(const Product& given, const std::string& array, Memory kind) {
  Product a = given;
  std::vector<DeviceArray<char>> copies;
  for_each_array(a, [&](const char* name, auto*& data, int size) {
    if (size == 0) return;
    const auto* const bytes = reinterpret_cast<const char*>(data);
    const cudaMemoryType type = type_of(data);
    if (name == array && kind == Memory::pageable) return;
    if (name == array && kind == Memory::device) *static_cast<const volatile char*>(bytes);
    if (name == array && (type == cudaMemoryTypeHost || type == cudaMemoryTypeManaged)) {
      throw std::invalid_argument(array + " is not a device pointer");
    }
    copies.emplace_back(bytes, size * sizeof *data);
    data = reinterpret_cast<std::remove_reference_t<decltype(data)>>(copies.back().data());
  });
  launch(a);
  if (a.y != given.y) copy(given.y, a.y, a.block_rows * a.n_var);
}

void declare_memory_faults() {
  small("memory_twin").accepts(warpcheck::any_memory).run([](const auto& a) {
    stage_and_launch(a, "", Memory::device);
  });
  for (const auto& [word, kind] : {std::pair{"pageable", Memory::pageable},
                                   {"pinned", Memory::pinned},
                                   {"registered", Memory::registered},
                                   {"managed", Memory::managed},
                                   {"device", Memory::device}}) {
    for (const std::string array : {"row_ptr", "col_ind", "values", "x", "y"}) {
      small(word + ("_" + array))
          .accepts(kind | Memory::pageable | Memory::device)
          .run([array, kind = kind](const auto& a) { stage_and_launch(a, array, kind); });
    }
  }
}

/// Launches on a stream of its own, which may wait for the caller's, and be waited for.
auto on_side_stream(bool forks, bool joins) {
  return [=](Product a) {
    const cudaStream_t callers = a.stream;
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    check(cudaStreamCreateWithFlags(&a.stream, cudaStreamNonBlocking));
    check(cudaEventRecord(event, callers));
    if (forks || callers == nullptr) check(cudaStreamWaitEvent(a.stream, event));
    launch(a);
    check(cudaEventRecord(event, a.stream));
    if (joins) check(cudaStreamWaitEvent(callers, event));
    check(cudaStreamDestroy(a.stream));
    check(cudaEventDestroy(event));
  };
}

/// Fetches y through pinned memory of its own, which host code then reads.
auto through_pinned_memory(bool waits) {
  return [=](Product a) {
    const std::size_t size = a.block_rows * a.n_var;
    const DeviceArray<double> on_device(size);
    void* pinned = nullptr;
    check(cudaMallocHost(&pinned, size * sizeof(double)));
    double* const y = std::exchange(a.y, on_device.data());
    launch(a);
    copy(static_cast<double*>(pinned), a.y, size);
    if (waits) check(cudaStreamSynchronize(nullptr));
    std::copy_n(static_cast<double*>(pinned), size, y);
    check(cudaFreeHost(pinned));
  };
}

/// Host code reads the result where the kernel has put it.
auto reading_y(bool waits) {
  return [=](const Product& a) {
    launch(a);
    if (waits) check(cudaStreamSynchronize(nullptr));
    *static_cast<const volatile double*>(a.y);
  };
}

/// Fetches the number of blocks into one field of a pinned struct, after setting its neighbour.
auto through_pinned_field(bool waits) {
  return [=](const Product& a) {
    int* status = nullptr;
    check(cudaMallocHost(reinterpret_cast<void**>(&status), 2 * sizeof(int)));
    for (int pass = 0; pass < 2; ++pass) {
      copy(status, a.row_ptr + a.block_rows, 1);
      if (pass == 0) status[1] = 0;
    }
    if (waits) check(cudaStreamSynchronize(nullptr));
    if (status[0] == a.blocks) launch(a);
    check(cudaFreeHost(status));
  };
}

void declare_stream_faults() {
  for (const bool waits : {true, false}) {
    const std::string fate = waits ? "_twin" : "_early";
    small("pinned_read" + fate).accepts("y", Memory::pageable).run(through_pinned_memory(waits));
    small("pinned_field" + fate).run(through_pinned_field(waits));
    small("managed_read" + fate).accepts("y", Memory::managed).run(reading_y(waits));
  }
  small("stream_twin").any_stream().run(on_side_stream(true, true));
  small("stream_not_forked").any_stream().run(on_side_stream(false, true));
  small("stream_not_joined").any_stream().run(on_side_stream(true, false));
  small("default_stream").any_stream().run([](Product a) {
    a.stream = nullptr;
    launch(a);
  });
}

/// Keeps a copy of one array, for as long as the address and the counts stay the same.
auto caching(const std::string& array) {
  struct Cache {
    std::vector<long> key;
    DeviceArray<char> bytes;
  };
  return [array, cache = std::make_shared<Cache>()](Product a) {
    for_each_array(a, [&](const char* name, auto*& data, int size) {
      if (name != array) return;
      const std::vector<long> key = {reinterpret_cast<long>(data), a.block_rows, a.block_cols,
                                     a.blocks};
      if (key != cache->key) {
        *cache = {key, {reinterpret_cast<const char*>(data), size * sizeof *data}};
      }
      data = reinterpret_cast<std::remove_reference_t<decltype(data)>>(cache->bytes.data());
    });
    launch(a);
  };
}

void declare_state_faults() {
  for (const std::string array : {"row_ptr", "col_ind", "values"}) {
    small("cached_" + array).run(caching(array));
  }
  // It looks for a change in as many bytes as there are values.
  small("compares_start_of_values").run([](Product a) {
    static auto* const kept = new std::vector<double>;
    const std::vector<double> values = to_host(a.values, a.blocks * a.n_var * a.n_eqn);
    if (values.size() != kept->size() ||
        !std::equal(values.begin(), values.begin() + (values.size() + 7) / 8, kept->begin())) {
      *kept = values;
    }
    const DeviceArray<double> uploaded(kept->data(), kept->size());
    a.values = uploaded.data();
    launch(a);
  });
  small("takes_managed_memory_for_zero").run([](Product a) {
    double* const y = a.y;
    check(cudaMallocManaged(reinterpret_cast<void**>(&a.y), a.block_rows * a.n_var * sizeof *y));
    launch(a, Fault::adds_to_y);
    copy(y, a.y, a.block_rows * a.n_var);
    check(cudaFree(a.y));
  });
  small("frees_x").run([](const Product& a) { cudaFree(const_cast<double*>(a.x)); });
  small("workspace_of_first_call").run([](Product a) {
    static auto* const workspace = new DeviceArray<double>(a.block_rows * a.n_var);
    double* const y = std::exchange(a.y, workspace->data());
    launch(a);
    copy(y, a.y, a.block_rows * a.n_var);
  });
}

/// An invalid call whose check is `forgotten` returns as if all were well.
void validate_and_launch(Product a, const std::string& forgotten) {
  std::string broken;
  const auto require = [&](bool holds, const std::string& check_name) {
    if (!holds && broken.empty()) broken = check_name;
  };
  require(a.block_rows >= 0, "negative_rows");
  require(a.block_cols >= 0, "negative_columns");
  require(a.n_var > 0, "zero_n_var");
  require(a.n_eqn > 0, "zero_n_eqn");
  for_each_array(a, [&](const std::string& name, const void* data, int size) {
    require(size <= 0 || data != nullptr, "null_" + name);
    require(size <= 0 || type_of(data) != cudaMemoryTypeUnregistered, "pageable_" + name);
    require(size <= 0 || type_of(data) != cudaMemoryTypeHost, "pinned_" + name);
    require(size <= 0 || type_of(data) != cudaMemoryTypeManaged, "managed_" + name);
  });
  if (broken.empty()) {
    const std::vector<int> row_ptr = to_host(a.row_ptr, a.block_rows + 1);
    for (int row = 0; row < a.block_rows; ++row) {
      require(row_ptr[row] <= row_ptr[row + 1], row < 256 ? "falling_offsets" : "late_offsets");
    }
    require(row_ptr.back() <= a.blocks, "last_offset");
    require(row_ptr.back() >= a.blocks, "unused_blocks");
    const std::vector<int> col_ind = to_host(a.col_ind, a.blocks);
    for (int k = 0; k < a.blocks; ++k) {
      const bool ends_row = std::count(row_ptr.begin(), row_ptr.end(), k + 1) > 0;
      require(col_ind[k] >= 0, "negative_column");
      require(col_ind[k] < a.block_cols, ends_row ? "column_past_end" : "inner_column");
    }
  }
  if (broken.empty()) return launch(a);
  if (broken != forgotten) throw std::invalid_argument(broken);
}

void declare_validation_faults() {
  for (const std::string forgotten :
       {"twin", "negative_rows", "negative_columns", "zero_n_var", "zero_n_eqn", "null_row_ptr",
        "null_col_ind", "null_values", "null_x", "null_y", "pageable_values", "pinned_x",
        "managed_y", "falling_offsets", "last_offset", "unused_blocks", "negative_column",
        "column_past_end", "inner_column"}) {
    small("validation_" + forgotten)
        .refuses_invalid_sizes()
        .refuses_null_pointers()
        .refuses_other_memory()
        .refuses_invalid_pattern()
        .run([forgotten](const auto& a) { validate_and_launch(a, forgotten); });
  }
  warpcheck::spmv<double, int>("handover_validation_late_offsets")
      .block_sizes(1, 1)
      .refuses_invalid_pattern()
      .run([](const auto& a) { validate_and_launch(a, "late_offsets"); });
}

[[maybe_unused]] const bool declared = [] {
  declare_memory_faults();
  declare_stream_faults();
  declare_state_faults();
  declare_validation_faults();
  return true;
}();

}  // namespace
}  // namespace corpus::faulty_spmv
