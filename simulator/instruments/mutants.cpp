#include "instruments/mutants.hpp"

#include <algorithm>
#include <cstdlib>
#include <warpcheck/protocol/coverage.hpp>

#include "instruments/outline.hpp"
#include "report/findings.hpp"
#include "report/text.hpp"

namespace warpcheck::sim {
namespace {

using Word = std::string_view;

/// Opcodes that take each other's place. Between integers, `mul` and `div` differ in modifiers.
constexpr std::pair<Word, Word> other_operators[] = {
    {"add", "sub"}, {"sub", "add"}, {"min", "max"}, {"max", "min"}, {"and", "or"},
    {"or", "and"},  {"xor", "or"},  {"div", "rem"}, {"rem", "div"}};

/// A comparison, the one that differs for equal operands alone, and its opposite.
constexpr Word other_comparisons[][3] = {
    {"lt", "le", "ge"},    {"le", "lt", "gt"},    {"gt", "ge", "le"},    {"ge", "gt", "lt"},
    {"lo", "ls", "hs"},    {"ls", "lo", "hi"},    {"hi", "hs", "ls"},    {"hs", "hi", "lo"},
    {"ltu", "leu", "geu"}, {"leu", "ltu", "gtu"}, {"gtu", "geu", "leu"}, {"geu", "gtu", "ltu"},
    {"eq", "", "ne"},      {"ne", "", "eq"},      {"equ", "", "neu"},    {"neu", "", "equ"}};

/// The operands as they are written.
std::vector<std::string> split_operands(Word statement) {
  std::vector<std::string> operands(1);
  int depth = 0;
  for (const char c :
       statement.substr(std::min(statement.find_first_of(" \t\n"), statement.size()))) {
    depth += Word("[{(").find(c) != Word::npos ? 1 : Word("]})").find(c) != Word::npos ? -1 : 0;
    if (c == ',' && depth == 0) {
      operands.emplace_back();
    } else if (c > ' ') {
      operands.back() += c;
    }
  }
  return operands;
}

/// Finds the mutants of one statement.
class Mutator {
 public:
  Mutator(const ptx::Body& body, std::size_t index, std::vector<Mutant>& mutants)
      : statement_(body.statements[index]),
        index_(index),
        mutants_(mutants),
        opcode_(statement_.opcode),
        operands_(split_operands(statement_.text)) {}

  void run() {
    const bool synchronizes = (opcode_ == "bar" || opcode_ == "barrier") && has("sync");
    if (synchronizes) add("barrier removed", "");
    if (opcode_ == "fence" || opcode_ == "membar") add("fence removed", "");
    const auto type = type_of(statement_);
    if (!type || type->is_half() || operands_.size() != statement_.operands.size()) return;
    type_ = *type;
    suffix_ = text(".", statement_.modifiers.back(), " ");

    if (opcode_ == "setp") change_comparison();
    if (opcode_ == "shfl" && operands_.size() == 5) {
      add("shuffle from the next lane", text(".reg .b32 %changed; add.s32 %changed, ", operands_[2],
                                             ", 1;", with_operand(2, "%changed")));
    }
    const bool is_atomic = opcode_ == "atom" || opcode_ == "red";
    if (is_atomic) make_plain();
    if ((is_atomic || opcode_ == "ld" || opcode_ == "st") && !has("param")) change_access();
    if (operands_.size() >= 2) type_.is_real() ? change_real() : change_integer();
  }

 private:
  bool has(Word modifier) const { return std::ranges::count(statement_.modifiers, modifier) != 0; }

  void add(std::string change, std::string replacement) {
    mutants_.push_back({index_, std::move(change), std::move(replacement)});
  }

  /// The statement with its opcode, or one modifier, replaced.
  std::string with_word(Word old_word, Word new_word) const {
    std::string changed(opcode_ == old_word ? new_word : opcode_);
    for (const Word word : statement_.modifiers) {
      changed.append(".").append(word == old_word ? new_word : word);
    }
    for (const std::string& operand : operands_) {
      changed.append(&operand == operands_.data() ? " " : ", ").append(operand);
    }
    return changed + ";";
  }

  std::string with_operand(std::size_t index, std::string operand) {
    std::swap(operands_[index], operand);
    std::string changed = with_word({}, {});
    std::swap(operands_[index], operand);
    return changed;
  }

  void swap_word(Word what, Word old_word, Word new_word) {
    add(text(what, " ", old_word, " made ", new_word), with_word(old_word, new_word));
  }

  void change_comparison() {
    for (const auto& [comparison, nearest, opposite] : other_comparisons) {
      if (statement_.modifiers.front() != comparison) continue;
      if (!nearest.empty()) swap_word("comparison", comparison, nearest);
      swap_word("comparison", comparison, opposite);
    }
  }

  void change_access() {
    if (opcode_ == "st") add("store dropped", "");
    for (const Word order : {"acquire", "release", "acq_rel"}) {
      if (has(order)) swap_word("order", order, "relaxed");
    }
    const auto address =
        std::ranges::find(statement_.operands, ptx::Operand::address, &ptx::Operand::kind);
    if (address == statement_.operands.end() || address->name.empty()) return;
    // By whole vectors, as any smaller step would only be misaligned.
    const std::int64_t step = type_.bits / 8 * (has("v4") ? 4 : has("v2") ? 2 : 1);
    const std::int64_t offset = static_cast<std::int64_t>(address->value) + step;
    add("index off by one", with_operand(address - statement_.operands.begin(),
                                         text("[", address->name, "+", offset, "]")));
  }

