#include "engine/recipes.hpp"

#include "engine/commands.hpp"
#include "operands/placement.hpp"
#include "operands/scaling.hpp"

namespace warpcheck {
namespace {

std::string offset_of(const std::string& array) { return "offset of " + array; }

Call first_call(const Target& target, const Recipe& recipe, Random& random) {
  Call call{target.operation.generator->draw(target.contract(), recipe, random)};
  for (const std::string& array : target.operation.array_names()) {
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
        objects_{first_call(target, recipe, random_)},
        calls_(objects_) {}

  Case calls() && {
    const int64_t sequence = recipe_.get("sequence", single);
    for (const ObjectCommand command :
         commands_of(sequence, target_.contract(), recipe_.get("seed", 0)))
      obey(command);
    if (sequence == by_update) {
      then(Step::fresh, Part::matrix);
      calls_[0].step = Step::update;
      std::swap(calls_[0], calls_[1]);
    }
    return std::move(calls_);
  }

 private:
  void obey(ObjectCommand command) {
    using enum ObjectCommand;
    switch (command) {
      case apply:
      case apply_at_once:
        then(Step::apply, Part::vectors).no_wait = command == apply_at_once;
        break;
      case move_vectors:
        move_each_vector();
        break;
      case update:
        then(Step::update, Part::matrix);
        break;
      case update_at_once:
        then(Step::update, Part::vectors).no_wait = true;
        break;
      case update_one_value:
        then(Step::update, target_.operation.generator->nudge(objects_.back().problem, random_));
        break;
      case leave_unapplied:
        calls_.back().no_apply = true;
        break;
      case new_pattern:
        then(Step::again, Part::pattern);
        break;
      case set_up_twin:
        objects_.push_back(objects_.back());
        then(Step::beside, Part::pattern);
        break;
      case set_up_stranger:
        then(Step::beside, objects_.emplace_back(stranger()).problem);
        break;
      case go_back:
        objects_.pop_back();
        then(Step::back, Part::vectors);
        break;
    }
  }

  Call& then(Step step, Problem problem) {
    objects_.back().step = step;
    objects_.back().problem = std::move(problem);
    return calls_.emplace_back(objects_.back());
  }

  Call& then(Step step, Part part) {
    return then(step, target_.operation.generator->redraw(objects_.back().problem,
                                                          target_.contract(), part, random_));
  }

  void move_each_vector() {
    const Problem problem = fitted({objects_.back()}, target_.contract())[0].problem;
    std::set<std::string> outputs;
    for (const Array& array : arguments_of(problem, target_.contract()).arrays) {
      if (array.part == Part::vectors) then(Step::apply, Part::vectors).moved = {array.name};
      if (array.role != Role::input) outputs.insert(array.name);
    }
    then(Step::update, Part::matrix).moved = outputs;
  }

  Call stranger() {
    const std::vector<Dimension> dimensions = all_dimensions(target_);
    const Recipe small{{{"most_work", most_pairwise_work}}};
    return first_call(target_,
                      recipe_.get("growing", 0) != 0 ? sized(small, dimensions, Size::largest)
                                                     : randomized(small, dimensions, random_),
                      random_);
  }

  const Target& target_;
  const Recipe& recipe_;
  Random random_;
  /// The latest call of each that lives. The last is in use.
  std::vector<Call> objects_;
  Case calls_;
};

/// A pivot may be smaller than any entry, and must lie in the range too.
Problem within_magnitudes(const Problem& problem, const Contract& contract) {
  const Magnitudes range = *contract.magnitudes;
  const auto& expect = problem.operation().expect;
  for (Magnitudes narrowed = range;; narrowed.lo *= 16) {
    Problem scaled = scaled_into(problem, narrowed);
    scaled.fit(contract);
    const bool is_last = narrowed.lo >= std::min(range.lo * 0x1p16, range.hi / 0x1p8);
    if (is_last || !expect || expect(scaled, contract).solution.pivots.lo >= range.lo)
      return scaled;
  }
}

}  // namespace

std::vector<Dimension> all_dimensions(const Target& target) {
  const Contract& contract = target.contract();
  std::vector<Dimension> dimensions = target.operation.generator->dimensions(contract);
  for (const std::string& array : target.operation.array_names()) {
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
    for (Call& call : calls) call.problem = within_magnitudes(call.problem, target.contract());
  }
  return fitted(std::move(calls), target.contract());
}

}  // namespace warpcheck
