// The decoder's view of names: registers, variables and literals.
#include <algorithm>
#include <bit>

#include "interpreter/decoder.hpp"
#include "interpreter/windows.hpp"
#include "report/text.hpp"

namespace warpcheck::sim {
namespace {

std::uint64_t literal_bits(const ptx::Operand& literal, Type type) {
  if (type.kind == Type::predicate) return literal.value != 0;
  if (type.kind != Type::floating || type.is_half()) return literal.value;
  double real = static_cast<double>(static_cast<std::int64_t>(literal.value));
  if (literal.kind == ptx::Operand::f32) {
    if (type.bits == 32) return literal.value;
    real = std::bit_cast<float>(static_cast<std::uint32_t>(literal.value));
  } else if (literal.kind == ptx::Operand::f64) {
    real = std::bit_cast<double>(literal.value);
  }
  if (type.bits == 32) return std::bit_cast<std::uint32_t>(static_cast<float>(real));
  return std::bit_cast<std::uint64_t>(real);
}

/// nvcc keeps all local variables of a function in one array. It takes the address of each, and of
/// nothing within one, by adding its start to %SP or %SPL.
bool takes_local_address(const ptx::Statement& statement) {
  const auto& operands = statement.operands;
  return statement.text.starts_with("add.u64") && operands.size() == 3 &&
         (operands[1].name == "%SP" || operands[1].name == "%SPL") &&
         operands[2].kind == ptx::Operand::integer;
}

}  // namespace

Slice Decoder::declare(const ptx::Variable& variable, std::uint64_t& used,
                       bool is_kernel_parameter) {
  const std::uint64_t offset = (used + variable.alignment - 1) & ~(variable.alignment - 1);
  used = offset + variable.bytes;
  if (used > most_region_bytes) refuse(text(function_.name, " has too much local memory"));
  variables_[{variable.scope, variable.name}] = {&variable, offset, is_kernel_parameter};
  return {offset, variable.bytes};
}

void Decoder::declare_variables() {
  std::uint64_t kernel_bytes = 0;
  std::uint64_t& own_bytes = in_kernel() ? kernel_bytes : function_.parameter_bytes;
  for (const ptx::Variable& parameter : symbol_.function->parameters) {
    function_.parameters.push_back(declare(parameter, own_bytes, in_kernel()));
  }
  for (const ptx::Variable& result : symbol_.function->results) {
    function_.results.push_back(declare(result, own_bytes, in_kernel()));
  }
  // The parameters of calls in scopes side by side share their place.
  std::map<std::uint32_t, std::uint64_t> scope_bytes{{0, function_.parameter_bytes}};
  for (const ptx::Variable& variable : body_.variables) {
    if (variable.space == Space::local) {
      declare(variable, function_.variable_bytes, false);
    } else if (variable.space == Space::param) {
      std::uint32_t outer = variable.scope;
      while (!scope_bytes.contains(outer)) outer = body_.enclosing[outer];
      std::uint64_t& used =
          scope_bytes.try_emplace(variable.scope, scope_bytes[outer]).first->second;
      declare(variable, used, false);
      function_.parameter_bytes = std::max(function_.parameter_bytes, used);
    } else {
      variables_[{variable.scope, variable.name}] = {&variable};
    }
  }
}

void Decoder::separate_local_variables() {
  if (std::ranges::count(body_.variables, Space::local, &ptx::Variable::space) != 1) return;
  std::map<std::uint64_t, std::vector<ptx::Operand*>> uses;
  for (ptx::Statement& statement : body_.statements) {
    if (!takes_local_address(statement)) continue;
    ptx::Operand& start = statement.operands[2];
    if (start.value < function_.variable_bytes) uses[start.value].push_back(&start);
  }
  if (uses.size() > most_local_variables) return;
  for (const auto& [start, operands] : uses) {
    function_.variable_starts.push_back(start);
    for (ptx::Operand* const operand : operands) {
      operand->value += function_.variable_starts.size() * local_variable_spacing;
    }
  }
}

const Decoder::Declared* Decoder::find(std::string_view name) const {
  const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
  std::uint64_t number = 0;
  for (const char digit : name.substr(stem.size())) number = number * 10 + (digit - '0');
  for (std::uint32_t scope = statement_->scope;; scope = body_.enclosing[scope]) {
    auto found = variables_.find({scope, name});
    if (found != variables_.end() && found->second.variable->range == 0) return &found->second;
    found = variables_.find({scope, stem});
    if (found != variables_.end() && stem != name && number < found->second.variable->range) {
      return &found->second;
    }
    if (scope == 0) return nullptr;
  }
}

bool Decoder::is_register(std::string_view name) const {
  const Declared* const declared = find(name);
  return declared != nullptr && declared->variable->space == Space::reg;
}

std::optional<Operand> Decoder::find_register(std::string_view name) {
  const Declared* const declared = find(name);
  if (declared == nullptr || declared->variable->space != Space::reg) return std::nullopt;
  const ptx::Variable* const variable = declared->variable;
  if (variable->bytes > 8 || variable->bytes * 8 > variable->type.bits + 7U) {
    refuse("vector and 128-bit registers are not supported");
  }
  Operand& known = registers_[{variable, name}];
  if (known.bits == 0) known = temporary(variable->type.bits);
  return known;
}

Operand Decoder::temporary(unsigned bits) {
  if (bits > 64) refuse("128-bit values are not supported");
  draft_.registers.push_back({bits, std::nullopt});
  return {static_cast<std::uint32_t>(draft_.registers.size() - 1), bits};
}

Operand Decoder::constant(std::uint64_t value, unsigned bits) {
  if (bits < 64) value &= (std::uint64_t{1} << bits) - 1;
  Operand& known = constants_[{value, bits}];
  if (known.bits == 0) {
    known = temporary(bits);
    draft_.registers.back().constant = value;
  }
  return known;
}

Operand Decoder::carry_flag() {
  if (!carry_flag_) carry_flag_ = temporary(32);
  return *carry_flag_;
}

const ptx::Operand& Decoder::operand(std::size_t index) const {
  if (index >= operand_count()) refuse("it has too few operands");
  return statement_->operands[index];
}

std::span<const ptx::Operand> Decoder::items(std::size_t index) const {
  const ptx::Operand& written = operand(index);
  const bool several = written.kind == ptx::Operand::list || written.kind == ptx::Operand::pair;
  return several ? std::span(written.items) : std::span(&written, 1);
}

const Module::Symbol* Decoder::module_symbol(std::string_view name) const {
  return kernel_.module().find(*symbol_.file, name);
}

std::optional<std::pair<Slice, bool>> Decoder::parameter(std::string_view name) const {
  const Declared* const declared = find(name);
  if (declared == nullptr || declared->variable->space != Space::param) return std::nullopt;
  return {{{declared->offset, declared->variable->bytes}, declared->is_kernel_parameter}};
}

/// The address within the variable's own space, which `space` receives.
Operand Decoder::symbol_address(const ptx::Operand& written, unsigned bits, Space* space) {
  const Declared* const declared = find(written.name);
  const Module::Symbol* const symbol = declared == nullptr ? module_symbol(written.name) : nullptr;
  if (declared == nullptr && symbol == nullptr) refuse(text("nothing defines ", written.name));
  const ptx::Variable* const variable = declared != nullptr ? declared->variable : symbol->variable;
  *space = variable != nullptr ? variable->space : Space::generic;
  if (*space == Space::shared) {
    const void* const owner = declared != nullptr ? static_cast<const void*>(&symbol_) : symbol;
    return constant(kernel_.place_shared(*variable, owner) + written.value, bits);
  }
  if (declared == nullptr) return constant(symbol->address + written.value, bits);
  if (declared->is_kernel_parameter) {
    *space = Space::generic;
    return constant(parameter_window + declared->offset + written.value, bits);
  }
  if (*space != Space::local && *space != Space::param) refuse("a variable is in the wrong place");
  const Operand result = temporary(bits);
  emit_frame_address(*this, result, *space == Space::param, declared->offset + written.value);
  *space = Space::local;
  return result;
}

Operand Decoder::source(const ptx::Operand& written, Type type) {
  if (written.kind > ptx::Operand::f64) refuse("an operand should be a single value");
  if (written.kind != ptx::Operand::symbol) return constant(literal_bits(written, type), type.bits);
  auto value = find_register(written.name);
  if (!value) {
    if (!written.name.starts_with('%')) {
      Space space{};
      return symbol_address(written, type.bits, &space);
    }
    value = temporary(type.bits);
    if (!emit_special_register(*this, written.name, *value))
      refuse(text(written.name, " is unknown"));
  }
  if (written.value != 0) refuse("an offset from a register needs brackets");
  if (value->is_wide() != (type.bits == 64)) {
    const Operand resized = temporary(type.bits);
    emit_move(*this, resized, *value);
    return resized;
  }
  value->bits = std::min<unsigned>(value->bits, type.bits);
  return written.negated ? emit_not(*this, *value) : *value;
}

Operand Decoder::destination(const ptx::Operand& written, Type type, bool wider) {
  if (written.name == "_") return temporary(type.bits);
  const auto value = find_register(written.name);
  if (!value || written.kind != ptx::Operand::symbol) refuse("its result needs a register");
  if (value->bits < type.bits || (!wider && value->is_wide() != (type.bits == 64))) {
    refuse("its register has the wrong size");
  }
  return *value;
}

Operand Decoder::address(const ptx::Operand& written, MemoryAccess& access) {
  if (written.kind != ptx::Operand::address) refuse("an address needs brackets");
  access.offset = written.value;
  if (written.name.empty()) return constant(0, 64);
  if (const auto base = find_register(written.name)) {
    // Only a kernel's parameters have generic addresses.
    if (access.space == Space::param) access.space = in_kernel() ? Space::generic : Space::local;
    return *base;
  }
  return symbol_address({.name = written.name}, 64, &access.space);
}

}  // namespace warpcheck::sim
