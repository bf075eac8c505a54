#include "fuzzing/variation.hpp"

#include <cmath>

#include "fuzzing/element_edits.hpp"
#include "operands/reductions.hpp"

namespace warpcheck {
namespace {

constexpr int64_t largest_size = 100'000;
constexpr int64_t most_steered_work = 200'000;
constexpr int64_t most_edited_work = 3'000;

/// Most cases are small, because many small ones find more than a few large.
int64_t draw_work(Random& random) {
  return random.one_in(200) ? most_steered_work : random.one_in(10) ? 20'000 : 3'000;
}

Range reach_of(const Dimension& dimension) {
  return {dimension.wide->lo, dimension.bounded ? dimension.wide->hi : largest_size};
}

int64_t draw_value(const Dimension& dimension, Random& random) {
  if (!dimension.wide || random.one_in(2)) return random.pick(dimension.values);
  const Range wide = *dimension.wide;
  if (dimension.bounded || random.one_in(2)) return random.integer(wide.lo, wide.hi);
  return reach_of(dimension).clamp(std::llround(std::exp2(random.real(0, 14))));
}

int64_t perturbed(const Dimension& dimension, int64_t value, Random& random) {
  if (!dimension.wide || random.one_in(3)) return draw_value(dimension, random);
  const std::vector<int64_t> near = {value + 1, value - 1, value + random.integer(-16, 16),
                                     2 * value, value / 2};
  return reach_of(dimension).clamp(random.pick(near));
}

/// Whether the left operand is a multiple of the size, and some other size would give the right
/// one.
bool scales_to_meet(double size, const protocol::NearMiss& miss) {
  return size > 0 && miss.left > size && miss.right > 0 && std::fmod(miss.left, size) == 0 &&
         std::fmod(miss.right, miss.left / size) == 0;
}

/// Guesses how an operand follows from a size: it is that size, give or take a constant, or a
/// multiple of it.
int64_t aimed(const Dimension& dimension, int64_t value, const protocol::NearMiss& miss,
              Random& random) {
  const auto size = static_cast<double>(value);
  auto [from, to] = std::pair(miss.left, miss.right);
  // Compilers put constants on the right.
  if (from != size && (to == size || random.one_in(4))) std::swap(from, to);
  const std::vector<double> guesses = {size + to - from, size + to - from, to,
                                       from != 0 ? size * to / from : to};
  const bool scales = scales_to_meet(size, miss) && !random.one_in(4);
  const double guess = std::clamp<double>(
      scales ? size * miss.right / miss.left : random.pick(guesses), -1, largest_size);
  const int64_t past = random.one_in(3) ? random.integer(-1, 1) : 0;
  return reach_of(dimension).clamp(std::llround(guess) + past);
}

/// The cheapest input is often a degenerate one, such as a single row that its pattern leaves
/// empty, where a size changes nothing.
void redraw_some_choices(Recipe& recipe, const std::vector<Dimension>& dimensions, Random& random) {
  for (const Dimension& dimension : dimensions) {
    if (dimension.wide || random.one_in(2)) continue;
    recipe.values[dimension.name] =
        random.one_in(2) ? dimension.values.front() : random.pick(dimension.values);
  }
}

int64_t value_in(const Recipe& recipe, const Dimension& dimension) {
  return recipe.get(dimension.name, dimension.values.front());
}

}  // namespace

Case Variation::calls_of(const Input& input) const {
  return input.calls.empty() ? realize(target_, *input.recipe) : input.calls;
}

std::optional<Input> Variation::draw(Random& random) const {
  Recipe recipe;
  for (const Dimension& each : dimensions_) recipe.values[each.name] = draw_value(each, random);
  if (random.one_in(2)) recipe.values["sequence"] = drawn_commands;
  if (!random.one_in(4)) recipe.values.erase("sequence");
  return finish(std::move(recipe), draw_work(random), nullptr, random);
}

std::optional<Input> Variation::vary(const Input& parent, Random& random) const {
  if (!parent.recipe || random.one_in(6)) return edit(parent, nullptr, random);
  Recipe recipe = *parent.recipe;
  const int64_t work = target_.operation.generator->work(target_.contract(), recipe);
  do {
    const Dimension& dimension = random.pick(dimensions_);
    recipe.values[dimension.name] = perturbed(dimension, value_in(recipe, dimension), random);
  } while (!random.one_in(3));
  const int64_t most = std::min(std::max(draw_work(random), work + work / 2), most_steered_work);
  return finish(std::move(recipe), most, nullptr, random);
}

std::optional<Input> Variation::steer(const Input& parent, const protocol::NearMiss& miss,
                                      Random& random) const {
  if (!parent.recipe || miss.is_real || random.one_in(10)) return edit(parent, &miss, random);
  Recipe recipe = *parent.recipe;
  std::vector<const Dimension*> sizes;
  for (const Dimension& dimension : dimensions_) {
    if (!dimension.wide) continue;
    const auto value = static_cast<double>(value_in(recipe, dimension));
    const bool is_operand =
        std::abs(value - miss.left) <= 1 || value == miss.right || scales_to_meet(value, miss);
    sizes.insert(sizes.end(), is_operand ? 6 : 1, &dimension);
  }
  if (sizes.empty()) return std::nullopt;
  const Dimension& size = *random.pick(sizes);
  const int64_t value = aimed(size, value_in(recipe, size), miss, random);
  // A guess that ends at the limit is far from any that would do, and costly.
  if (value == largest_size) return std::nullopt;
  recipe.values[size.name] = value;
  if (random.one_in(2)) redraw_some_choices(recipe, dimensions_, random);
  const int64_t work = target_.operation.generator->work(target_.contract(), *parent.recipe);
  const int64_t most = random.one_in(4) ? most_steered_work : std::max<int64_t>(20'000, work);
  return finish(std::move(recipe), std::min(most, most_steered_work), &size, random);
}

std::optional<Input> Variation::finish(Recipe recipe, int64_t most_work, const Dimension* kept,
                                       Random& random) const {
  // That limit would cut sizes unseen, and steering must know them.
  recipe.values.erase("most_work");
  // No two shards draw the same data.
  const Shard shard = target_.options.shard;
  recipe.values["seed"] = random.integer(0, int64_t{1} << 36) * shard.count + shard.index;

  std::vector<const Dimension*> sizes;
  for (const Dimension& dimension : dimensions_) {
    if (dimension.wide && &dimension != kept) sizes.push_back(&dimension);
  }
  constexpr int most_halvings = 60;
  for (int i = 0; target_.operation.generator->work(target_.contract(), recipe) > most_work; ++i) {
    if (i == most_halvings || sizes.empty()) return std::nullopt;
    const Dimension& size = *random.pick(sizes);
    const int64_t value = value_in(recipe, size);
    if (value > 1) recipe.values[size.name] = reach_of(size).clamp(value / 2);
  }
  return Input{realize(target_, recipe), recipe};
}

std::optional<Input> Variation::edit(const Input& parent, const protocol::NearMiss* miss,
                                     Random& random) const {
  const Contract& contract = target_.contract();
  if (parent.recipe &&
      target_.operation.generator->work(contract, *parent.recipe) > most_edited_work) {
    return std::nullopt;
  }
  Call call = calls_of(parent).front();
  if (call.invalid_argument) return std::nullopt;
  const Reduction& reduction = random.pick(target_.operation.reductions);
  const int64_t length = reduction.length(call.problem);
  if (miss != nullptr || random.one_in(2)) {
    if (call.problem.work() > most_edited_work ||
        !change_element(call.problem, contract, miss, random))
      return std::nullopt;
  } else if (length == 0 || random.one_in(4)) {
    const auto part = static_cast<Part>(random.integer(0, 2));
    call.problem = target_.operation.generator->redraw(call.problem, contract, part, random);
  } else {
    const int64_t first = random.integer(0, length - 1);
    const int64_t last = random.one_in(2) ? first + 1 : random.integer(first + 1, length);
    const std::optional<Problem> simpler = reduced(call.problem, reduction, first, last);
    if (!simpler) return std::nullopt;
    call.problem = *simpler;
  }
  return Input{fitted({call}, contract)};
}

}  // namespace warpcheck
