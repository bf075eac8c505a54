#include "engine/plan.hpp"

#include "engine/pairwise.hpp"
#include "model/random_recipes.hpp"
#include "operands/placement.hpp"

namespace warpcheck {
namespace {

constexpr int64_t most_repeated_work = 30'000;
constexpr int64_t most_random_work = 20'000;

class Planner {
 public:
  explicit Planner(const Target& target) : target_(target), dimensions_(all_dimensions(target)) {}

  Plan plan() {
    const Options& options = target_.options;
    if (!options.skip_sweep) {
      add_sweep();
      add_refusals();
      add_lifetimes();
      add_call_orders();
      std::ranges::stable_sort(plan_, {}, [&](const PlannedCase& planned) {
        return target_.operation.generator->work(target_.contract(), planned.recipe);
      });
    }
    for (int i = 0; i < options.seeds; ++i) add_random(options.seed + i);
    if (options.huge && target_.device == Device::gpu) {
      for (const Recipe& recipe : target_.operation.generator->huge_sweep(target_.contract()))
        add(recipe);
    }
    return std::move(plan_);
  }

 private:
  void add(Recipe recipe, const std::optional<InvalidArgument>& invalid_argument = {}) {
    recipe.values.try_emplace("seed", plan_.size());
    const auto make = [&target = target_, recipe, invalid_argument] {
      Case calls = realize(target, recipe);
      calls.back().invalid_argument = invalid_argument;
      return calls;
    };
    plan_.push_back({make, recipe});
  }

  void add_sweep() {
    Random random(0);
    for (Recipe& recipe : target_.operation.generator->sweep(target_.contract())) {
      if (recipe.use == Recipe::Use::giant && target_.contract().has("short_sweep")) continue;
      if (recipe.use == Recipe::Use::randomized) recipe = randomized(recipe, dimensions_, random);
      add(recipe);
      if (recipe.with_options) add_with_options(recipe);
      if (recipe.with_options) add_invalid_patterns(recipe);
      if (recipe.with_each_option) add_with_each_option(recipe);
    }
    for (Recipe& recipe : pairwise(dimensions_)) {
      recipe.values["most_work"] = most_pairwise_work;
      add(recipe);
    }
    // Plain sequences, and all arrays of one kind, which pairs alone need not bring about.
    for (int repeat = 0; repeat < 4; ++repeat) {
      for (const int64_t sequence : {new_patterns, new_values, few_new_values})
        add({{{"sequence", sequence}}});
    }
    for (const Memory kind : memory_kinds) {
      Recipe recipe;
      for (const std::string& array : target_.operation.array_names()) {
        if (!includes(target_.contract().accepts(array), kind)) continue;
        recipe.values[memory_of(array)] = static_cast<int64_t>(kind);
      }
      if (!recipe.values.empty()) add(recipe);
    }
  }

  void add_random(std::uint64_t seed) {
    for (Recipe& recipe : random_recipes(dimensions_, seed, target_.options.random_cases)) {
      const bool several_calls = recipe.get("sequence", single) != single;
      if (several_calls && recipe.get("seed", 0) % 2 == 0)
        recipe.values["sequence"] = drawn_commands;
      recipe.values["most_work"] = several_calls ? most_pairwise_work : most_random_work;
      add(recipe);
    }
  }

  void add_with_options(const Recipe& plain) {
    Recipe recipe{plain.values};
    const Contract& contract = target_.contract();
    if (contract.has("set_up") &&
        target_.operation.generator->work(contract, plain) <= most_repeated_work) {
      Recipe updated = recipe;
      updated.values["sequence"] = by_update;
      add(updated);
    }
    const auto turn_on = [&](Dimension::Option option) {
      const std::size_t before = recipe.values.size();
      for (const Dimension& dimension : dimensions_) {
        if (dimension.option != option || dimension.values.size() == 1) continue;
        recipe.values.try_emplace(dimension.name, dimension.values.back());
      }
      return recipe.values.size() > before;
    };
    // Only a large problem fills the large card, and has blocks enough to shuffle.
    turn_on(Dimension::Option::yes);
    Recipe on_large_card = recipe;
    on_large_card.values["multiprocessors"] = large_card;
    on_large_card.values["liberties"] = shuffled_blocks | stale_loads;
    add(on_large_card);
    if (turn_on(Dimension::Option::of_layout)) add(recipe);
  }

