#include "session.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <utility>
#include <vector>

#include "device_data.hpp"

namespace warpcheck::bench {
namespace {

using kernels::check_cuda;

class Event {
 public:
  Event() { check_cuda(cudaEventCreate(&event_), "cudaEventCreate"); }
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;
  ~Event() { cudaEventDestroy(event_); }

  void record() { check_cuda(cudaEventRecord(event_), "cudaEventRecord"); }

  double ms_since(const Event& start) const {
    float ms = 0;
    check_cuda(cudaEventSynchronize(event_), "cudaEventSynchronize");
    check_cuda(cudaEventElapsedTime(&ms, start.event_, event_), "cudaEventElapsedTime");
    return ms;
  }

 private:
  cudaEvent_t event_ = nullptr;
};

/// Short calls are timed in runs, back to back, so that the events' own cost drops out. `verify`
/// follows every sample that leaves a result.
double median_ms(const Contender& contender, const std::function<void()>& verify) {
  Event start;
  Event stop;
  const auto sample = [&](int calls) {
    contender.prepare();
    start.record();
    for (int i = 0; i < calls; ++i) contender.call();
    stop.record();
    const double ms = stop.ms_since(start) / calls;
    if (calls == 1 || !contender.in_place) verify();
    return ms;
  };
  sample(1);
  const double estimate = sample(1);
  std::vector<double> samples(estimate < 5 ? 9 : 3);
  const int calls = static_cast<int>(std::clamp(1.5 / estimate, 1.0, 50.0));
  for (double& ms : samples) ms = sample(calls);
  std::ranges::sort(samples);
  return samples[samples.size() / 2];
}

/// Bytes read plus bytes written, in a large copy from device to device.
double copy_bytes_per_ms() {
  const auto from = random_vector<double>(std::size_t{1} << 27, 0);
  kernels::DeviceVector<double> to(from.size());
  const double ms =
      median_ms({[] {}, [&] { kernels::copy(from.span(), to.span()); }, nullptr}, [] {});
  return 2.0 * from.size_bytes() / ms;
}

std::string card_name() {
  int device = 0;
  cudaDeviceProp properties{};
  check_cuda(cudaGetDevice(&device), "cudaGetDevice");
  check_cuda(cudaGetDeviceProperties(&properties, device), "cudaGetDeviceProperties");
  return properties.name;
}

}  // namespace

Session::Session(Options options)
    : options_(std::move(options)), bytes_per_ms_(copy_bytes_per_ms()) {
  std::fprintf(options_.tsv ? stderr : stdout, "%s, copy ceiling %.0f GB/s read plus written\n",
               card_name().c_str(), bytes_per_ms_ / 1e6);
  if (options_.tsv) {
    std::printf("operation\tcase\tours_ms\tcusparse_ms\tfloor_ms\n");
  } else {
    std::printf("%-22s %-22s %9s %11s %9s %9s %8s\n", "operation", "case", "ours ms", "cuSPARSE ms",
                "floor ms", "of floor", "speed-up");
  }
}

bool Session::wants(const Label& label) const {
  return fnmatch(options_.only.c_str(), (label.operation + "/" + label.name).c_str(), 0) == 0;
}

double Session::time(const Label& label, const std::string& who, const Contender& contender) {
  double error = 0;
  const double ms = median_ms(contender, [&] {
    if (error <= 1) error = contender.error();
  });
  if (error <= 1) return ms;
  std::fprintf(stderr, "WRONG %s/%s: the error of %s is %g times the tolerance\n",
               label.operation.c_str(), label.name.c_str(), who.c_str(), error);
  failed_ = true;
  return not_run;
}

void Session::report(const Label& label, double ours_ms, double cusparse_ms, double bytes) {
  const double floor_ms = bytes / bytes_per_ms_;
  const char* operation = label.operation.c_str();
  const char* name = label.name.c_str();
  if (options_.tsv) {
    std::printf("%s\t%s\t%.5f\t%.5f\t%.5f\n", operation, name, ours_ms, cusparse_ms, floor_ms);
  } else if (std::isnan(cusparse_ms)) {
    std::printf("%-22s %-22s %9.4f %11s %9.4f %8.0f%%\n", operation, name, ours_ms, "-", floor_ms,
                100 * floor_ms / ours_ms);
  } else {
    std::printf("%-22s %-22s %9.4f %11.4f %9.4f %8.0f%% %7.2fx\n", operation, name, ours_ms,
                cusparse_ms, floor_ms, 100 * floor_ms / ours_ms, cusparse_ms / ours_ms);
  }
  std::fflush(stdout);
  ++rows_;
}

}  // namespace warpcheck::bench
