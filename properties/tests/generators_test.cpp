// The generators that users compose, and the commands that are drawn for objects.

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include <warpcheck/generators.hpp>

#include "engine/commands.hpp"
#include "engine/prepare.hpp"
#include "tests/planned_cases.hpp"

namespace warpcheck {
namespace {

/// The value that RapidCheck would report for a property that fails where `fails` holds.
template <class T, class Fails>
T smallest(const rc::Gen<T>& generator, const Fails& fails) {
  for (std::uint64_t seed = 0;; ++seed) {
    const rc::Shrinkable<T> drawn = generator(rc::Random(seed), rc::kNominalSize);
    if (fails(drawn.value())) return rc::shrinkable::findLocalMin(drawn, fails).first;
  }
}

TEST(Generators, AMatrixShrinksToWhatTheFaultNeeds) {
  const auto a = smallest(gen::matrix<double>({.largest_block = 1}), [](const auto& each) {
    return each.row_ptr[1] >= 2 && each.values[1] != 0;
  });
  EXPECT_EQ(a, (HostMatrix<double>{1, 2, 1, 1, {0, 2}, {0, 1}, {0, 1}}));
}

TEST(Generators, ADominantMatrixStaysSoWhileItShrinks) {
  int seen = 0;
  smallest(gen::matrix<float, long>({.dominant = true}), [&](const auto& a) {
    const BlockMatrix whole{a.block_cols, a.n_var,   a.n_eqn,
                            a.row_ptr,    a.col_ind, {a.values.begin(), a.values.end()}};
    EXPECT_TRUE(is_dominant(whole)) << a;
    ++seen;
    return a.col_ind.size() > 4;
  });
  EXPECT_GT(seen, 10);
}

TEST(Generators, AVectorKeepsItsSize) {
  EXPECT_THAT(smallest(gen::vector<float>(3), [](const auto& x) { return x[1] != 0; }),
              testing::ElementsAre(0, 1, 0));
}

TEST(Commands, DrawnOnesStayInsideTheContractAndAreAllUsed) {
  for (const Features& features : {Features{"set_up", "update"},
                                   {"set_up", "fixed_vectors", "one_object_at_a_time"},
                                   {"overwrites_inputs"}}) {
    const SubjectInfo subject{"subject", contract_of("ilu0", features)};
    const Options options;
    const Target target{subject, built_in("ilu0"), Device::sim, options};
    std::set<ObjectCommand> used;
    for (int64_t seed = 0; seed < 60; ++seed) {
      for (const ObjectCommand command : commands_of(drawn_commands, subject.contract, seed))
        used.insert(command);
      const auto prepared = prepare(
          realize(target, {{{"sequence", drawn_commands}, {"seed", seed}}}), subject.contract);
      EXPECT_EQ(prepared.index(), 0) << std::get<Expectation>(prepared).reason;
    }
    EXPECT_EQ(used.size() == static_cast<std::size_t>(ObjectCommand::go_back) + 1,
              features.contains("update"));
  }
}

}  // namespace
}  // namespace warpcheck
