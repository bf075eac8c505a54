// Finds what becomes of the values that a kernel reads, by following them through its functions.
#include <algorithm>
#include <map>

#include "interpreter/control_flow.hpp"
#include "interpreter/flow_graph.hpp"
#include "interpreter/layout.hpp"
#include "interpreter/loop_bounds.hpp"
#include "interpreter/single_assignment.hpp"

namespace warpcheck::sim {
namespace {

using Node = FlowGraph::Node;
using Via = FlowGraph::Via;

bool is_strong_read(const Instruction& instruction) {
  const MemoryAccess& access = instruction.access;
  return access.action && access.action != Action::store && access.order.is_strong();
}

/// The index of the slice that starts there, or the count of slices.
std::size_t index_at(std::span<const Slice> slices, std::uint64_t offset) {
  return std::ranges::find(slices, offset, &Slice::offset) - slices.begin();
}

/// One function's nodes. Each member that is a node is the first of a range.
struct Part {
  Function& function;
  const Draft& draft;
  std::vector<BasicBlock> blocks;
  SingleAssignment values;
  Node registers;
  Node parameters;
  Node result;
  Node call_results;
  /// For each block: that it runs, and which way it branches.
  Node runs;
  Node branches;
  /// The function's own registers that point into local or shared memory.
  std::vector<bool> points_inside;
  /// It, or a function that it calls, has a volatile or atomic read.
  bool reads_strongly = false;

  Node node(Operand operand) const { return registers + operand.slot; }
  std::optional<std::uint64_t> constant(Operand operand) const {
    return draft.registers[values.originals[operand.slot]].constant;
  }
  bool is_constant(Operand operand) const { return constant(operand).has_value(); }
  std::span<const Instruction> code_of(const BasicBlock& block) const {
    return std::span(values.code).subspan(block.first, block.end - block.first);
  }
};

class UseFinder {
 public:
  explicit UseFinder(std::span<const Decoded> functions) {
    for (const auto& [function, draft] : functions) add_part(*function, draft);
    find_strong_readers();
    for (const auto& [function, draft] : functions) connect(parts_.at(function));
  }

  void annotate(KernelTraits& traits) {
    const FlowGraph::Solution uses = graph_.uses();
    const std::vector<bool> after_update = graph_.reached_from(updates_);
    for (auto& [function, part] : parts_) {
      for (std::uint32_t block = 0; block < part.blocks.size(); ++block) {
        for (std::uint32_t at = part.blocks[block].first; at < part.blocks[block].end; ++at) {
          Instruction& analyzed = part.values.code[at];
          Instruction& original = part.function.code[at];
          original.uses = analyzed.uses = uses_of_results(part, analyzed, uses.within_call);
          original.is_guarded = after_update[part.runs + block];
          note_traits(part, analyzed, uses_of_results(part, analyzed, uses.anywhere), traits);
        }
      }
    }
  }

 private:
  /// For each size of access, what local or shared memory holds: the part that was stored through
  /// a pointer known to lead there, and the part that was stored through any other.
  struct Memory {
    Node inside;
    Node anywhere;
  };

  void add_part(Function& function, const Draft& draft) {
    std::vector<BasicBlock> blocks = basic_blocks(function);
    const std::size_t count = blocks.size();
    SingleAssignment values(function, blocks, draft.registers.size());
    const std::size_t registers = values.originals.size();
    Part part{function,
              draft,
              std::move(blocks),
              std::move(values),
              graph_.add_nodes(registers),
              graph_.add_nodes(function.parameters.size()),
              graph_.add_nodes(1),
              graph_.add_nodes(function.calls.size()),
              graph_.add_nodes(count),
              graph_.add_nodes(count),
              std::vector<bool>(draft.registers.size())};
    graph_.add_use(part.result, use::returned);
    for (const Instruction& instruction : function.code) {
      if (instruction.access.action || instruction.destination_count == 0) continue;
      const bool derived = std::ranges::any_of(instruction.used_sources(), [&](Operand source) {
        return part.points_inside[source.slot];
      });
      if (derived || instruction.points_inside) {
        part.points_inside[instruction.destinations[0].slot] = true;
      }
    }
    parts_.emplace(&function, std::move(part));
  }

  /// Null unless the instruction calls one of the functions by name.
  const Part* callee_of(const Part& part, const Instruction& instruction) const {
    if (instruction.flow != Flow::call) return nullptr;
    const auto callee = parts_.find(part.function.calls[instruction.mode].callee);
    return callee != parts_.end() ? &callee->second : nullptr;
  }

  bool reads_strongly(const Part& part, std::span<const Instruction> code) const {
    return std::ranges::any_of(code, [&](const Instruction& instruction) {
      const Part* const callee = callee_of(part, instruction);
      return is_strong_read(instruction) || (callee != nullptr && callee->reads_strongly);
    });
  }

