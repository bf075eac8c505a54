#include "cli/reproducer.hpp"

#include <fmt/core.h>

#include <cmath>

namespace warpcheck {
namespace {

constexpr const char* head =
    R"(// Put the call to the kernel into launch(), then:  nvcc this_file.cu && ./a.out
// The exit status is 0 if the results are right.
#include <cuda_runtime.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

)";

constexpr const char* tools = R"(
void launch(const Arguments& a) {
  // Call the kernel here.
}

void require(cudaError_t error) {
  if (error == cudaSuccess) return;
  std::printf("CUDA error: %s\n", cudaGetErrorString(error));
  std::exit(1);
}

enum Memory { pageable, pinned, registered, managed, device };

template <class Element>
Element* allocate(Memory kind, size_t size, size_t offset) {
  const size_t bytes = (size + offset) * sizeof(Element);
  void* memory = nullptr;
  if (kind == device) require(cudaMalloc(&memory, bytes));
  if (kind == managed) require(cudaMallocManaged(&memory, bytes));
  if (kind == pinned) require(cudaMallocHost(&memory, bytes));
  if (kind == pageable || kind == registered) memory = std::malloc(bytes);
  if (kind == registered) require(cudaHostRegister(memory, bytes, 0));
  return static_cast<Element*>(memory) + offset;
}

template <class Element>
void fill(Element* array, const std::vector<Element>& data) {
  require(cudaMemcpy(array, data.data(), data.size() * sizeof(Element), cudaMemcpyDefault));
  require(cudaDeviceSynchronize());
}

struct Expected {
  size_t index;
  long double value;
  long double bound;
};

bool gives(const Arguments& a, const T* output, size_t size, const std::vector<Expected>& expected) {
  launch(a);
  require(cudaGetLastError());
  require(cudaDeviceSynchronize());
  std::vector<T> got(size);
  require(cudaMemcpy(got.data(), output, size * sizeof(T), cudaMemcpyDefault));
  bool right = true;
  for (const Expected& e : expected) {
    if (std::fabs(got[e.index] - e.value) <= e.bound) continue;
    std::printf("entry %zu is %.17g, not %.17Lg\n", e.index, double(got[e.index]), e.value);
    right = false;
  }
  return right;
}

bool refuses(const Arguments& a) {
  try {
    launch(a);
  } catch (...) {
    return true;
  }
  std::puts("the input should have been refused");
  return false;
}

int main() {
  bool right = true;
  Arguments a{};
)";

std::string literal(double value, Scalar type) {
  if (std::isnan(value)) return "NAN";
  if (std::isinf(value)) return value > 0 ? "INFINITY" : "-INFINITY";
  if (type != Scalar::f32 && type != Scalar::f64)
    return std::to_string(static_cast<int64_t>(value));
  const std::string digits =
      type == Scalar::f32 ? fmt::format("{}", static_cast<float>(value)) : fmt::format("{}", value);
  const bool whole = digits.find_first_of(".e") == std::string::npos;
  return digits + (whole ? ".0" : "") + (type == Scalar::f32 ? "f" : "");
}

std::string braced(const std::vector<std::string>& items) {
  std::string text = "{";
  for (std::size_t i = 0; i < items.size(); ++i) {
    text += (i == 0 ? "" : i % 4 == 0 ? ",\n      " : ", ") + items[i];
  }
  return text + "}";
}

const char* element_type(const Array& array) { return array.part == Part::pattern ? "Index" : "T"; }

/// A user's words, which must not end the comment or, with a backslash, prolong it.
std::string comment(std::string text) {
  if (text.empty()) return text;
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == '\\'; }, ' ');
  return "// " + text + "\n";
}

std::string arguments_type(const Arguments& arguments) {
  std::string text = "struct Arguments {\n";
  for (const auto& named : arguments.integers) text += fmt::format("  Index {};\n", named.first);
  for (const auto& named : arguments.reals) text += fmt::format("  T {};\n", named.first);
  for (const Array& array : arguments.arrays) {
    text += fmt::format("  {}* {};\n", element_type(array), array.name);
    if (!array.alias.empty()) text += fmt::format("  T* {};\n", array.alias);
  }
  return text + "  cudaStream_t stream;\n};\n";
}