  /// Options that are not of the layout also meet each other, in pairs.
  void add_with_each_option(const Recipe& plain) {
    std::vector<Recipe> partners;
    for (const Dimension& dimension : dimensions_) {
      if (dimension.option == Dimension::Option::no) continue;
      std::vector<Recipe> starts = {{plain.values}};
      const bool paired = dimension.option == Dimension::Option::yes;
      if (paired) starts.insert(starts.end(), partners.begin(), partners.end());
      for (const int64_t value : std::span(dimension.values).subspan(1)) {
        for (Recipe& recipe : starts) {
          recipe.values[dimension.name] = value;
          add(recipe);
        }
        if (paired) partners.push_back(starts.front());
      }
    }
  }

  /// A kernel that validates may look at only the start of a larger matrix.
  void add_invalid_patterns(const Recipe& large) {
    const Contract& contract = target_.contract();
    if (!contract.has("refuses_invalid_pattern") ||
        target_.operation.generator->work(contract, large) > most_repeated_work)
      return;
    Recipe valid{large.values};
    valid.values["seed"] = 0;
    for (const InvalidArgument& invalid_argument :
         invalid_arguments_of(realize(target_, valid).front().problem)) {
      if (invalid_argument.index > 1) add(valid, invalid_argument);
    }
  }

  /// One invalid argument at a time, in a call that is otherwise valid.
  void add_refusals() {
    const Contract& contract = target_.contract();
    const Recipe valid{{{"seed", 0}}};
    std::vector<InvalidArgument> invalid_arguments =
        invalid_arguments_of(realize(target_, valid).front().problem);
    for (const std::string& array : target_.operation.array_names()) {
      invalid_arguments.push_back({array});
      for (const Memory kind : memory_kinds) {
        if (includes(contract.accepts(array), kind) || !contract.has("refuses_other_memory"))
          continue;
        add({{{memory_of(array), static_cast<int64_t>(kind)}}});
      }
    }
    for (const InvalidArgument& invalid_argument : invalid_arguments) {
      if (contract.has(invalid_argument.promise())) add(valid, invalid_argument);
    }
  }

  /// For faults in what a subject keeps: addresses, and state that its objects share.
  void add_lifetimes() {
    const Contract& contract = target_.contract();
    std::vector<int64_t> sequences;
    if (!contract.has("fixed_vectors")) sequences.push_back(new_addresses);
    if (contract.has("set_up") && !contract.has("one_object_at_a_time")) {
      sequences.insert(sequences.end(), {twin_objects, unlike_objects});
      // This one runs early, so its second object is the largest yet, and what they share must
      // grow.
      add(sized({{{"sequence", unlike_objects}, {"growing", 1}}}, dimensions_, Size::least));
    }
    add_sequences(sequences, 10);
  }

  /// For faults in what one call leaves for the next: buffers in use, flags and counters.
  void add_call_orders() {
    const Contract& contract = target_.contract();
    if (!contract.has("fixed_vectors") && !contract.has("overwrites_inputs"))
      add_sequences({back_to_back}, 6);
    if (!contract.has("set_up")) return;
    add_sequences({early_update, updates_in_a_row}, 3);
    add({{{"sequence", many_applies}}});
    if (contract.has("update")) add({{{"sequence", many_updates}, {"most_work", 100}}});
  }

  /// Each once as it is, and then handed over in random ways.
  void add_sequences(const std::vector<int64_t>& sequences, int repeats) {
    Random random(0);
    for (const int64_t sequence : sequences) {
      const Recipe plain{{{"sequence", sequence}, {"most_work", most_pairwise_work}}};
      add(plain);
      for (int repeat = 0; repeat < repeats; ++repeat) add(randomized(plain, dimensions_, random));
    }
  }

  const Target& target_;
  std::vector<Dimension> dimensions_;
  Plan plan_;
};

}  // namespace

Plan plan_check(const Target& target) { return Planner(target).plan(); }

}  // namespace warpcheck
