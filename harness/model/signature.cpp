#include "model/signature.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <sstream>
#include <stdexcept>
#include <utility>

#include "model/text.hpp"
#include "text/join.hpp"

namespace warpcheck {
namespace {

using enum OperandKind;

[[noreturn]] void refuse(const Operand& operand, const std::string& cause) {
  throw std::invalid_argument(fmt::format("operand \"{}\": {}", operand.name, cause));
}

bool is_number(const std::string& word) {
  return !word.empty() && word.size() < 7 && word[0] != '0' &&
         word.find_first_not_of("0123456789") == std::string::npos;
}

void check_name(const Operand& operand) {
  // The fields of a case file, beside the operands.
  static const std::set<std::string> taken = {
      "busy_stream", "column_major", "in_place", "index_base", "invalid",         "memory",
      "moved",       "no_apply",     "no_wait",  "offsets",    "multiprocessors", "null_when_empty",
      "one_based",   "operation",    "schedule", "step",       "stream",          "then"};
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '.';
  };
  const std::string& name = operand.name;
  if (name.empty() ? operand.kind != matrix
                   : name.size() > 64 || !std::ranges::all_of(name, is_plain) || name[0] <= '9')
    refuse(operand, "a name is up to 64 letters, digits and '_', and begins with no digit");
  if (taken.contains(name)) refuse(operand, "case files use that name; choose another");
}

/// Each call of OperandDeclaration suits only some operands.
void check_properties(const Operand& operand) {
  const OperandKind kind = operand.kind;
  const bool read = kind == input || kind == updated;
  const bool array = read || kind == output;
  const bool real = operand.has("real");
  const std::map<std::string, bool> suits = {
      {"between", kind == size || kind == batch || kind == scalar || read},
      {"into", array && !real},
      {"distinct", read && operand.has("into")},
      {"ascending", read},
      {"positive", read && real},
      {"dominant", real && (kind == matrix || (read && operand.extents.size() >= 2))},
      {"factorable", real && (kind == matrix || (read && operand.extents.size() >= 2))},
      {"stored_diagonal", kind == matrix},
      {"no_diagonal", kind == matrix && !operand.has_diagonal()},
      {"symmetric_pattern", kind == matrix && !operand.has("lower") && !operand.has("upper")},
      {"lower", kind == matrix},
      {"upper", kind == matrix},
      {"judged", kind == output || kind == updated},
      {"kept", kind == input},
      {"scaled_by", kind == output},
      {"may_overwrite", kind == output},
      {"strided_by", array},
      {"spaced_by", array && !operand.has("strided_by")},
      {"always_read_unless", operand.has("scaled_by")},
      {"counts", kind == stride},
      {"tight_if", kind == stride},
      {"set_by", kind == flag},
      {"per_apply", kind == flag},
      {"of_layout", kind == flag},
      {"in_blocks", array && operand.extents.size() >= 2},
      {"corner", read && operand.extents.size() >= 2},
      {"usually", kind == scalar},
      {"halo_of", kind == size}};
  for (const auto& [name, property] : operand.properties) {
    if (suits.contains(name) && !suits.at(name))
      refuse(operand, "." + name + "() does not suit it");
  }
  if (const auto& range = operand.property("between"); !(range.lo <= range.hi))
    refuse(operand, fmt::format("between({}, {}) must ascend", range.lo, range.hi));
  if (operand.extra > 0 &&
      (kind != output || operand.has("scaled_by") || operand.has("strided_by")))
    refuse(operand, "only the extents of a plain output may end in \"+ N\"");
}

void parse_extents(Operand& array) {
  const auto trimmed = [](const std::string& text) {
    const std::size_t first = std::min(text.find_first_not_of(' '), text.size());
    return text.substr(first, text.find_last_not_of(' ') + 1 - first);
  };
  std::string product = array["extents"];
  if (const std::size_t plus = product.find('+'); plus != std::string::npos) {
    const std::string extra = trimmed(product.substr(plus + 1));
    if (!is_number(extra)) refuse(array, "only a number may follow the \"+\" of its extents");
    array.extra = std::stoi(extra);
    product.resize(plus);
  }
  std::istringstream factors(product + "*");
  for (std::string factor; std::getline(factors, factor, '*');)
    array.extents.push_back(trimmed(factor));
}

void add_flag(Signature& signature, Operand added, const char* always, const char* either) {
  added.properties["always"].text = always;
  added.properties["freed_by"].text = either;
  if (signature.find(added.name) == nullptr) signature.flags.push_back(std::move(added));
}

void add_layout_flag(Signature& signature, const char* name, const char* always,
                     const char* either) {
  add_flag(signature, {flag, name, {{"of_layout", {}}}}, always, either);
}

void add_block_order(Signature& signature) {
  add_layout_flag(signature, "column_major", "column_major_blocks", "any_block_order");
}

void add_matrix(Signature& signature, const Operand& a) {
  const std::string blocks = a.field("blocks");
  signature.matrices.push_back(a);
  signature.sizes.push_back({size, blocks, {{"of_matrix", {a.name}}}});
  for (const auto& [name, side] : {std::pair{"row_ind", "rows"}, {"col_ind", "columns"}}) {
    signature.arrays.push_back({input,
                                a.field(name),
                                {{"of_matrix", {a.name}}, {"integer", {}}, {"into", {a[side]}}},
                                {blocks}});
  }
  add_layout_flag(signature, "one_based", "one_based", "any_index_base");
  add_layout_flag(signature, "spare_capacity", "", "spare_capacity");
  add_flag(signature, {flag, "duplicate_entries"}, "", "duplicate_entries");
  if (!a.has("real")) return;
  signature.arrays.push_back(
      {input,
       a.field("values"),
       {{"of_matrix", {a.name}}, {"real", {}}, {"in_blocks", {}}, {"kept", {}}},
       {blocks, a["n_var"], a["n_eqn"]}});
  add_block_order(signature);
}

void add_array(Signature& signature, Operand array) {
  parse_extents(array);
  signature.arrays.push_back(array);
  if (array.has("in_blocks")) add_block_order(signature);
  if (!array.has("may_overwrite")) return;
  Operand in_place{flag, "in_place", {{"of_layout", {}}}};
  for (const char* condition : {"only_if", "unless"})
    in_place.properties[condition] = array.property(condition);
  add_flag(signature, in_place, "in_place", "in_place_or_not");
}

/// Throws unless the property names one of the operands.
void require_among(const Operand& user, const std::string& name, const char* what,
                   const std::vector<Operand>& operands) {
  std::vector<std::string> names;
  for (const Operand& operand : operands) {
    if (operand.name == name) return;
    if (!operand.has("constant")) names.push_back(operand.name);
  }
  refuse(user, fmt::format("there is no {} \"{}\"; {}", what, name,
                           suggestion(name, names)
                               .value_or(names.empty() ? "none is declared"
                                                       : "there are: " + join(names, ", "))));
}

void check_references(Signature& signature, const Operand& operand) {
  std::vector<std::string> sizes = operand.extents;
  for (const char* property : {"rows", "columns", "n_var", "n_eqn", "into", "halo_of", "counts"}) {
    if (operand.has(property)) sizes.push_back(operand[property]);
  }
  for (const std::string& name : sizes) {
    if (is_number(name) && signature.find(name) == nullptr)
      signature.sizes.push_back({size, name, {{"constant", {"", std::stod(name)}}}});
    require_among(operand, name, "size", signature.sizes);
  }
  for (const auto& [property, what, operands] :
       {std::tuple{"scaled_by", "scalar", &signature.scalars},
        {"strided_by", "stride", &signature.strides},
        {"spaced_by", "stride", &signature.strides},
        {"always_read_unless", "flag", &signature.flags},
        {"may_overwrite", "array", &signature.arrays},
        {"only_if", "flag", &signature.flags},
        {"unless", "flag", &signature.flags}}) {
    if (!operand[property].empty()) require_among(operand, operand[property], what, *operands);
  }
}

void check_shape(const Signature& signature, const Operand& operand) {
  const std::vector<std::string>& extents = operand.extents;
  if (operand.kind == matrix) {
    const bool square = operand["rows"] == operand["columns"] ||
                        signature[operand["columns"]]["halo_of"] == operand["rows"];
    for (const char* need : {"dominant", "factorable", "stored_diagonal", "no_diagonal",
                             "symmetric_pattern", "lower", "upper"}) {
      if (operand.has(need) && !square)
        refuse(operand, fmt::format(".{}() needs one size for its rows and its columns", need));
    }
    if (operand.is_drawn_dominant() && operand["n_var"] != operand["n_eqn"])
      refuse(operand, "a dominant matrix needs one size for both sides of its blocks");
  } else if (operand.is_drawn_dominant() && extents.back() != extents[extents.size() - 2]) {
    refuse(operand, ".dominant() needs its last two extents to be one size");
  } else if (operand.has("may_overwrite") &&
             signature[operand["may_overwrite"]].extents != extents) {
    refuse(operand, "it must have the extents of the input that it may overwrite");
  }
}

/// An object keeps the indices, blocks to invert, and all that lies along the blocks of a matrix.
Part part_of(const Signature& signature, const Operand& array) {
  if (array.kind != input) return Part::vectors;
  if (array.has("into")) return Part::pattern;
  return array.has("kept") || array.is_drawn_dominant() ||
                 signature[array.extents[0]].has("of_matrix")
             ? Part::matrix
             : Part::vectors;
}

void add_imaginary_parts(Signature& signature) {
  for (std::vector<Operand>* const operands : {&signature.arrays, &signature.scalars}) {
    for (Operand twin : std::vector(*operands)) {
      if (signature.width(twin) == 1 || (twin.kind == output && !twin.has("scaled_by"))) continue;
      twin.properties["imaginary_of"].text = std::exchange(twin.name, twin.imaginary());
      for (const char* const property : {"factorable", "may_overwrite", "one_if"})
        twin.properties.erase(property);
      if (twin.kind == scalar) twin.properties["usually"] = {};
      if (twin.kind != scalar) twin.kind = input;
      operands->push_back(std::move(twin));
    }
  }
}

}  // namespace

