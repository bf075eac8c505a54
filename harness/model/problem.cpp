#include "model/problem.hpp"

#include <algorithm>
#include <numeric>

#include "model/operation.hpp"

namespace warpcheck {
namespace {

/// Of each run of `count` groups of `width` elements, the listed groups.
Vector gathered(const Vector& elements, int64_t count, int64_t width, const Indices& kept) {
  Vector result;
  if (count > 0) result.reserve(elements.size() / count * kept.size());
  for (auto run = elements.begin(); run != elements.end(); run += count * width) {
    for (const int64_t group : kept)
      result.insert(result.end(), run + group * width, run + (group + 1) * width);
  }
  return result;
}

}  // namespace

Problem::Problem(const Operation& operation) : operation_(&operation) {
  for (const Operand& each : operation.sizes)
    sizes[each.name] =
        each.kind == OperandKind::block_size ? 1 : position(each.property("constant").lo);
  for (const Operand& stride : operation.strides) padding[stride.name] = 0;
  for (const Operand& scalar : operation.scalars) scalars[scalar.name] = usual_value(scalar, {});
}

Problem Problem::as(const Operation& operation) const {
  Problem other = *this;
  other.operation_ = &operation;
  for (const Operand& scalar : operation.scalars) other.scalars.try_emplace(scalar.name, 0);
  return other;
}

int64_t Problem::size(std::string_view name) const {
  const auto found = sizes.find(name);
  return found == sizes.end() ? 1 : found->second;
}

bool Problem::set_flag(const std::string& name, bool value) {
  return value ? flags.insert(name).second : flags.erase(name) > 0;
}

const Vector& Problem::operator[](std::string_view array) const {
  static const Vector none;
  const auto found = arrays_.find(array);
  return found == arrays_.end() ? none : *found->second;
}

Vector& Problem::edit(const std::string& array) {
  if (arrays_[array].use_count() != 1) set(array, arrays_[array] ? *arrays_[array] : Vector());
  return *arrays_[array];
}

void Problem::set(const std::string& array, Vector elements) {
  arrays_[array] = std::make_shared<Vector>(std::move(elements));
}

Indices Problem::row_ptr(const Operand& matrix) const {
  Indices offsets(size(matrix["rows"]) + 1);
  for (const double row : (*this)[matrix.field("row_ind")]) ++offsets[position(row) + 1];
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  return offsets;
}

BlockMatrix Problem::matrix(std::string_view name) const {
  const Operand& a = operation()[name];
  const Vector& columns = (*this)[a.field("col_ind")];
  return {size(a["columns"]),
          size(a["n_var"]),
          size(a["n_eqn"]),
          row_ptr(a),
          {columns.begin(), columns.end()},
          a.has("real") ? (*this)[a.field("values")] : Vector(columns.size(), 1)};
}

void Problem::set_matrix(const Operand& matrix, BlockMatrix a) {
  Vector rows;
  rows.reserve(a.blocks());
  for (int64_t row = 0; row < a.block_rows(); ++row)
    rows.resize(a.row_ptr[row + 1], static_cast<double>(row));
  sizes[matrix["rows"]] = a.block_rows();
  sizes[matrix["columns"]] = a.block_cols;
  sizes[matrix.field("blocks")] = a.blocks();
  set(matrix.field("row_ind"), std::move(rows));
  set(matrix.field("col_ind"), {a.col_ind.begin(), a.col_ind.end()});
  if (matrix.has("real")) set(matrix.field("values"), std::move(a.values));
}

bool Problem::uses(const Operand& operand) const {
  return (operand["only_if"].empty() || flags.contains(operand["only_if"])) &&
         !flags.contains(operand["unless"]);
}

bool Problem::reads(const Operand& array) const {
  if (array.has("imaginary_of")) return reads(operation()[array["imaginary_of"]]);
  if (!uses(array) || array.kind != OperandKind::output) return uses(array);
  if (!array.has("scaled_by")) return false;
  if (array.has("always_read_unless") && !flags.contains(array["always_read_unless"])) return true;
  const Operand& factor = operation()[array["scaled_by"]];
  return scalars.at(factor.name) != 0 ||
         (operation().complex && scalars.at(factor.imaginary()) != 0);
}

/// Sizes that are far too large give one that is too, and no overflow.
int64_t Problem::step(const Operand& array, int extent) const {
  double product = 1;
  for (std::size_t i = extent + 1; i < array.extents.size(); ++i)
    product *= static_cast<double>(size(array.extents[i]));
  return position(std::min(product, 0x1p52));
}

Indices Problem::corners(const Operand& array) const {
  Indices positions;
  if (!array.has("corner")) return positions;
  const int64_t system = step(array, 0);
  const int64_t width = step(array, 1);
  const int64_t first = array["corner"] == "first" ? 0 : system - width;
  for (int64_t start = 0; start < std::ssize((*this)[array.name]); start += system) {
    for (int64_t i = 0; i < width; ++i) positions.push_back(start + first + i);
  }
  return positions;
}

void Problem::select(const std::string& name, const Indices& kept) {
  const Problem whole = *this;
  sizes[name] = std::ssize(kept);
  for (const Operand& array : operation().arrays) {
    if (!has(array.name)) continue;
    for (int extent = static_cast<int>(array.extents.size()); extent-- > 0;) {
      if (array.extents[extent] != name) continue;
      set(array.name, gathered((*this)[array.name], whole.size(name), step(array, extent), kept));
    }
    if (!array.has("corner") || array.extents[1] != name) continue;
    const Indices before = whole.corners(array);
    const Indices after = corners(array);
    for (std::size_t i = 0; i < after.size(); ++i)
      edit(array.name)[after[i]] = whole[array.name][before[i]];
  }

  Vector renumbered(whole.size(name), -1);
  for (std::size_t i = 0; i < kept.size(); ++i) renumbered[kept[i]] = static_cast<double>(i);
  const auto points_at_it = [&](const Operand& array) {
    return array["into"] == name && has(array.name);
  };
  for (const Operand& array : operation().arrays) {
    if (!points_at_it(array)) continue;
    for (double& element : edit(array.name))
      element = element < 0 ? element : renumbered[position(element)];
  }
  for (const Operand& array : operation().arrays) {
    if (!points_at_it(array)) continue;
    const Vector& elements = (*this)[array.name];
    const int64_t width = step(array, 0);
    erase(array.extents[0], [&](int64_t i) {
      return std::count(elements.begin() + i * width, elements.begin() + (i + 1) * width, -1) > 0;
    });
  }
}

bool Problem::erase(const std::string& name, const std::function<bool(int64_t)>& unwanted) {
  Indices kept;
  for (int64_t i = 0; i < size(name); ++i) {
    if (!unwanted(i)) kept.push_back(i);
  }
  if (std::ssize(kept) == size(name)) return false;
  select(name, kept);
  return true;
}

void Problem::settle() {
  for (const Operand& flag : operation().flags) {
    if (!uses(flag)) flags.erase(flag.name);
  }
  for (const Operand& scalar : operation().scalars) {
    if (!uses(scalar)) scalars[scalar.name] = usual_value(scalar, {});
  }
  for (const Operand& array : operation().arrays) {
    if (!reads(array)) {
      arrays_.erase(array.name);
    } else if (!has(array.name)) {
      set(array.name, Vector(length(array), array.has("imaginary_of") ? 0 : 1));
    }
  }
}

void Problem::fit(const Contract& contract) {
  for (const Operand& flag : operation().flags) {
    const bool is_set = flags.contains(flag.name);
    if (!is_set || flag.has("of_layout"))
      set_flag(flag.name, contract.choose(flag["always"], flag["freed_by"], is_set));
  }
  for (auto& [name, value] : scalars) {
    if (operation()[name].has("real")) value = contract.round(value);
  }
  settle();
  for (const Operand& array : operation().arrays) {
    if (type_of(array, contract) != Scalar::f32 || !has(array.name)) continue;
    for (double& element : edit(array.name)) element = static_cast<float>(element);
  }
}

int64_t Problem::work() const {
  int64_t sum = 0;
  for (const Operand& array : operation().arrays) sum += uses(array) ? length(array) : 0;
  for (const Operand& a : operation().matrices) {
    sum -= size(a.field("blocks"));  // A subject has row offsets, not "row_ind".
    if (!a.is_drawn_dominant()) continue;
    // The products of a factorization grow with the square of a row's length.
    const Indices offsets = row_ptr(a);
    int64_t pairs = 0;
    for (std::size_t row = 1; row < offsets.size(); ++row)
      pairs += (offsets[row] - offsets[row - 1]) * (offsets[row] - offsets[row - 1]);
    sum += pairs * size(a["n_var"]) * size(a["n_var"]) * size(a["n_var"]) / 32;
  }
  return sum;
}

Extents Problem::extents() const {
  Extents extents{operation().lead, size(operation().lead)};
  std::ranges::replace(extents.size_name, '_', ' ');
  if (const std::vector<std::string>& sides = operation().block_sizes; !sides.empty()) {
    extents.n_var = size(sides[0]);
    extents.n_eqn = size(sides[sides.size() > 1 ? 1 : 0]);
  }
  return extents;
}

Scalar type_of(const Operand& array, const Contract& contract) {
  if (!array.has("real")) return contract.index;
  return array.has("of_matrix") ? contract.matrix_type() : contract.value;
}

double usual_value(const Operand& scalar, const Contract& contract) {
  return scalar.has("usually") && !contract.has(scalar["one_if"]) ? scalar.property("usually").lo
                                                                  : 1;
}

bool is_free(const Operand& scalar, const Contract& contract) {
  if (scalar.has("freed_by")) return contract.has(scalar["freed_by"]);
  return !scalar.has("usually") || scalar.has("imaginary_of");
}

bool may_pad(const Operand& stride, const Contract& contract) {
  return (!stride.has("freed_by") || contract.has(stride["freed_by"])) &&
         !contract.has(stride["tight_if"]);
}

}  // namespace warpcheck
