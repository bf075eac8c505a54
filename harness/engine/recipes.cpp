#include "engine/recipes.hpp"

namespace warpcheck {
namespace {

/// More than a counter of 8 bits, or any usual ring of buffers, holds.
constexpr int many_calls = 300;

std::string offset_of(const std::string& array) { return "offset of " + array; }

Call first_call(const Target& target, const Recipe& recipe, Random& random) {
  Call call{target.operation.expand(target.contract(), recipe, random)};
  for (const std::string& array : target.operation.arrays()) {
    if (const auto kind = recipe.get(memory_of(array), 0))
      call.memory[array] = static_cast<Memory>(kind);
    if (const auto offset = recipe.get(offset_of(array), 0)) call.offsets[array] = offset;
  }
  call.busy_stream = recipe.get("busy stream", 0) != 0;
  call.null_when_empty = recipe.get("null when empty", 1) != 0;
  call.multiprocessors = recipe.get("multiprocessors", small_card);
  if (const int64_t taken = recipe.get("liberties", none)) {
    call.schedule = {.seed = static_cast<std::uint32_t>(recipe.get("seed", 0)),
                     .shuffled_blocks = (taken & shuffled_blocks) != 0,
                     .divergent_lanes = (taken & divergent_lanes) != 0,
                     .stale_loads = (taken & stale_loads) != 0};
  }
  return call;
}

/// Adds the calls that follow the first.
class Sequencer {
 public:
  Sequencer(const Target& target, const Recipe& recipe)
      : target_(target),
        recipe_(recipe),
        random_(recipe.get("seed", 0)),
        call_(first_call(target, recipe, random_)),
        calls_{call_} {}

  Case calls() && {
    switch (recipe_.get("sequence", single)) {
      case new_patterns:
        then(Step::again, Part::pattern);
        break;
      case new_values:
        apply(), update(), update(), apply();
        break;
      case by_update:
        then(Step::fresh, Part::matrix);
        calls_[0].step = Step::update;
        std::swap(calls_[0], calls_[1]);
        break;
      case new_addresses:
        move_each_vector();
        break;
      case twin_objects:
        set_beside(twin());
        break;
      case unlike_objects:
        set_beside(unlike());
        break;
      case few_new_values:
        for (int i = 0; i < 3; ++i) then(Step::update, call_.problem->perturbed(random_));
        break;
      case back_to_back:
        apply().no_wait = true;
        apply().no_wait = true;
        if (target_.contract().has("update")) then(Step::update, Part::vectors).no_wait = true;
        break;
      case early_update:
        calls_[0].no_apply = true;
        update();
        break;
      case updates_in_a_row:
        calls_[0].no_apply = true;
        apply();
        update().no_apply = true;
        update();
        break;
      case many_applies:
        for (int i = 0; i < many_calls; ++i) apply();
        break;
      case many_updates:
        for (int i = 0; i < many_calls; ++i) update();
        break;
      default:
        break;
    }
    return std::move(calls_);
  }

 private:
  Call& then(Step step, ProblemPtr problem) {
    call_.step = step;
    call_.problem = std::move(problem);
    return calls_.emplace_back(call_);
  }

  Call& then(Step step, Part part) {
    return then(step, call_.problem->varied(target_.contract(), part, random_));
  }

  Call& apply() { return then(Step::apply, Part::vectors); }
  Call& update() { return then(Step::update, Part::matrix); }

  void move_each_vector() {
    const Contract& contract = target_.contract();
    const Arguments arguments = call_.problem->fitted(contract)->arguments(contract);
    for (const Array& array : arguments.arrays) {
      if (array.part == Part::vectors) apply().moved = {array.name};
    }
    update().moved = {arguments.output().name};
  }

  Call twin() {
    Call second = call_;
    second.problem = call_.problem->varied(target_.contract(), Part::pattern, random_);
    return second;
  }

  Call unlike() {
    const std::vector<Dimension> dimensions = all_dimensions(target_);
    const Recipe small{{{"most_work", most_pairwise_work}}};
    return first_call(target_,
                      recipe_.get("growing", 0) != 0 ? sized(small, dimensions, Size::largest)
                                                     : randomized(small, dimensions, random_),
                      random_);
  }

  void set_beside(Call second) {
    calls_.emplace_back(std::move(second)).step = Step::beside;
    then(Step::back, Part::vectors);
    update();
  }

  const Target& target_;
  const Recipe& recipe_;
  Random random_;
  /// The latest of the first object.
  Call call_;
  Case calls_;
};

/// A pivot may be smaller than any entry, and must lie in the range too.
ProblemPtr within_magnitudes(const Problem& problem, const Contract& contract) {
  const Magnitudes range = *contract.magnitudes;
  for (Magnitudes narrowed = range;; narrowed.lo *= 16) {
    ProblemPtr scaled = problem.scaled_into(narrowed);
    const bool is_last = narrowed.lo >= std::min(range.lo * 0x1p16, range.hi / 0x1p8);
    if (is_last || scaled->fitted(contract)->expect(contract).solution.pivots.lo >= range.lo)
      return scaled;
  }
}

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
  if (!contract.has("non_null_arrays")) dimensions.push_back({"null when empty", {1, 0}});
  dimensions.push_back({"multiprocessors", {small_card, large_card}});
  dimensions.push_back({"liberties", {none, shuffled_blocks | stale_loads, divergent_lanes}});
  dimensions.push_back({"sequence", {single, new_patterns, new_values}});
  return dimensions;
}

Recipe randomized(Recipe recipe, const std::vector<Dimension>& dimensions, Random& random) {
  recipe.values.try_emplace("sequence", single);
  for (const Dimension& dimension : dimensions) {
    recipe.values.try_emplace(dimension.name, random.pick(dimension.values));
  }
  return recipe;
}

Recipe sized(Recipe recipe, const std::vector<Dimension>& dimensions, Size size) {
  for (const Dimension& dimension : dimensions) {
    if (!dimension.wide) continue;
    const auto [least, largest] = std::ranges::minmax(dimension.values);
    recipe.values[dimension.name] = size == Size::least ? least : largest;
  }
  return recipe;
}

Case realize(const Target& target, const Recipe& recipe) {
  Case calls = Sequencer(target, recipe).calls();
  if (target.contract().magnitudes) {
    for (Call& call : calls) call.problem = within_magnitudes(*call.problem, target.contract());
  }
  return fitted(std::move(calls), target.contract());
}

}  // namespace warpcheck
