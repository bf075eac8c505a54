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

template <class Element>
std::vector<Element> fetch(const Element* array, size_t size) {
  require(cudaGetLastError());
  require(cudaDeviceSynchronize());
  std::vector<Element> got(size);
  require(cudaMemcpy(got.data(), array, size * sizeof(Element), cudaMemcpyDefault));
  return got;
}

template <class Element>
bool is_right(const std::vector<Element>& got, const std::vector<Expected>& expected) {
  bool right = true;
  for (const Expected& e : expected) {
    if (std::fabs(got[e.index] - e.value) <= e.bound) continue;
    std::printf("entry %zu is %.17g, not %.17Lg\n", e.index, double(got[e.index]), e.value);
    right = false;
  }
  return right;
}
)";

/// For a sparse result, which is compared as a dense matrix.
constexpr const char* result_type = R"(
struct Result {
  Index* row_ptr;
  mutable Index* col_ind;
  mutable T* values;
  size_t rows, columns, n_var, n_eqn;

  const Result& operator()(size_t blocks) const {
    col_ind = allocate<Index>(device, blocks, 0);
    values = allocate<T>(device, blocks * n_var * n_eqn, 0);
    return *this;
  }

  std::vector<T> dense(size_t base, bool column_major, size_t width) const {
    const auto offsets = fetch(row_ptr, rows + 1);
    const auto places = fetch(col_ind, offsets[rows] - base);
    const auto entries = fetch(values, places.size() * n_var * n_eqn);
    std::vector<T> matrix(rows * n_var * columns * n_eqn);
    for (size_t k = 0, row = 0; k < entries.size(); ++k) {
      const size_t block = k / (n_var * n_eqn), at = k % (n_var * n_eqn);
      while (offsets[row + 1] - base <= block) ++row;
      const size_t i = column_major ? at / width % n_var : at / n_eqn;
      const size_t j = column_major ? at / width / n_var * width + at % width : at % n_eqn;
      matrix.at((row * n_var + i) * columns * n_eqn + (places[block] - base) * n_eqn + j) = entries[k];
    }
    return matrix;
  }
};
)";

constexpr const char* tail = R"(
void launch(const Arguments& a) {
  // Call the kernel here.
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

std::string_view element_type(const Array& array, Scalar value_type) {
  return is_integer(array.type) ? "Index" : array.type == value_type ? "T" : name_of(array.type);
}

/// A user's words, which must not end the comment or, with a backslash, prolong it.
std::string comment(std::string text) {
  if (text.empty()) return text;
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == '\\'; }, ' ');
  return "// " + text + "\n";
}

/// A number among the extents is an integer too, but no field.
bool is_field(const std::string& name) { return name[0] > '9'; }

/// A name such as "A.row_ptr" is a member of a member.
std::string members(const std::map<std::string, std::string>& types, const std::string& indent) {
  std::string text;
  std::map<std::string, std::map<std::string, std::string>> groups;
  for (const auto& [name, type] : types) {
    const std::size_t dot = name.find('.');
    if (dot == std::string::npos) text += fmt::format("{}{} {};\n", indent, type, name);
    if (dot != std::string::npos) groups[name.substr(0, dot)][name.substr(dot + 1)] = type;
  }
  for (const auto& [name, group] : groups) {
    if (types.contains(name)) continue;
    text +=
        fmt::format("{0}struct {{\n{1}{0}}} {2};\n", indent, members(group, indent + "  "), name);
  }
  return text;
}

std::string arguments_type(const Arguments& arguments, const Operation& operation,
                           Scalar value_type) {
  std::map<std::string, std::string> types = {{"stream", "cudaStream_t"}};
  for (const auto& named : arguments.integers) {
    if (is_field(named.first)) types[named.first] = "Index";
  }
  for (const auto& named : arguments.reals) types[named.first] = "T";
  for (const Array& array : arguments.arrays) {
    types[array.name] = fmt::format("{}*", element_type(array, value_type));
    if (!array.alias.empty()) types[array.alias] = types[array.name];
  }
  for (const Operand& result : operation.results) types[result.name] = "Result";
  return fmt::format("{}\nstruct Arguments {{\n{}}};\n",
                     operation.results.empty() ? "" : result_type, members(types, "  "));
}

