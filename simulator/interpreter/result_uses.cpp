// Which results are dropped. nvcc writes `atom` whether or not anything looks at the old value.
#include <algorithm>
#include <utility>

#include "interpreter/layout.hpp"

namespace warpcheck::sim {
namespace {

bool is_move(const Instruction& instruction) {
  return instruction.text.starts_with("mov.") && instruction.destination_count == 1;
}

bool stores_own_result(const Instruction& instruction) {
  return instruction.text.starts_with("st.param") &&
         instruction.text.find("[func_retval") != std::string_view::npos;
}

bool loads_parameter(const Instruction& instruction) {
  return instruction.text.starts_with("ld.param");
}

/// The most that any path does with each register.
std::vector<Use> uses_of_registers(const Function& function, const Draft& draft) {
  std::vector<Use> uses(draft.registers.size(), Use::none);
  for (bool grew = true; std::exchange(grew, false);) {
    for (auto user = function.code.rbegin(); user != function.code.rend(); ++user) {
      const Use use = is_move(*user)             ? uses[user->destinations[0].slot]
                      : stores_own_result(*user) ? Use::returned
                                                 : Use::used;
      for (const Operand source : std::span(user->sources).first(user->source_count)) {
        if (uses[source.slot] >= use) continue;
        uses[source.slot] = use;
        grew = true;
      }
    }
  }
  return uses;
}

}  // namespace

void find_result_uses(Function& function, const Draft& draft) {
  const std::vector<Use> uses = uses_of_registers(function, draft);
  const auto use_of = [&](const Instruction& instruction) {
    return instruction.destination_count == 1 ? uses[instruction.destinations[0].slot] : Use::used;
  };
  std::vector<Instruction>& code = function.code;
  for (std::size_t i = 0; i < code.size(); ++i) {
    code[i].result_use = use_of(code[i]);
    if (code[i].flow != Flow::call) continue;
    // A scalar result is fetched by one load, after the instruction that gives its address.
    const std::vector<Slice>& results = function.calls[code[i].mode].results;
    if (results.size() == 1 && i + 2 < code.size() && loads_parameter(code[i + 2]) &&
        code[i + 2].access.bytes() == results[0].bytes) {
      code[i].result_use = use_of(code[i + 2]);
    }
  }
}

}  // namespace warpcheck::sim
