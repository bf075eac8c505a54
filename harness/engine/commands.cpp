#include "engine/commands.hpp"

#include <rapidcheck.h>
#include <rapidcheck/state.h>

#include "model/random_recipes.hpp"

namespace warpcheck {
namespace {

using enum ObjectCommand;
using Script = std::vector<ObjectCommand>;

/// More than a counter of 8 bits, or any usual ring of buffers, holds.
constexpr int many_calls = 300;
constexpr int most_drawn = 12;

/// All that decides which command may come next.
struct Objects {
  const Contract* contract;
  int set_aside = 0;
  ObjectCommand last = new_pattern;

  bool allows(ObjectCommand command) const {
    const bool may_move = !contract->has("fixed_vectors");
    const bool may_hurry =
        may_move && !contract->has("overwrites_inputs") && last != leave_unapplied;
    switch (command) {
      case apply_at_once:
        return may_hurry;
      case update_at_once:
        return may_hurry && contract->has("update");
      case move_vectors:
        return may_move;
      case leave_unapplied:
        return contract->has("set_up") &&
               (last == update || last == new_pattern || last == set_up_twin);
      case set_up_twin:
      case set_up_stranger:
        return contract->has("set_up") && !contract->has("one_object_at_a_time");
      case go_back:
        return set_aside > 0;
      default:
        return true;
    }
  }
};

/// The system under test is a script, since workers make the calls, and as often as is needed.
class Command final : public rc::state::Command<Objects, Script> {
 public:
  explicit Command(ObjectCommand command) : command_(command) {}

  void checkPreconditions(const Objects& objects) const override {
    RC_PRE(objects.allows(command_));
  }

  void apply(Objects& objects) const override {
    objects.last = command_;
    if (command_ == set_up_twin || command_ == set_up_stranger) ++objects.set_aside;
    if (command_ == go_back) --objects.set_aside;
  }

  void run(const Objects&, Script& script) const override { script.push_back(command_); }

 private:
  ObjectCommand command_;
};

Script drawn_script(const Contract& contract, std::uint64_t seed) {
  const auto any_command = [](const Objects&) {
    return rc::gen::map(
        rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, static_cast<int>(go_back) + 1)),
        [](int number) -> std::shared_ptr<const rc::state::Command<Objects, Script>> {
          return std::make_shared<Command>(static_cast<ObjectCommand>(number));
        });
  };
  const Objects first{&contract};
  const std::scoped_lock lock(rapidcheck_mutex());
  Script script;
  rc::state::runAll(
      rc::state::gen::commands(first, any_command)(rc::Random(seed), most_drawn).value(), first,
      script);
  return script;
}

}  // namespace

Script commands_of(int64_t sequence, const Contract& contract, std::uint64_t seed) {
  switch (sequence) {
    case new_patterns:
      return {new_pattern};
    case new_values:
      return {apply, update, update, apply};
    case new_addresses:
      return {move_vectors};
    case twin_objects:
      return {set_up_twin, go_back, update};
    case unlike_objects:
      return {set_up_stranger, go_back, update};
    case few_new_values:
      return Script(3, update_one_value);
    case back_to_back:
      return contract.has("update") ? Script{apply_at_once, apply_at_once, update_at_once}
                                    : Script{apply_at_once, apply_at_once};
    case early_update:
      return {leave_unapplied, update};
    case updates_in_a_row:
      return {leave_unapplied, apply, update, leave_unapplied, update};
    case many_applies:
      return Script(many_calls, apply);
    case many_updates:
      return Script(many_calls, update);
    case drawn_commands:
      return drawn_script(contract, seed);
    default:
      return {};
  }
}

}  // namespace warpcheck
