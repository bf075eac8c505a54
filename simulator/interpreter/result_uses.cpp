// What becomes of results. nvcc writes `atom` whether or not anything looks at the old value.
#include <optional>
#include <utility>

#include "interpreter/layout.hpp"

namespace warpcheck::sim {
namespace {

constexpr Use any_use{.decides = true};

Use use_of_results(const Instruction& instruction, std::span<const Use> uses) {
  Use use;
  for (unsigned i = 0; i < instruction.destination_count; ++i) {
    use = use | uses[instruction.destinations[i].slot];
  }
  return use;
}

/// The value of the other of the instruction's two sources, if it is a constant.
std::optional<std::uint64_t> other_constant(const Instruction& user, unsigned index,
                                            const Draft& draft) {
  return draft.registers[user.sources[index == 0].slot].constant;
}

/// The result is that source, at most with a constant added or subtracted.
bool passes_on(const Instruction& user, unsigned index, const Draft& draft) {
  if (user.exact != Exact::sum && user.exact != Exact::difference) return user.exact == Exact::copy;
  return other_constant(user, index, draft).has_value();
}

Use use_of_source(const Instruction& user, unsigned index, std::span<const Use> uses,
                  const Draft& draft) {
  Use use = use_of_results(user, uses);
  // A test against zero asks who came first, and is also what nvcc makes of `n > 0`.
  use.matched = user.taint == Taint::equality
                    ? (use.decides || use.returned) && other_constant(user, index, draft) != 0U
                    : use.matched && passes_on(user, index, draft);
  if (user.taint != Taint::handled) return use;
  if (index == 0 && user.access.element_bytes != 0) return Use{.addresses = true} | use;
  const bool stores_own_result =
      user.text.starts_with("st.param") && user.text.find("[func_retval") != std::string_view::npos;
  return stores_own_result ? Use{.returned = true} : any_use;
}

/// All that any path does with each register.
std::vector<Use> uses_of_registers(const Function& function, const Draft& draft) {
  std::vector<Use> uses(draft.registers.size());
  for (bool grew = true; std::exchange(grew, false);) {
    for (auto user = function.code.rbegin(); user != function.code.rend(); ++user) {
      for (unsigned i = 0; i < user->source_count; ++i) {
        Use& use = uses[user->sources[i].slot];
        const Use more = use | use_of_source(*user, i, uses, draft);
        grew = std::exchange(use, more) != more || grew;
      }
    }
  }
  return uses;
}

/// The load that fetches the whole result of the call at `at`, if one does. It follows the
/// instruction that gives its address.
const Instruction* load_of_result(const Function& function, std::size_t at) {
  const std::vector<Slice>& results = function.calls[function.code[at].mode].results;
  if (results.size() != 1 || at + 2 >= function.code.size()) return nullptr;
  const Instruction& load = function.code[at + 2];
  const bool fetches = load.text.starts_with("ld.param") && load.access.bytes() == results[0].bytes;
  return fetches ? &load : nullptr;
}

}  // namespace

void find_result_uses(Function& function, const Draft& draft) {
  const std::vector<Use> uses = uses_of_registers(function, draft);
  for (std::size_t at = 0; at < function.code.size(); ++at) {
    Instruction& instruction = function.code[at];
    const Instruction* const holder =
        instruction.flow == Flow::call ? load_of_result(function, at) : &instruction;
    instruction.result_use = holder != nullptr ? use_of_results(*holder, uses) : any_use;
  }
}

}  // namespace warpcheck::sim
