// ILU0, DILU and LU-SGS. cuSPARSE has only the first, which is the peer of all: each applies two
// triangular solves in one pattern.

#include <cmath>
#include <optional>
#include <string>

#include <warpcheck/kernels/dilu.hpp>
#include <warpcheck/kernels/ilu0.hpp>
#include <warpcheck/kernels/lu_sgs.hpp>

#include "device_data.hpp"
#include "patterns.hpp"
#include "session.hpp"
#include "solutions.hpp"

namespace warpcheck::bench {
namespace {

struct Times {
  double analysis = not_run;
  double factor = not_run;
  double apply = not_run;
};

/// Computes the solution that must come out.
using Solver = kernels::DeviceVector<double> (*)(const kernels::BlockMatrixView<double>& a,
                                                 const kernels::DeviceVector<double>& rhs);

/// Each step is verified by the solution that it leads to, which is computed before any timing.
template <class Ours>
class Workload {
 public:
  Workload(Session& session, const std::string& operation, const std::string& suffix,
           const std::string& name)
      : session_(session),
        analysis_{operation + "-analysis" + suffix, name},
        factor_{operation + "-factor" + suffix, name},
        apply_{operation + "-apply" + suffix, name} {}

  /// `solver` is null where ours must give the solution of ILU0.
  void run(Pattern& pattern, int n, Solver solver) {
    if (!session_.wants(analysis_) && !session_.wants(factor_) && !session_.wants(apply_)) return;
    const kernels::BlockPattern blocks = pattern.with_blocks(n, n);
    const auto values = dominant_values(blocks, 1);
    const kernels::BlockMatrixView<double> a(blocks, values);
    rhs_ = random_vector<double>(blocks.shape().rows(), 2);
    x_ = kernels::DeviceVector<double>(rhs_.size());
    expected_ = ilu0_solution(a, rhs_);
    const Times theirs = session_.with_cusparse() ? time_theirs(a) : Times();
    if (solver != nullptr) expected_ = solver(a, rhs_);
    const Times ours = time_ours(a);
    const double indices = pattern.index_bytes();
    report(analysis_, ours.analysis, theirs.analysis, indices);
    report(factor_, ours.factor, theirs.factor, indices + 2.0 * values.size_bytes());
    report(apply_, ours.apply, theirs.apply, indices + values.size_bytes() + 2.0 * x_.size_bytes());
  }

 private:
  /// `prepare_factor` and `factor` take the preconditioner that `analyze` returns.
  template <class Analyze, class PrepareFactor, class Factor>
  Times time(const char* who, Analyze analyze, PrepareFactor prepare_factor, Factor factor) {
    std::optional<decltype(analyze())> ilu0;
    const auto refactor = [&] {
      prepare_factor(*ilu0);
      factor(*ilu0);
    };
    const auto error = [&] { return solution_error(expected_, x_.data()); };
    const auto error_after_apply = [&] {
      fill_with_nan(x_);
      ilu0->apply(rhs_, x_);
      return error();
    };
    const auto error_after_factor = [&] {
      refactor();
      return error_after_apply();
    };
    const auto timed = [&](const Label& label, const Contender& contender) {
      return session_.wants(label) ? session_.time(label, who, contender) : not_run;
    };

    Times times;
    times.analysis =
        timed(analysis_, {[&] { ilu0.reset(); }, [&] { ilu0 = analyze(); }, error_after_factor});
    ilu0 = analyze();
    times.factor = timed(
        factor_, {[&] { prepare_factor(*ilu0); }, [&] { factor(*ilu0); }, error_after_apply, true});
    refactor();
    times.apply =
        timed(apply_, {[&] { fill_with_nan(x_); }, [&] { ilu0->apply(rhs_, x_); }, error});
    return times;
  }

  /// Factors of other values go first, so that reading a stale block gives a wrong result.
  Times time_ours(const kernels::BlockMatrixView<double>& a) {
    const auto decoy = dominant_values(a.pattern(), 3);
    return time(
        "ours", [&] { return Ours(a.pattern()); }, [&](Ours& ilu0) { ilu0.update_async(decoy); },
        [&](Ours& ilu0) { ilu0.update_async(a.values()); });
  }

#ifdef WARPCHECK_NO_CUSPARSE_ILU0
  static Times time_theirs(const kernels::BlockMatrixView<double>& /*a*/) { return {}; }
#else
  using Levels = kernels::cusparse::Levels;
  using Theirs = kernels::cusparse::Ilu0<double>;

  Times time_theirs(const kernels::BlockMatrixView<double>& a) {
    const Times with = time_theirs(a, Levels::used);
    const Times without = time_theirs(a, Levels::unused);
    // The analysis that counts is the one that the faster solve needs.
    return {without.apply < with.apply ? without.analysis : with.analysis,
            std::fmin(with.factor, without.factor), std::fmin(with.apply, without.apply)};
  }

  /// cuSPARSE factors in place; copying the values is not counted against it.
  Times time_theirs(const kernels::BlockMatrixView<double>& a, Levels levels) {
    return time(
        "cuSPARSE", [&] { return Theirs(session_.handle(), a, levels); },
        [&](Theirs& ilu0) { kernels::copy(a.values(), ilu0.factors()); },
        [](Theirs& ilu0) { ilu0.factor_in_place(); });
  }
#endif

  void report(const Label& label, double ours, double theirs, double bytes) {
    if (session_.wants(label)) session_.report(label, ours, theirs, bytes);
  }

  Session& session_;
  Label analysis_;
  Label factor_;
  Label apply_;
  kernels::DeviceVector<double> rhs_;
  kernels::DeviceVector<double> x_;
  kernels::DeviceVector<double> expected_;
};

void measure(Session& session, const char* suffix, Pattern& pattern, int n) {
  Workload<kernels::Ilu0<double>>(session, "ilu0", suffix,
                                  pattern.case_name(precision_name<double>, n, n))
      .run(pattern, n, nullptr);
}

void measure_dilu(Session& session, Pattern& pattern, int n, Solver solver = nullptr) {
  Workload<kernels::Dilu<double>>(session, "dilu", "",
                                  pattern.case_name(precision_name<double>, n, n))
      .run(pattern, n, solver);
}

}  // namespace

void run_ilu0(Session& session) {
  Pattern grid("", [] { return stencil(100, 7); });
  for (int n = 2; n <= 5; ++n) measure(session, "", grid, n);

  Pattern coarse("", [] { return stencil(50, 7); });
  measure(session, "-other", grid, 1);
  measure(session, "-other", coarse, 8);
  measure(session, "-other", coarse, 12);
  Pattern box("27-point", [] { return stencil(50, 27); });
  measure(session, "-other", box, 3);
  Pattern mesh("irregular", [] { return irregular_mesh(500'000); });
  measure(session, "-other", mesh, 3);
  Pattern small("small", [] { return stencil(22, 7); });
  measure(session, "-other", small, 3);
}

void run_dilu(Session& session) {
  Pattern grid("", [] { return stencil(100, 7); });
  for (const int n : {3, 5}) measure_dilu(session, grid, n);
  // Small enough for the host to solve in seconds.
  Pattern box("27-point", [] { return stencil(32, 27); });
  measure_dilu(session, box, 3, dilu_solution);
}

void run_lu_sgs(Session& session) {
  Pattern grid("", [] { return stencil(100, 7); });
  for (const int n : {3, 5}) {
    Workload<kernels::LuSgs<double>>(session, "lu-sgs", "",
                                     grid.case_name(precision_name<double>, n, n))
        .run(grid, n, lu_sgs_solution);
  }
}

}  // namespace warpcheck::bench
