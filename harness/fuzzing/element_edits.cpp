// The edit is made in the problem's case file, and so needs to know nothing of the operation.
#include "fuzzing/element_edits.hpp"

#include <cmath>

#include "cases/case_file.hpp"
#include "cases/json_numbers.hpp"
#include "formats/input_error.hpp"

namespace warpcheck {
namespace {

std::vector<Json*> elements_of(Json& saved, const Arguments& arguments, bool indices) {
  std::vector<Json*> elements;
  for (const Array& array : arguments.arrays) {
    if ((array.part == Part::pattern) != indices || !saved.contains(array.name)) continue;
    for (Json& element : saved[array.name]) {
      if (element.is_number()) elements.push_back(&element);
    }
  }
  return elements;
}

double boundary_value(double old, double other, Random& random) {
  const std::vector<double> values = {0,    -0.0,  1,      -1,
                                      -old, other, -other, old * random.power_of_two(12)};
  return random.pick(values);
}

/// Near the ends of a type's range, correct kernels overflow in ways that no contract describes.
bool is_moderate(double value, Scalar type) {
  return value == 0 ||
         (std::isfinite(value) && std::abs(std::ilogb(value)) <= (type == Scalar::f32 ? 30 : 100));
}

}  // namespace

ProblemPtr with_element_changed(const Target& target, const ProblemPtr& problem,
                                const protocol::NearMiss* miss, Random& random) {
  const Contract& contract = target.contract();
  Json file = Json::parse(to_text({.cases = {{&target.operation, {{problem}}}}}));
  const bool indices = miss != nullptr ? !miss->is_real : random.one_in(4);
  const std::vector<Json*> elements =
      elements_of(file["cases"][0], problem->arguments(contract), indices);
  if (elements.empty()) return nullptr;

  Json* element = random.pick(elements);
  double value = 0;
  if (miss != nullptr) {
    // The operand may be an element itself, or its absolute value.
    const auto operand = std::ranges::find_if(elements, [&](const Json* each) {
      return std::abs(each->get<double>()) == std::abs(miss->left);
    });
    if (operand != elements.end() && !random.one_in(4)) element = *operand;
    value = miss->right;
    if (!indices && random.one_in(2)) value *= random.one_in(2) ? 1.001 : 0.999;
  } else if (indices) {
    value = element->get<double>() + random.sign();
  } else {
    value = boundary_value(element->get<double>(), random.pick(elements)->get<double>(), random);
  }
  if (!is_moderate(value, contract.value)) return nullptr;
  *element = value;
  try {
    return parse_case_file(file.dump(), "an edited case").cases[0].calls[0].problem;
  } catch (const InputError&) {
    return nullptr;
  }
}

}  // namespace warpcheck
