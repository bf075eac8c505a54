// Branches, calls, barriers, and the instructions that are only hints.
#include <algorithm>

#include "interpreter/diagnosis.hpp"
#include "interpreter/instructions/lanewise.hpp"
#include "report/text.hpp"

namespace warpcheck::sim {
namespace {

void trap(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const bool lacks_workspace =
      !warp.launch->shape.cooperative &&
      std::ranges::any_of(warp.frame->function.code, [](const Instruction& other) {
        return other.text.ends_with("%envreg1");
      });
  abort_launch(warp, instruction, first_lane(lanes),
               lacks_workspace
                   ? "the kernel trapped: a barrier of the grid needs a cooperative launch"
                   : "the kernel trapped");
}

void sleep(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  warp.idle_cycles += warp.frame->get(instruction.sources[0], first_lane(lanes));
}

void await_previous_kernel(Warp& warp, const Instruction& /*instruction*/, LaneMask /*lanes*/) {
  warp.launch->await_previous_kernel();
}

std::vector<Slice> call_parameters(Decoder& d, std::size_t index) {
  std::vector<Slice> slices;
  for (const ptx::Operand& item : d.items(index)) {
    const auto parameter = d.parameter(item.name);
    if (!parameter || parameter->second) d.refuse("its arguments must be .param variables");
    slices.push_back(parameter->first);
  }
  return slices;
}

void decode_call(Decoder& d) {
  Call call;
  const bool returns = d.operand(0).kind == ptx::Operand::list;
  if (returns) call.results = call_parameters(d, 0);
  if (d.operand_count() > returns + 1U && d.operand(returns + 1).kind == ptx::Operand::list) {
    call.arguments = call_parameters(d, returns + 1);
  }
  const std::string_view name = d.operand(returns).name;
  const Module::Symbol* const symbol = d.module_symbol(name);
  if (d.is_register(name)) {
    d.emit(Flow::call, {d.source(returns, b64)});
  } else {
    call.builtin = builtin_named(name);
    if (call.builtin == nullptr) {
      if (symbol == nullptr || symbol->function == nullptr || symbol->function->is_kernel) {
        d.refuse(text("there is no PTX for the function ", demangle(name)));
      }
      call.callee = &d.kernel().callee(*symbol);
    }
    d.emit(Flow::call);
  }
  d.function().code.back().mode = d.function().calls.size();
  d.function().calls.push_back(std::move(call));
}

void decode_barrier(Decoder& d) {
  u32 mode = d.take("aligned") || d.opcode() == "bar" ? barrier_mode::aligned : 0;
  if (d.take("cluster")) {
    // A cluster is one block, so waiting for it is a barrier of the block.
    d.take_any({"release", "relaxed", "acquire"});
    if (d.take_one({"arrive", "wait"}) == 0) return;
    d.emit(Flow::barrier, {d.constant(0, 32), d.constant(0, 32)}).mode = mode;
    return;
  }
  d.take("cta");
  const unsigned action = d.take_one({"sync", "arrive", "red"});
  const bool reduces = action == 2;
  if (action == 1) mode |= barrier_mode::arrive_only;
  const bool has_count = d.operand_count() == (reduces ? 4 : 2);
  const Operand number = d.source(reduces, b32);
  const Operand count = has_count ? d.source(reduces + 1, b32) : d.constant(0, 32);
  if (!reduces) {
    d.emit(Flow::barrier, {number, count}).mode = mode;
    return;
  }
  mode |= barrier_mode::count << d.take_one({"popc", "and", "or"});
  const Operand result = d.destination(0, d.take_type());
  Instruction& barrier =
      d.emit(Flow::barrier, {number, count, d.source(d.operand_count() - 1, pred)});
  barrier.mode = mode;
  barrier.destinations[0] = result;
  barrier.destination_count = 1;
}

bool is_hint(std::string_view opcode) {
  constexpr std::string_view hints[] = {"prefetch", "prefetchu", "applypriority", "pmevent",
                                        "setmaxnreg"};
  return std::ranges::count(hints, opcode) != 0;
}

}  // namespace

bool decode_control(Decoder& decoder) {
  Decoder& d = decoder;
  const std::string_view opcode = d.opcode();
  if (opcode == "bra") {
    d.emit_branch(d.label(d.operand(0).name));
  } else if (opcode == "brx" && d.take("idx")) {
    const u32 table = d.jump_table(d.operand(1).name);
    d.emit(Flow::table, {d.source(0, b32)}).mode = table;
  } else if (opcode == "call") {
    decode_call(d);
  } else if (opcode == "ret" || opcode == "exit") {
    d.emit(opcode == "exit" || d.in_kernel() ? Flow::exit : Flow::ret);
  } else if (opcode == "barrier" ||
             (opcode == "bar" && !d.statement().text.starts_with("bar.warp"))) {
    decode_barrier(d);
  } else if (opcode == "trap" || opcode == "brkpt") {
    d.emit(trap, Taint::handled, {}, {});
  } else if (opcode == "nanosleep") {
    d.emit(sleep, Taint::handled, {}, {d.source(0, d.take_type())});
  } else if (opcode == "griddepcontrol") {
    if (d.take_one({"launch_dependents", "wait"}) == 1)
      d.emit(await_previous_kernel, Taint::handled, {}, {});
  } else if (opcode == "createpolicy") {
    d.take_prefixed("");
    emit_move(d, d.destination(0, b64), d.constant(0, 64));
  } else if (is_hint(opcode)) {
    d.take_prefixed("");
  } else {
    return false;
  }
  d.take("uni");
  return true;
}

}  // namespace warpcheck::sim