  void find_strong_readers() {
    for (bool grew = true; std::exchange(grew, false);) {
      for (auto& [function, part] : parts_) {
        if (part.reads_strongly || !reads_strongly(part, function->code)) continue;
        part.reads_strongly = grew = true;
      }
    }
  }

  void connect(const Part& part) {
    unread_parameters_.assign(part.function.parameters.size(), true);
    for (const auto& [from, to] : part.values.merges)
      graph_.connect(part.registers + from, part.registers + to);
    for (std::uint32_t index = 0; index < part.blocks.size(); ++index) {
      const BasicBlock& block = part.blocks[index];
      const Node runs = part.runs + index;
      const Node branch = part.branches + index;
      for (const Instruction& instruction : part.code_of(block)) connect(part, instruction, runs);
      for (const Operand condition : part.code_of(block).back().used_sources()) {
        graph_.connect(part.node(condition), branch);
        graph_.connect(runs, branch, Via::control);
        graph_.add_use(branch, use::matters | use::tested);
      }
      for (const std::uint32_t dependent : block.dependents) {
        graph_.connect(branch, part.runs + dependent, Via::control);
      }
      if (block.loop_end != 0) mark_polls(part, index, block.loop_end);
    }
    // A struct is reached through its address.
    for (std::size_t i = 0; i < unread_parameters_.size(); ++i) {
      if (unread_parameters_[i]) graph_.add_use(part.parameters + i, use::matters);
    }
  }

  /// The branches that leave a loop with a strong read, other than that of its own bound.
  void mark_polls(const Part& part, std::uint32_t head, std::uint32_t end) {
    const BasicBlock whole{part.blocks[head].first, part.blocks[end - 1].end};
    const std::span<const Instruction> code = part.code_of(whole);
    if (!reads_strongly(part, code)) return;
    const Registers bounds =
        bounds_of_loop(std::span(part.function.code).subspan(whole.first, code.size()));
    const auto is_outside = [&](std::uint32_t block) { return block < head || block >= end; };
    std::vector<std::uint32_t> exits;
    bool polls = false;
    for (std::uint32_t block = head; block < end; ++block) {
      const bool leaves = std::ranges::any_of(part.blocks[block].successors, is_outside);
      if (leaves) exits.push_back(block);
      for (const Instruction& read : part.code_of(part.blocks[block])) {
        const bool is_bound = leaves && read.access.action == Action::load &&
                              bounds.contains(part.values.originals[read.destinations[0].slot]);
        polls = polls || (!is_bound && reads_strongly(part, {&read, 1}));
      }
    }
    if (!polls) return;
    for (const std::uint32_t block : exits) graph_.add_use(part.branches + block, use::polled);
  }

  void connect(const Part& part, const Instruction& instruction, Node runs) {
    for (const Operand result : instruction.used_destinations()) {
      graph_.connect(runs, part.node(result), Via::control);
    }
    if (instruction.access.parameter) return connect_parameter(part, instruction, runs);
    if (instruction.access.action) return connect_access(part, instruction, runs);
    if (const Part* const callee = callee_of(part, instruction)) {
      graph_.connect(callee->result, part.call_results + instruction.mode, Via::result);
    }
    if (instruction.ends_block()) return;

    std::span<const Operand> sources = instruction.used_sources();
    if (instruction.flow == Flow::collective) {
      graph_.add_use(part.node(sources.front()), use::lane_mask);
      sources = sources.subspan(1);
    }
    Uses own = instruction.taint == Taint::handled ? use::matters : 0;
    if (instruction.compares_size) {
      const bool with_constant = part.is_constant(sources[0]) || part.is_constant(sources[1]);
      own |= use::matters | use::bounded | (with_constant ? 0 : use::ranked);
    }
    for (const Operand source : sources) {
      if (part.is_constant(source)) continue;
      graph_.add_use(part.node(source), own);
      for (const Operand result : instruction.used_destinations()) {
        graph_.connect(part.node(source), part.node(result));
      }
    }
  }

