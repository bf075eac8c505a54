#include "session/declarations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include <warpcheck/number.hpp>

namespace warpcheck {
namespace {

[[noreturn]] void refuse(const std::string& cause) { throw std::invalid_argument(cause); }

/// Subjects of all types share the operation, so the widths go once they are checked.
void check_types(Operand& operand, const Contract& contract) {
  const bool has_elements = operand.kind != OperandKind::scalar;
  for (const auto& [property, width, type] :
       {std::tuple{"real", sizeof(Number), "T"}, {"integer", size_of(contract.index), "Index"}}) {
    if (!operand.has(property)) continue;
    const double found = std::exchange(operand.properties[property].lo, 0);
    if (found != static_cast<double>(width) && (has_elements || operand.has("real")))
      refuse(
          fmt::format("operand \"{}\": it must be declared with the type {}", operand.name, type));
  }
}

/// With no reference, the predicate has all outputs to itself.
void check_mathematics(SubjectInfo& subject) {
  const std::set<HostTask>& code = subject.host_code;
  const bool computes =
      code.contains(HostTask::reference) || code.contains(HostTask::tracked_reference);
  const bool judges = code.contains(HostTask::judge);
  if (!computes && !judges)
    refuse(subject.contract.operation + " needs a member reference(), or judge(), or both");
  for (Operand& operand : subject.operands) {
    const bool written =
        operand.kind == OperandKind::output || operand.kind == OperandKind::updated;
    if (!computes && written) operand.properties.try_emplace("judged");
    if (!computes && operand.kind == OperandKind::result)
      refuse(fmt::format("operand \"{}\": a sparse result needs a reference()", operand.name));
    if (!judges && operand.has("judged"))
      refuse(fmt::format("operand \"{}\": .judged() needs a member judge()", operand.name));
  }
}

void narrow_contract(const Operation& operation, Contract& contract) {
  if (operation.block_sizes.empty()) contract.limits.erase("block_sizes");
  const auto is_square = [](const Operand& a) { return a["rows"] == a["columns"]; };
  if (std::ranges::all_of(operation.matrices, is_square)) contract.features.erase("tall_matrices");
  if (operation.find("in_place") == nullptr &&
      (contract.has("in_place") || contract.has("in_place_or_not")))
    refuse("it works in place, but no output says .may_overwrite()");
  for (const Operand& size : operation.sizes) {
    if (!size.has("between")) continue;
    const auto& [text, lo, hi] = size.property("between");
    const Range own = contract.limit(size.limit);
    contract.limits[size.limit] = {std::max(own.lo, position(std::max(lo, 0.0))),
                                   std::min(own.hi, position(std::min(hi, 0x1p62)))};
  }
}

}  // namespace

void give_operation(SubjectInfo& subject, Operations& known) {
  const std::string& name = subject.contract.operation;
  subject.operation = operation_named(name, known);
  if (subject.contract.has("stored_as(ldu)")) subject.contract.features.insert("square_blocks");
  if (subject.host_code.empty() && subject.operands.empty()) {
    if (!subject.operation) refuse("this warpcheck has no operation " + name);
    return;
  }
  const bool is_built_in = subject.operation && subject.operation->expect;
  if (is_built_in && subject.operands.empty()) return;
  if (is_built_in) refuse(name + " is the name of a built-in operation; choose another");

  check_mathematics(subject);
  for (Operand& operand : subject.operands) check_types(operand, subject.contract);
  if (!subject.operation) {
    subject.operation = known.emplace_back(declared_operation(name, subject.operands));
  } else if (subject.operation->declared != subject.operands) {
    refuse("another operation, with other operands, is named " + name);
  }
  if (subject.contract.has("undeclared_field"))
    refuse("a field of " + name + " is in no call of declare(), and so would always be 0");
  narrow_contract(*subject.operation, subject.contract);
}

}  // namespace warpcheck
