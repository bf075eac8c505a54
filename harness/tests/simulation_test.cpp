// What a check makes of the simulated card: its schedules, its targets and its limits.

#include "workspace.hpp"

namespace warpcheck {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class Simulation : public Workspace {
 protected:
  /// The subject solves systems of one equation, a block for each, with `body` as its kernel.
  void write_subject(const std::string& body) const {
    write("divide.cu", R"(#include <warpcheck/tridiagonal.hpp>
      __device__ int ticket;
      __device__ volatile double quotients[40];
      __global__ void start() { ticket = 0; for (auto& q : quotients) q = 0; }
      __global__ void divide(const double* rhs, const double* diag, double* x, int batch) {
        const int s = blockIdx.x;
        )" + body + R"(
      }
      const auto subject = warpcheck::tridiagonal<double>("divide").sizes(1, 1).batches(1, 40)
        .run([](const auto& a) {
          int multiprocessors = 0;
          cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
          start<<<1, 1>>>();
          divide<<<)" + shape +
                           R"(>>>(a.rhs, a.diag, a.x, a.batch);
        });)");
  }

  int check(const std::string& body) {
    write_subject(body);
    return run("warpcheck check divide.cu --device sim --max-failures 1");
  }

  int replay() {
    return run("warpcheck replay warpcheck-out/failures/divide-1.json divide.cu --device sim");
  }

  std::string shape = "a.batch, 1";
};

TEST_F(Simulation, AFailureThatNeedsShuffledBlocksSaysSoAndReplays) {
  EXPECT_EQ(check("x[atomicAdd(&ticket, 1)] = rhs[s] / diag[s];"), 1) << output;
  EXPECT_THAT(output, HasSubstr("it depends on the schedule: blocks start out of order"));
  EXPECT_EQ(saved_case().at("schedule").at("shuffled_blocks"), true);
  EXPECT_EQ(replay(), 1) << output;
}

TEST_F(Simulation, BlocksThatGoByTheirTicketPassInAnyOrder) {
  EXPECT_EQ(check("const int t = atomicAdd(&ticket, 1); x[t] = rhs[t] / diag[t];"), 0) << output;
}

TEST_F(Simulation, AFailureThatNeedsLanesApartSaysSoAndReplays) {
  shape = "1, a.batch";
  EXPECT_EQ(check(R"(const int t = threadIdx.x;
    if (t % 2 == 1) for (int i = 0; i < t; ++i) quotients[t] = i;
    x[atomicAdd(&ticket, 1)] = rhs[t] / diag[t];)"),
            1)
      << output;
  EXPECT_THAT(output, ContainsRegex("it depends on the schedule: .*lanes"));
  EXPECT_EQ(saved_case().at("schedule").at("divergent_lanes"), true);
  EXPECT_EQ(replay(), 1) << output;
}

TEST_F(Simulation, AFaultThatNeedsALargeCardIsFoundAndReplayed) {
  shape = "multiprocessors, 1";
  EXPECT_EQ(check(R"(quotients[s] = 1;
    for (int i = s; i < batch; i += gridDim.x) x[i] = rhs[i] / diag[i];)"),
            1)
      << output;
  EXPECT_EQ(kinds(), "out-of-bounds");
  EXPECT_EQ(saved_case().at("multiprocessors"), 132);
  EXPECT_EQ(replay(), 1) << output;
}

TEST_F(Simulation, AStaleValueIsNamedAndReplayed) {
  write_subject(R"(if (s == 0) quotients[0] = 1;
                   x[s] = (s == 0 ? 1 : quotients[0]) * rhs[s] / diag[s];)");
  const auto replay_with = [&](const std::string& schedule) {
    write(
        "warpcheck-out/failures/divide-1.json",
        R"({"format": 1, "cases": [{"operation": "tridiagonal", "n": 1, "batch": 2, "lower": [0, 0],
              "diag": [2, 2], "upper": [0, 0], "rhs": [4, 6], "schedule": )" +
            schedule + "}]}");
    return replay();
  };
  EXPECT_EQ(replay_with("{}"), 0) << output;
  EXPECT_EQ(replay_with(R"({"stale_loads": true})"), 1) << output;
  EXPECT_THAT(output, ContainsRegex("it depends on the schedule: .*stale value"));
}

TEST_F(Simulation, AFaultOfTheNewestTargetAloneIsFoundAndReplayed) {
  EXPECT_EQ(check(R"(x[s] = rhs[s] / diag[s];
    #if __CUDA_ARCH__ > 750
      x[s] += 1;
    #endif)"),
            1)
      << output;
  EXPECT_THAT(output, ContainsRegex("the code that nvcc makes for compute_[0-9]+"));
  EXPECT_EQ(replay(), 1) << output;
}

TEST_F(Simulation, ATargetThatCannotBeSimulatedIsListedAsNotRun) {
  EXPECT_EQ(check(R"(x[s] = rhs[s] / diag[s];
    #if __CUDA_ARCH__ > 750
      asm volatile("{ .reg .b128 wide; mov.b128 wide, {1, 2}; }");
    #endif)"),
            0)
      << output;
  EXPECT_THAT(output, ContainsRegex("not run for compute_[0-9]+: .*b128"));
}

TEST_F(Simulation, StaticSharedMemoryIsHeldToWhatACardAllows) {
  const auto with_cells = [](int cells) {
    return "__shared__ volatile double cells[" + std::to_string(cells) +
           "]; cells[s] = rhs[s]; x[s] = cells[s] / diag[s];";
  };
  EXPECT_EQ(check(with_cells(6144)), 0) << output;
  EXPECT_THAT(output, Not(HasSubstr("shared memory")));
  EXPECT_EQ(check(with_cells(6145)), 1) << output;
  EXPECT_THAT(output, HasSubstr("shared memory"));
}

}  // namespace
}  // namespace warpcheck