const Operand::Property& Operand::property(std::string_view which) const {
  static const Property none;
  const auto found = properties.find(which);
  return found == properties.end() ? none : found->second;
}

std::string Operand::field(const char* part_name) const {
  return std::string(detail::FieldName(name.c_str(), part_name));
}

int OperandList::add(OperandKind kind, const char* name) {
  operands.push_back({kind, name});
  return static_cast<int>(operands.size()) - 1;
}

void OperandList::say(int operand, const char* property, const char* text, double lo, double hi) {
  operands.at(operand).properties[property] = {text, lo, hi};
}

Signature::Signature(std::vector<Operand> operands, bool is_complex)
    : complex(is_complex), declared(std::move(operands)) {
  for (const Operand& operand : declared) {
    check_name(operand);
    if (find(operand.name) != nullptr) refuse(operand, "it is declared twice");
    if (operand.kind == size || operand.kind == block_size || operand.kind == batch)
      sizes.push_back(operand);
    if (operand.kind == block_size) block_sizes.push_back(operand.name);
    if (operand.kind == stride) strides.push_back(operand);
    if (operand.kind == flag)
      add_flag(*this, operand, (operand.has("set_by") ? operand["set_by"] : operand.name).c_str(),
               operand["freed_by"].c_str());
    if (operand.kind == scalar) scalars.push_back(operand);
    if (operand.has("extents")) add_array(*this, operand);
    if (operand.kind == matrix) add_matrix(*this, operand);
    if (operand.kind == result) results.push_back(operand);
  }
  for (const Operand& each : declared) {
    const Operand operand = (*this)[each.name];
    check_properties(operand);
    check_references(*this, operand);
    check_shape(*this, operand);
  }
  for (Operand& array : arrays) array.part = part_of(*this, array);
  if (results.empty() && std::ranges::count(arrays, input, &Operand::kind) == std::ssize(arrays))
    throw std::invalid_argument("it has no output");

  add_imaginary_parts(*this);

  const auto count = std::ranges::find(declared, size, &Operand::kind);
  lead = !matrices.empty() ? matrices[0]["rows"] : count != declared.end() ? count->name : "";
  for (Operand& each : sizes)
    each.limit = each.name == lead ? "sizes" : each.kind == batch ? "batches" : each.name;
}

const Operand* Signature::find(std::string_view name) const {
  for (const auto* operands : {&sizes, &arrays, &matrices, &scalars, &flags, &strides, &results}) {
    const auto found = std::ranges::find(*operands, name, &Operand::name);
    if (found != operands->end()) return &*found;
  }
  return nullptr;
}

const Operand& Signature::operator[](std::string_view name) const {
  const Operand* const found = find(name);
  if (found == nullptr) throw std::logic_error(fmt::format("there is no operand \"{}\"", name));
  return *found;
}

std::vector<std::string> Signature::array_names() const {
  std::vector<std::string> names;
  for (const Operand& operand : declared) {
    if (operand.has("extents")) names.push_back(operand.name);
    if (!operand.has("rows")) continue;
    names.insert(names.end(), {operand.field("row_ptr"), operand.field("col_ind")});
    if (operand.has("real")) names.push_back(operand.field("values"));
  }
  return names;
}

}  // namespace warpcheck
