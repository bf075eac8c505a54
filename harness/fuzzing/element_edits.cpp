#include "fuzzing/element_edits.hpp"

#include <algorithm>
#include <cmath>

#include "operands/admission.hpp"

namespace warpcheck {
namespace {

struct Element {
  const Operand* array;
  std::size_t index;
  double value;
};

std::vector<Element> elements_of(const Problem& problem, bool integers) {
  std::vector<Element> elements;
  for (const Operand& array : problem.operation().arrays) {
    const Vector& values = problem[array.name];
    for (std::size_t i = 0; i < values.size() && array.has("real") != integers; ++i) {
      if (std::isfinite(values[i])) elements.push_back({&array, i, values[i]});
    }
  }
  return elements;
}

double boundary_value(double old, double other, Random& random) {
  const Vector values = {0, -0.0, 1, -1, -old, other, -other, old * random.power_of_two(12)};
  return random.pick(values);
}

/// Near the ends of a type's range, correct kernels overflow in ways that no contract describes.
bool is_moderate(double value, const Contract& contract) {
  const int most =
      (contract.value == Scalar::f32 || contract.matrix_type() == Scalar::f32 ? 30 : 100) /
      (contract.own_mathematics ? 2 : 1);
  return value == 0 || (std::isfinite(value) && std::abs(std::ilogb(value)) <= most);
}

}  // namespace

bool change_element(Problem& problem, const Contract& contract, const protocol::NearMiss* miss,
                    Random& random) {
  const bool integers = miss != nullptr ? !miss->is_real : random.one_in(4);
  const std::vector<Element> elements = elements_of(problem, integers);
  if (elements.empty()) return false;

  Element element = random.pick(elements);
  double value = 0;
  if (miss != nullptr) {
    // The operand may be an element itself, or its absolute value.
    const auto operand = std::ranges::find_if(elements, [&](const Element& each) {
      return std::abs(each.value) == std::abs(miss->left);
    });
    if (operand != elements.end() && !random.one_in(4)) element = *operand;
    value = miss->right;
    if (!integers && random.one_in(2)) value *= random.one_in(2) ? 1.001 : 0.999;
  } else if (integers) {
    value = element.value + random.sign();
  } else {
    value = boundary_value(element.value, random.pick(elements).value, random);
  }
  problem.edit(element.array->name)[element.index] = value;
  return is_moderate(value, contract) && !flaw_of(problem);
}

}  // namespace warpcheck