  void make_plain() {
    const std::size_t first = opcode_ == "atom" ? 1 : 0;
    if (operands_.size() < first + 2 || has("v2") || has("v4")) return;
    const std::string& address = operands_[first];
    const std::string& value = operands_[first + 1];
    std::string update;
    for (const Word operation : {"add", "min", "max", "and", "or", "xor"}) {
      if (has(operation)) update = text(operation, suffix_, "%new, %old, ", value, ";");
    }
    if (has("exch")) update = text("mov", suffix_, "%new, ", value, ";");
    if (has("cas")) {
      update = text("setp.eq", suffix_, "%is, %old, ", value, "; selp", suffix_, "%new, ",
                    operands_.back(), ", %old, %is;");
    }
    if (has("inc")) {
      update = text("setp.ge.u32 %is, %old, ", value,
                    "; add.u32 %new, %old, 1; selp.u32 %new, 0, %new, %is;");
    }
    if (update.empty()) return;
    const Word space = has("global") ? ".global" : has("shared") ? ".shared" : "";
    add("atomic made plain",
        text(".reg .pred %is; .reg ", suffix_, "%old, %new; ld", space, suffix_, "%old, ", address,
             ";", update, "st", space, suffix_, address, ", %new;",
             first == 1 ? text("mov", suffix_, operands_[0], ", %old;") : ""));
  }

  void swap_operator() {
    for (const auto& [opcode, other] : other_operators) {
      if (opcode_ == opcode) swap_word("operator", opcode, other);
    }
  }

  void drop_sign_change() {
    if (opcode_ != "neg" && opcode_ != "abs") return;
    add(text(opcode_, " removed"), text("mov", suffix_, operands_[0], ", ", operands_[1], ";"));
  }

  void change_real() {
    drop_sign_change();
    if (opcode_ == "mul" || opcode_ == "div" || opcode_ == "fma" || opcode_ == "rcp") {
      add(text("sign of ", opcode_ == "fma" ? "the product in fma" : opcode_, " flipped"),
          text(".reg ", suffix_, "%changed; neg", suffix_, "%changed, ", operands_[1], ";",
               with_operand(1, "%changed")));
    } else {
      swap_operator();
    }
  }

  void change_integer() {
    drop_sign_change();
    swap_operator();
    // Wider results are mostly addresses, which one byte more would only misalign.
    const bool computes = opcode_ == "add" || opcode_ == "sub" || opcode_ == "mul" ||
                          opcode_ == "mad" || opcode_ == "shl" || opcode_ == "shr";
    if (!computes || type_.bits != 32 || has("wide")) return;
    add(text("result of ", opcode_, " off by one"),
        text(with_word({}, {}), "add.s32 ", operands_[0], ", ", operands_[0], ", 1;"));
  }

  const ptx::Statement& statement_;
  std::size_t index_;
  std::vector<Mutant>& mutants_;
  Word opcode_;
  std::vector<std::string> operands_;
  ptx::Type type_;
  /// Such as ".f64 ".
  std::string suffix_;
};

void apply(const Mutant& mutant, ptx::Body& body) {
  // Decoded code keeps views of its text for as long as the process lives.
  static auto* const kept = new std::string(mutant.replacement);
  ptx::Body patch = parse_body(ptx::Function{.body = *kept});
  const auto place = body.statements.begin() + static_cast<std::ptrdiff_t>(mutant.statement);
  for (ptx::Statement& statement : patch.statements) {
    statement.guard = place->guard;
    statement.scope = place->scope;
    statement.ptx_line = place->ptx_line;
    statement.position = place->position;
  }
  body.statements.insert(body.statements.erase(place), patch.statements.begin(),
                         patch.statements.end());
  body.variables.insert(body.variables.end(), patch.variables.begin(), patch.variables.end());
  for (ptx::Label& label : body.labels) {
    if (label.statement > mutant.statement) label.statement += patch.statements.size() - 1;
  }
}

}  // namespace

std::vector<Mutant> mutants_of(const ptx::Body& body) {
  std::vector<Mutant> mutants;
  for (std::size_t i = 0; i < body.statements.size(); ++i) Mutator(body, i, mutants).run();
  return mutants;
}

ptx::Body body_to_run(const ptx::Function& function) {
  static const char* const wanted = std::getenv(protocol::variable::mutant);
  ptx::Body body = parse_body(function);
  if (wanted == nullptr) return body;
  const std::string prefix = text(Outline(function, body).id, ":");
  if (!Word(wanted).starts_with(prefix)) return body;
  const std::vector<Mutant> mutants = mutants_of(body);
  const std::size_t index = std::strtoull(wanted + prefix.size(), nullptr, 10);
  if (index >= mutants.size()) cannot_run(text("there is no mutant ", wanted));
  apply(mutants[index], body);
  return body;
}

}  // namespace warpcheck::sim