/// An array stays where it was if the call before it had one like it, as in a check.
std::string set_arguments(const Request& request, const Request* before, Scalar value_type) {
  const Arguments& arguments = request.arguments;
  std::string text = "\n";
  for (const auto& [name, value] : arguments.integers) {
    if (is_field(name)) text += fmt::format("  a.{} = {};\n", name, value);
  }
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
      text += fmt::format("  a.{} = allocate<{}>({}, {}, {});\n", array.name,
                          element_type(array, value_type), name_of(place.kind), array.size(),
                          place.offset);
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

std::string expected_entry(int64_t index, long double value, long double bound) {
  return fmt::format("{{{}, {:#}L, {:#.3}L}}", index, value, bound * 1.01L);
}

std::string check_dense(const Output& output, const PreparedCall& call) {
  const Array& array = call.request.arguments.at(output.array());
  const auto& [values, bounds, pivots] = call.expectation.solution;
  std::vector<std::string> items;
  for (std::size_t i = output.first; i < output.first + output.count; ++i) {
    if (!std::isinf(bounds[i]))
      items.push_back(expected_entry(array.stored_index(i - output.first), values[i], bounds[i]));
  }
  return fmt::format("  right &= is_right(fetch(a.{}, {}), {});\n", array.name, array.size(),
                     braced(items));
}

std::string check_sparse(const Output& output, const PreparedCall& call) {
  const BlockMatrix& c = output.pattern;
  const Arguments& arguments = call.request.arguments;
  const auto& [values, bounds, pivots] = call.expectation.solution;
  std::vector<std::string> items;
  for (int64_t row = 0; row < c.block_rows(); ++row) {
    for (int64_t k = c.row_ptr[row] * c.block_area(); k < c.row_ptr[row + 1] * c.block_area();
         ++k) {
      const int64_t i = row * c.n_var + k % c.block_area() / c.n_eqn;
      const int64_t j = c.col_ind[k / c.block_area()] * c.n_eqn + k % c.n_eqn;
      if (!std::isinf(bounds[output.first + k]))
        items.push_back(expected_entry(i * c.block_cols * c.n_eqn + j, values[output.first + k],
                                       bounds[output.first + k]));
    }
  }
  return fmt::format("  right &= is_right(a.{}.dense({}, {}, {}), {});\n", output.operand->name,
                     arguments.integer("index_base"), arguments.integer("column_major") != 0,
                     output.width, braced(items));
}

std::string check_outcome(const PreparedCall& call) {
  const Expectation& expectation = call.expectation;
  if (expectation.demand == Expectation::Demand::refusal) {
    return "  " + comment(expectation.reason) + "  right &= refuses(a);\n";
  }
  std::string shapes;
  std::string checks;
  for (const Output& output : expectation.outputs) {
    const BlockMatrix& c = output.pattern;
    if (output.operand->has("judged")) {
      checks += fmt::format(
          "  std::puts(\"{} has many right answers: judge it here\");\n  right = false;\n",
          output.array());
    } else if (output.is_sparse()) {
      shapes += fmt::format("  a.{0} = {{a.{0}.row_ptr, nullptr, nullptr, {1}, {2}, {3}, {4}}};\n",
                            output.operand->name, c.block_rows(), c.block_cols, c.n_var, c.n_eqn);
      checks += check_sparse(output, call);
    } else {
      checks += check_dense(output, call);
    }
  }
  return shapes + "  launch(a);\n" + checks;
}

}  // namespace

std::string reproducer(const CaseFile& file, const Contract& contract, const Operation& operation,
                       const std::vector<PreparedCall>& calls) {
  std::string text = comment(file.name) + comment(file.url) + comment(file.note) + head;
  text += fmt::format("using T = {};\nusing Index = {};\n", name_of(contract.value),
                      name_of(contract.index));
  if (operation.complex) text += "// An array of complex numbers is given as pairs of T.\n";
  text += tools + arguments_type(calls.back().request.arguments, operation, contract.value) + tail;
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
    text += set_arguments(request, before, contract.value) + check_outcome(calls[i]);
  }
  return text + "\n  std::puts(right ? \"right\" : \"wrong\");\n  return right ? 0 : 1;\n}\n";
}

}  // namespace warpcheck
