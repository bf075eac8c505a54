// Timing on the GPU, and the table of results.
#pragma once

#include <functional>
#include <limits>
#include <string>

#include <warpcheck/kernels/cusparse.hpp>

namespace warpcheck::bench {

inline constexpr double not_run = std::numeric_limits<double>::quiet_NaN();

struct Options {
  bool tsv = false;
  bool cusparse = true;
  /// A shell pattern for "operation/case".
  std::string only = "*";
};

struct Label {
  std::string operation;
  std::string name;
};

/// One way to compute a result, on the default stream.
struct Contender {
  /// Not timed. It spoils the old result, and restores any input that `call` overwrites.
  std::function<void()> prepare;
  std::function<void()> call;
  /// The worst error over its tolerance.
  std::function<double()> error;
  /// Whether a second call would start from the result of the first.
  bool in_place = false;
};

class Session {
 public:
  /// Measures the copy ceiling and prints the table's head.
  explicit Session(Options options);

  bool wants(const Label& label) const;
  bool with_cusparse() const { return options_.cusparse; }
  const kernels::cusparse::Handle& handle() const { return handle_; }

  /// The median time of a call in ms. A wrong result is reported, and makes the session fail.
  double time(const Label& label, const std::string& who, const Contender& contender);

  /// `bytes` is the least that the operation must read and write.
  void report(const Label& label, double ours_ms, double cusparse_ms, double bytes);

  int rows() const { return rows_; }
  bool failed() const { return failed_; }

 private:
  Options options_;
  kernels::cusparse::Handle handle_;
  double bytes_per_ms_;
  int rows_ = 0;
  bool failed_ = false;
};

void run_spmv(Session& session);
void run_tridiagonal(Session& session);
void run_ilu0(Session& session);
void run_dilu(Session& session);
void run_jacobi(Session& session);
void run_transposed_spmv(Session& session);
void run_spmm(Session& session);
void run_triangular(Session& session);
void run_lu_sgs(Session& session);
void run_block_tridiagonal(Session& session);
void run_vectors(Session& session);

}  // namespace warpcheck::bench
