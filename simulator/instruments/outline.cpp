#include "instruments/outline.hpp"

#include <unordered_map>

namespace warpcheck::sim {
namespace {

bool ends_block(const ptx::Statement& statement) {
  const std::string_view opcode = statement.opcode;
  return opcode == "bra" || opcode == "brx" || opcode == "ret" || opcode == "exit" ||
         opcode == "trap";
}

bool has_outcomes(const ptx::Statement& statement) {
  const auto type = type_of(statement);
  if (!type || statement.guard || statement.operands.size() < 3) return false;
  if (statement.opcode == "setp") return !type->is_half();
  return type->kind == ptx::Type::predicate &&
         (statement.opcode == "and" || statement.opcode == "or");
}

/// nvcc numbers labels and local variables by the function's place in its file.
class StatementDigest {
 public:
  StatementDigest(const ptx::Function& function, const ptx::Body& body,
                  std::vector<std::string_view>& outside_names)
      : outside_names_(outside_names) {
    for (const ptx::Label& label : body.labels) own_.emplace(label.name, label.statement);
    for (const auto* variables : {&function.parameters, &function.results, &body.variables}) {
      for (const ptx::Variable& variable : *variables) {
        own_.emplace(variable.name, own_.size());
        digest_ << variable.bytes << variable.alignment;
      }
    }
    for (const ptx::Label& label : body.labels) {
      for (const std::string_view target : label.targets) digest_ << own_[target];
    }
    for (const ptx::Statement& statement : body.statements) {
      digest_ << statement.opcode;
      for (const std::string_view modifier : statement.modifiers) digest_ << modifier;
      if (statement.guard) add(*statement.guard);
      for (const ptx::Operand& operand : statement.operands) add(operand);
    }
    digest_ << function.max_threads;
  }

  std::uint64_t value() const { return digest_.value(); }

 private:
  void add(const ptx::Operand& operand) {
    digest_ << 2U * operand.kind + operand.negated << operand.value;
    if (const auto own = own_.find(operand.name); own != own_.end()) {
      digest_ << own->second;
    } else if (operand.name.empty() || operand.name.starts_with('%')) {
      digest_ << operand.name;
    } else {
      outside_names_.push_back(operand.name);
    }
    for (const ptx::Operand& item : operand.items) add(item);
  }

  std::vector<std::string_view>& outside_names_;
  std::unordered_map<std::string_view, std::uint64_t> own_;
  Digest digest_;
};

}  // namespace

Outline::Outline(const ptx::Function& function, const ptx::Body& body)
    : sites(body.statements.size()) {
  digest = StatementDigest(function, body, outside_names).value();
  id = (Digest() << function.name << digest).value();
  for (const ptx::Label& label : body.labels) {
    if (label.statement < sites.size()) sites[label.statement].leads_block = true;
  }
  const auto take = [this](std::uint32_t count) { return (counters += count) - count; };
  for (std::size_t i = 0; i < sites.size(); ++i) {
    Site& site = sites[i];
    site.leads_block = site.leads_block || i == 0 || ends_block(body.statements[i - 1]);
    site.block = site.leads_block ? take(1) : sites[i - 1].block;
    if (body.statements[i].guard) site.guard = take(2);
    if (has_outcomes(body.statements[i])) site.outcomes = take(4);
  }
}

Digest& Digest::operator<<(std::string_view bytes) {
  for (const unsigned char byte : bytes) value_ = (value_ ^ byte) * 0x100000001b3;
  value_ = (value_ ^ 0xff) * 0x100000001b3;
  return *this;
}

Digest& Digest::operator<<(std::uint64_t number) {
  return *this << std::string_view(reinterpret_cast<const char*>(&number), sizeof number);
}

std::optional<ptx::Type> type_of(const ptx::Statement& statement) {
  return statement.modifiers.empty() ? std::nullopt : ptx::type_named(statement.modifiers.back());
}

}  // namespace warpcheck::sim