  void connect_access(const Part& part, const Instruction& instruction, Node runs) {
    const MemoryAccess& access = instruction.access;
    const bool strong = access.order.is_strong();
    const Operand address = instruction.sources[0];
    const auto values = instruction.used_sources().subspan(1);
    const bool links = strong && access.action == Action::load;
    graph_.add_use(part.node(address), use::matters | (links ? use::followed : 0));
    for (const Operand value : values) {
      const bool rewrites = strong && access.action == Action::store;
      graph_.add_use(part.node(value), use::matters | (rewrites ? use::rewritten : 0));
    }
    if (access.action == Action::compare_and_swap)
      graph_.add_use(part.node(values[0]), use::expected);
    if (is_update(*access.action)) {
      for (const Operand old : instruction.used_destinations()) updates_.push_back(part.node(old));
      return;
    }

    const bool inside = access.space == Space::local || access.space == Space::shared ||
                        part.points_inside[part.values.originals[address.slot]];
    const bool outside = !inside && (strong || access.space != Space::generic);
    const Memory memory = memory_of(access.element_bytes);
    if (access.action == Action::store) {
      const Node stored = inside ? memory.inside : memory.anywhere;
      // What is passed through volatile memory is a value of its own to the reader.
      const bool vague = outside || strong;
      for (const Operand value : values) {
        graph_.connect(part.node(value), stored, vague ? Via::chance : Via::data);
      }
      graph_.connect(runs, stored, vague ? Via::chance : Via::control);
    }
    for (const Operand loaded : instruction.used_destinations()) {
      graph_.connect(memory.inside, part.node(loaded), outside ? Via::chance : Via::memory);
      graph_.connect(memory.anywhere, part.node(loaded), inside ? Via::memory : Via::chance);
    }
  }

  Memory memory_of(unsigned bytes) {
    if (!memories_.contains(bytes)) memories_[bytes] = {graph_.add_nodes(1), graph_.add_nodes(1)};
    return memories_[bytes];
  }

  /// A call's arguments are stored just before it, and its results loaded just after it.
  void connect_parameter(const Part& part, const Instruction& instruction, Node runs) {
    const Function& function = part.function;
    const std::uint64_t offset = *instruction.access.parameter;
    const auto is_call = [](const Instruction& other) { return other.flow == Flow::call; };
    const std::span code(part.values.code);
    const std::size_t at = &instruction - code.data();

    if (instruction.access.action == Action::load) {
      const std::size_t own = index_at(function.parameters, offset);
      const bool is_own = !part.draft.is_kernel && own < function.parameters.size();
      const auto call = std::find_if(code.rend() - at, code.rend(), is_call);
      if (!is_own && call == code.rend()) return;
      if (is_own) unread_parameters_[own] = false;
      for (const Operand loaded : instruction.used_destinations()) {
        graph_.connect(is_own ? part.parameters + own : part.call_results + call->mode,
                       part.node(loaded));
      }
      return;
    }

    const auto values = instruction.used_sources().subspan(1);
    if (index_at(function.results, offset) < function.results.size()) {
      graph_.connect(runs, part.result, Via::control);
      for (const Operand value : values) graph_.connect(part.node(value), part.result);
      return;
    }
    const auto call = std::find_if(code.begin() + at, code.end(), is_call);
    for (const Operand value : values) {
      const Part* const callee = call != code.end() ? callee_of(part, *call) : nullptr;
      const std::size_t index =
          callee != nullptr ? index_at(function.calls[call->mode].arguments, offset) : 0;
      if (callee == nullptr || index >= callee->function.parameters.size()) {
        graph_.add_use(part.node(value), use::matters);
        continue;
      }
      const Node parameter = callee->parameters + index;
      graph_.connect(part.node(value), parameter, Via::argument);
      graph_.connect(part.node(value), part.call_results + call->mode, Via::call, parameter);
    }
  }

  static Uses uses_of_results(const Part& part, const Instruction& instruction,
                              std::span<const Uses> uses) {
    if (instruction.flow == Flow::call) return uses[part.call_results + instruction.mode];
    Uses all = 0;
    for (const Operand result : instruction.used_destinations()) all |= uses[part.node(result)];
    return all;
  }

  static void note_traits(const Part& part, const Instruction& instruction, Uses anywhere,
                          KernelTraits& traits) {
    const MemoryAccess& access = instruction.access;
    if (!access.action || !access.order.is_strong()) return;
    if (access.action == Action::store) traits.has_strong_stores = true;
    if (access.action == Action::compare_and_swap) traits.has_compare_and_swap = true;
    if ((anywhere & ~use::returned) == 0) return;
    traits.notices_divergence = true;
    if ((anywhere & use::tested) != 0) traits.flag_sizes |= access.element_bytes;
    if ((anywhere & use::polled) != 0) traits.polls = true;
    // In a function of its own, an atomic addition may be given any operand.
    const bool may_only_read =
        access.action == Action::load || access.action == Action::exchange ||
        (access.action != Action::compare_and_swap &&
         (!part.draft.is_kernel || part.constant(instruction.sources[1]) == 0U));
    if (may_only_read && (instruction.uses & (use::polled | use::expected)) == 0) {
      traits.reads_payloads = true;
    }
  }

  FlowGraph graph_;
  std::map<const Function*, Part> parts_;
  std::map<unsigned, Memory> memories_;
  /// The results of atomic operations.
  std::vector<Node> updates_;
  /// Of the function that is being connected.
  std::vector<bool> unread_parameters_;
};

}  // namespace

void find_value_uses(std::span<const Decoded> functions, KernelTraits& traits) {
  UseFinder(functions).annotate(traits);
}

}  // namespace warpcheck::sim
