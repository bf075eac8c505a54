#include "engine/plan.hpp"

#include "engine/pairwise.hpp"
#include "engine/random_recipes.hpp"

namespace warpcheck {
namespace {

constexpr int64_t most_pairwise_work = 3'000;
constexpr int64_t most_repeated_work = 30'000;
constexpr int64_t most_random_work = 20'000;

/// Values of the dimension "liberties", which has a bit for each.
enum Liberties : int64_t { none = 0, shuffled_blocks = 1, divergent_lanes = 2, stale_loads = 4 };

std::string memory_of(const std::string& array) { return "memory of " + array; }
std::string offset_of(const std::string& array) { return "offset of " + array; }

}  // namespace

std::vector<Dimension> all_dimensions(const Target& target) {
  const Contract& contract = target.contract();
  std::vector<Dimension> dimensions = target.operation.dimensions(contract);
  for (const std::string& array : target.operation.arrays()) {
    Dimension& memory = dimensions.emplace_back(memory_of(array));
    for (const Memory kind : memory_kinds) {
      if (includes(contract.accepts(array), kind))
        memory.values.push_back(static_cast<int64_t>(kind));
    }
    if (contract.has("unaligned_pointers"))
      dimensions.push_back(layout_option(offset_of(array), {0, 1, 2, 3}));
  }
  if (contract.has("any_stream")) dimensions.push_back(option("busy stream", {0, 1}));
  dimensions.push_back({"multiprocessors", {small_card, large_card}});
  dimensions.push_back({"liberties", {none, shuffled_blocks | stale_loads, divergent_lanes}});
  dimensions.push_back({"sequence", {single, new_patterns, new_values}});
  return dimensions;
}

namespace {

/// With a value for each dimension that it does not name.
Recipe randomized(Recipe recipe, const std::vector<Dimension>& dimensions, Random& random) {
  recipe.values.try_emplace("sequence", single);
  for (const Dimension& dimension : dimensions) {
    recipe.values.try_emplace(dimension.name, random.pick(dimension.values));
  }
  return recipe;
}

enum class Size { least, largest };

Recipe sized(Recipe recipe, const std::vector<Dimension>& dimensions, Size size) {
  for (const Dimension& dimension : dimensions) {
    if (!dimension.wide) continue;
    const auto [least, largest] = std::ranges::minmax(dimension.values);
    recipe.values[dimension.name] = size == Size::least ? least : largest;
  }
  return recipe;
}

Call first_call(const Target& target, const Recipe& recipe, Random& random) {
  Call call{target.operation.expand(target.contract(), recipe, random)};
  for (const std::string& array : target.operation.arrays()) {
    if (const auto kind = recipe.get(memory_of(array), 0))
      call.memory[array] = static_cast<Memory>(kind);
    if (const auto offset = recipe.get(offset_of(array), 0)) call.offsets[array] = offset;
  }
  call.busy_stream = recipe.get("busy stream", 0) != 0;
  call.multiprocessors = recipe.get("multiprocessors", small_card);
  if (const int64_t taken = recipe.get("liberties", none)) {
    call.schedule = {.seed = static_cast<std::uint32_t>(recipe.get("seed", 0)),
                     .shuffled_blocks = (taken & shuffled_blocks) != 0,
                     .divergent_lanes = (taken & divergent_lanes) != 0,
                     .stale_loads = (taken & stale_loads) != 0};
  }
  return call;
}

}  // namespace

Case realize(const Target& target, const Recipe& recipe) {
  const Contract& contract = target.contract();
  Random random(recipe.get("seed", 0));
  Call call = first_call(target, recipe, random);
  Case calls = {call};
  const auto then = [&](Step step, Part part) {
    call.problem = call.problem->varied(contract, part, random);
    call.step = step;
    calls.push_back(call);
  };
  const int64_t sequence = recipe.get("sequence", single);
  if (sequence == new_patterns) then(Step::again, Part::pattern);
  if (sequence == new_values) {
    then(Step::apply, Part::vectors);
    then(Step::update, Part::matrix);
    then(Step::update, Part::matrix);
    then(Step::apply, Part::vectors);
  }
  for (int updates = 0; sequence == few_new_values && updates < 3; ++updates) {
    call.problem = call.problem->perturbed(random);
    call.step = Step::update;
    calls.push_back(call);
  }
  if (sequence == by_update) {
    then(Step::fresh, Part::matrix);
    calls[0].step = Step::update;
    std::swap(calls[0], calls[1]);
  }
  if (sequence == new_addresses) {
    const Arguments arguments = call.problem->fitted(contract)->arguments(contract);
    for (const Array& array : arguments.arrays) {
      call.moved = {array.name};
      if (array.part == Part::vectors) then(Step::apply, Part::vectors);
    }
    call.moved = {arguments.output().name};
    then(Step::update, Part::matrix);
  }
  if (sequence == twin_objects || sequence == unlike_objects) {
    const std::vector<Dimension> dimensions = all_dimensions(target);
    const Recipe small{{{"most_work", most_pairwise_work}}};
    const Recipe other = recipe.get("growing", 0) != 0 ? sized(small, dimensions, Size::largest)
                                                       : randomized(small, dimensions, random);
    Call second = sequence == twin_objects ? call : first_call(target, other, random);
    if (sequence == twin_objects)
      second.problem = call.problem->varied(contract, Part::pattern, random);
    second.step = Step::beside;
    calls.push_back(second);
    then(Step::back, Part::vectors);
    then(Step::update, Part::matrix);
  }
  return fitted(std::move(calls), contract);
}

namespace {

class Planner {
 public:
  explicit Planner(const Target& target) : target_(target), dimensions_(all_dimensions(target)) {}