/// An array stays where it was if the call before it had one like it, as in a check.
std::string set_arguments(const Request& request, const Request* before, Scalar value_type) {
  const Arguments& arguments = request.arguments;
  std::string text = "\n";
  for (const auto& [name, value] : arguments.integers)
    text += fmt::format("  a.{} = {};\n", name, value);
  for (const auto& [name, value] : arguments.reals) {
    text += fmt::format("  a.{} = {};\n", name, literal(value, value_type));
  }
  if (request.busy_stream)
    text += "  require(cudaStreamCreateWithFlags(&a.stream, cudaStreamNonBlocking));\n";
  for (std::size_t i = 0; i < arguments.arrays.size(); ++i) {
    const Array& array = arguments.arrays[i];
    const Place& place = request.places[i];
    if (place.null) {
      text += fmt::format("  a.{} = nullptr;\n", array.name);
      continue;
    }
    const bool stays = before != nullptr && !request.moved.contains(array.name) &&
                       before->places == request.places &&
                       before->arguments.arrays[i].size() == array.size();
    if (!stays) {
      text += fmt::format("  a.{} = allocate<{}>({}, {}, {});\n", array.name, element_type(array),
                          name_of(place.kind), array.size(), place.offset);
    }
    if (!array.alias.empty()) text += fmt::format("  a.{} = a.{};\n", array.alias, array.name);
    std::vector<std::string> items;
    items.reserve(array.size());
    for (int64_t k = 0; k < array.size(); ++k)
      items.push_back(literal(element(array.type, array.bytes, k), array.type));
    text += fmt::format("  fill(a.{}, {});\n", array.name, braced(items));
  }
  return text;
}

std::string check_outcome(const PreparedCall& call) {
  const Expectation& expectation = call.expectation;
  if (expectation.demand == Expectation::Demand::refusal) {
    return "  " + comment(expectation.reason) + "  right &= refuses(a);\n";
  }
  const Array& output = call.request.arguments.output();
  const auto& [values, bounds, pivots] = expectation.solution;
  std::vector<std::string> items;
  for (int64_t i = 0, k = 0; i < output.size(); ++i) {
    if (output.is_padding(i)) continue;
    if (!std::isinf(bounds[k]))
      items.push_back(fmt::format("{{{}, {:#}L, {:#.3}L}}", i, values[k], bounds[k] * 1.01L));
    ++k;
  }
  return fmt::format("  right &= gives(a, a.{}, {}, {});\n", output.name, output.size(),
                     braced(items));
}

}  // namespace

std::string reproducer(const CaseFile& file, const std::vector<PreparedCall>& calls) {
  std::string text = comment(file.name) + comment(file.url) + comment(file.note) + head;
  text += fmt::format("using T = {};\nusing Index = {};\n\n", name_of(file.value_type),
                      name_of(file.index_type));
  text += arguments_type(calls.back().request.arguments) + tools;
  std::vector<std::size_t> set_aside;
  for (std::size_t i = 0; i < calls.size(); ++i) {
    const Request& request = calls[i].request;
    const Request* before = nullptr;
    if (request.step == Step::beside) {
      set_aside.push_back(i - 1);
      text += fmt::format(
          "\n  // A second object. The first is used again at `a = call_{0}`.\n  [[maybe_unused]] "
          "const Arguments call_{0} = a;",
          i);
    } else if (request.step == Step::back) {
      before = &calls[set_aside.back()].request;
      text += fmt::format("\n  a = call_{};", set_aside.back() + 1);
      set_aside.pop_back();
    } else if (request.step != Step::fresh) {
      before = &calls[i - 1].request;
    }
    text += set_arguments(request, before, file.value_type) + check_outcome(calls[i]);
  }
  return text + "\n  std::puts(right ? \"right\" : \"wrong\");\n  return right ? 0 : 1;\n}\n";
}

}  // namespace warpcheck
