#include "engine/verdict.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "operations/tridiagonal.hpp"
#include "planned_cases.hpp"

namespace warpcheck {
namespace {

/// Two systems of [[1, 1], [1, 1 + 2^-20]] x = [2, 2 + 2^-20], each solved by ones.
std::set<Kind> kinds_for_pivoting_result(const Vector& x) {
  const Contract contract{.operation = "tridiagonal", .features = {"pivoting"}};
  Problem problem = problem_of("tridiagonal", R"("n": 2, "batch": 2, "lower": [0, 1],
      "diag": [1, 1.00000095367431640625], "upper": [1, 0], "rhs": {})");
  tridiagonal_recipe::aim_at(problem, Vector(4, 1));
  const PreparedCall call = std::get<0>(prepare({{problem}}, contract)).at(0);
  return judge(problem, contract, call, {Reply{.outputs = Outputs{{"x", pack(Scalar::f64, x)}}}})
      .kinds();
}

// The first system's residual is small for x = 1 + e, 1 - e, but not for 1 + e, 1.
TEST(Verdict, ANanIsNotHeldAgainstTheOtherUnknownsOfAPivotingSolver) {
  constexpr double e = 0x1p-34;
  using Kinds = std::set<Kind>;
  EXPECT_EQ(kinds_for_pivoting_result({1 + e, 1 - e, 1, 1}), Kinds{});
  EXPECT_EQ(kinds_for_pivoting_result({1 + e, 1, 1, 1}), Kinds{Kind::wrong_value});
  EXPECT_EQ(kinds_for_pivoting_result({1 + e, NAN, 1, 1}), Kinds{Kind::non_finite});
  EXPECT_EQ(kinds_for_pivoting_result({INFINITY, 1 - e, 1, 1}), Kinds{Kind::non_finite});
  EXPECT_EQ(kinds_for_pivoting_result({1 + e, NAN, 1, 2}),
            (Kinds{Kind::non_finite, Kind::wrong_value}));
}

}  // namespace
}  // namespace warpcheck