  Plan plan() {
    const Options& options = target_.options;
    if (!options.skip_sweep) {
      add_sweep();
      add_refusals();
      add_lifetimes();
      std::ranges::stable_sort(plan_, {}, [&](const PlannedCase& planned) {
        return target_.operation.work(target_.contract(), planned.recipe);
      });
    }
    for (int i = 0; i < options.seeds; ++i) add_random(options.seed + i);
    if (options.huge && target_.device == Device::gpu) {
      for (const Recipe& recipe : target_.operation.huge_sweep(target_.contract())) add(recipe);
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
    for (Recipe& recipe : target_.operation.sweep(target_.contract())) {
      if (recipe.use == Recipe::Use::randomized) recipe = randomized(recipe, dimensions_, random);
      add(recipe);
      if (recipe.with_options) add_with_options(recipe);
      if (recipe.with_options) add_on_large_card(recipe);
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
      for (const std::string& array : target_.operation.arrays()) {
        if (!includes(target_.contract().accepts(array), kind)) continue;
        recipe.values[memory_of(array)] = static_cast<int64_t>(kind);
      }
      if (!recipe.values.empty()) add(recipe);
    }
  }

  void add_random(std::uint64_t seed) {
    for (Recipe& recipe : random_recipes(dimensions_, seed, target_.options.random_cases)) {
      const bool several_calls = recipe.get("sequence", single) != single;
      recipe.values["most_work"] = several_calls ? most_pairwise_work : most_random_work;
      add(recipe);
    }
  }

  void add_with_options(const Recipe& plain) {
    Recipe recipe{plain.values};
    const Contract& contract = target_.contract();
    if (contract.has("set_up") && target_.operation.work(contract, plain) <= most_repeated_work) {
      Recipe updated = recipe;
      updated.values["sequence"] = by_update;
      add(updated);
    }
    for (const auto option : {Dimension::Option::yes, Dimension::Option::of_layout}) {
      const std::size_t before = recipe.values.size();
      for (const Dimension& dimension : dimensions_) {
        if (dimension.option != option || dimension.values.size() == 1) continue;
        recipe.values.try_emplace(dimension.name, dimension.values.back());
      }
      if (recipe.values.size() > before) add(recipe);
    }
  }

  /// Only a large problem fills the large card, and has blocks enough to shuffle.
  void add_on_large_card(const Recipe& plain) {
    Recipe recipe{plain.values};
    recipe.values["multiprocessors"] = large_card;
    recipe.values["liberties"] = shuffled_blocks | stale_loads;
    add(recipe);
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
        target_.operation.work(contract, large) > most_repeated_work)
      return;
    Recipe valid{large.values};
    valid.values["seed"] = 0;
    for (const InvalidArgument& invalid_argument :
         realize(target_, valid).front().problem->invalid_arguments()) {
      if (invalid_argument.index > 1) add(valid, invalid_argument);
    }
  }

  /// One invalid argument at a time, in a call that is otherwise valid.
  void add_refusals() {
    const Contract& contract = target_.contract();
    const Recipe valid{{{"seed", 0}}};
    std::vector<InvalidArgument> invalid_arguments =
        realize(target_, valid).front().problem->invalid_arguments();
    for (const std::string& array : target_.operation.arrays()) {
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
    Random random(0);
    for (const int64_t sequence : sequences) {
      const Recipe plain{{{"sequence", sequence}, {"most_work", most_pairwise_work}}};
      add(plain);
      for (int repeat = 0; repeat < 10; ++repeat) add(randomized(plain, dimensions_, random));
    }
  }

  const Target& target_;
  std::vector<Dimension> dimensions_;
  Plan plan_;
};

}  // namespace

Plan plan_check(const Target& target) { return Planner(target).plan(); }

}  // namespace warpcheck
