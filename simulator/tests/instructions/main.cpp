// Runs every instruction form on whichever device the CUDA runtime has.
//
//   instruction_forms record        prints a recording; run it on a GPU
//   instruction_forms compare FILE  holds this device to a recording
//   instruction_forms show TEXT     prints each operand and result of the forms that contain TEXT
//   instruction_forms ptx           prints the kernels
#include <cuda_runtime_api.h>

#include <bit>
#include <cmath>
#include <fstream>
#include <iostream>
#include <map>
#include <sstream>
#include <stdexcept>
#include <utility>

#include "forms.hpp"

namespace warpcheck::test {
namespace {

using Values = std::vector<std::uint64_t>;

constexpr unsigned block_threads = 64;

/// An exact form is recorded as a digest, and so can have many operands.
unsigned threads_for(const Form& form) { return form.is_exact() ? 2048 : 128; }

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorName(status));
}

std::string module_text(const std::vector<Form>& forms) {
  std::string text = ".version 8.1\n.target sm_90\n.address_size 64\n";
  for (std::size_t i = 0; i < forms.size(); ++i)
    text += kernel_text("form" + std::to_string(i), forms[i]);
  return text;
}

/// Calls `visit` with each form, its operands and its results.
template <class Visit>
void run(const std::vector<Form>& forms, Visit visit) {
  cudaLibrary_t library = nullptr;
  check(cudaLibraryLoadData(&library, module_text(forms).c_str(), nullptr, nullptr, 0, nullptr,
                            nullptr, 0));
  for (std::size_t i = 0; i < forms.size(); ++i) {
    const unsigned threads = threads_for(forms[i]);
    const Values operands = make_operands(forms[i], threads);
    Values results(std::size_t{threads} * results_per_thread);
    void* in = nullptr;
    void* out = nullptr;
    void* arguments[] = {&in, &out};
    cudaKernel_t kernel = nullptr;
    check(cudaLibraryGetKernel(&kernel, library, ("form" + std::to_string(i)).c_str()));
    check(cudaMalloc(&in, operands.size() * 8));
    check(cudaMalloc(&out, results.size() * 8));
    check(cudaMemcpy(in, operands.data(), operands.size() * 8, cudaMemcpyHostToDevice));
    check(cudaLaunchKernel(kernel, threads / block_threads, block_threads, arguments, 0, nullptr));
    check(cudaMemcpy(results.data(), out, results.size() * 8, cudaMemcpyDeviceToHost));
    check(cudaFree(in));
    check(cudaFree(out));
    visit(forms[i], operands, results);
  }
  check(cudaLibraryUnload(library));
}

Values summarize(const Form& form, const Values& results) {
  Values summary;
  for (std::size_t i = 1; !form.is_exact() && i < results.size(); i += results_per_thread) {
    summary.push_back(results[i]);
  }
  std::uint64_t digest = 0;
  for (const std::uint64_t value : results)
    digest = std::rotl(digest ^ value, 29) * 0x9e3779b97f4a7c15 + 1;
  return form.is_exact() ? Values{digest} : summary;
}

std::string key_of(const Form& form) { return form.text + " (" + form.domains + ")"; }

double real_value(std::uint64_t bits, char domain) {
  if (domain == 'd') return std::bit_cast<double>(bits);
  if (domain != 'h')
    return std::bit_cast<float>(static_cast<std::uint32_t>(domain == 'b' ? bits << 16 : bits));
  const auto widened = static_cast<std::uint32_t>((bits & 0x8000) << 16 | (bits & 0x7fff) << 13);
  return (bits & 0x7c00) == 0x7c00 ? std::bit_cast<float>(widened | 0x7f800000)
                                   : std::bit_cast<float>(widened) * 0x1p112;
}

bool agrees(const Form& form, std::uint64_t got_bits, std::uint64_t recorded_bits) {
  if (got_bits == recorded_bits || form.is_exact()) return got_bits == recorded_bits;
  const double got = real_value(got_bits, form.domains[0]);
  const double recorded = real_value(recorded_bits, form.domains[0]);
  if (!std::isfinite(recorded)) return std::isnan(recorded) && std::isnan(got);
  return std::abs(got - recorded) <=
         form.tolerance.relative * std::abs(recorded) + form.tolerance.absolute;
}

void record() {
  cudaDeviceProp device{};
  check(cudaGetDeviceProperties(&device, 0));
  std::cout << "# " << device.name << ", CUDA runtime " << CUDART_VERSION << '\n' << std::hex;
  run(all_forms(), [](const Form& form, const Values&, const Values& results) {
    std::cout << key_of(form);
    char separator = '\t';
    for (const std::uint64_t value : summarize(form, results))
      std::cout << std::exchange(separator, ' ') << value;
    std::cout << '\n';
  });
}

int compare(const std::string& path) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot read " + path);
  std::map<std::string, Values> recording;
  for (std::string line; std::getline(file, line);) {
    std::istringstream fields(line);
    std::getline(fields, line, '\t');
    for (std::uint64_t value = 0; fields >> std::hex >> value;) recording[line].push_back(value);
  }
  const std::vector<Form> forms = all_forms();
  std::size_t wrong = 0;
  run(forms, [&](const Form& form, const Values&, const Values& results) {
    const Values got = summarize(form, results);
    const Values& recorded = recording[key_of(form)];
    const auto same = [&](std::uint64_t a, std::uint64_t b) { return agrees(form, a, b); };
    if (std::equal(got.begin(), got.end(), recorded.begin(), recorded.end(), same)) return;
    std::cout << (recorded.empty() ? "not recorded: " : "differs: ") << key_of(form) << '\n';
    ++wrong;
  });
  std::cout << forms.size() - wrong << " of " << forms.size()
            << " forms agree with the recording\n";
  return wrong == 0 ? 0 : 1;
}

void show(const std::string& part) {
  std::vector<Form> forms = all_forms();
  std::erase_if(forms, [&](const Form& form) { return form.text.find(part) == std::string::npos; });
  run(forms, [](const Form& form, const Values& operands, const Values& results) {
    std::cout << key_of(form) << '\n' << std::hex;
    for (std::size_t t = 0; t < threads_for(form); ++t) {
      for (std::size_t k = 0; k < form.domains.size(); ++k)
        std::cout << ' ' << operands[t * operands_per_thread + k];
      std::cout << " gives " << results[t * results_per_thread + 1];
      if (form.text.find('[') != std::string::npos)
        std::cout << " and " << results[t * results_per_thread];
      std::cout << '\n';
    }
  });
}

}  // namespace
}  // namespace warpcheck::test

int main(int argc, char** argv) try {
  using namespace warpcheck::test;
  const std::string command = argc > 1 ? argv[1] : "";
  if (command == "compare" && argc == 3) return compare(argv[2]);
  if (command == "show" && argc == 3) {
    show(argv[2]);
  } else if (command == "record") {
    record();
  } else if (command == "ptx") {
    std::cout << module_text(all_forms());
  } else {
    std::cerr << "usage: instruction_forms record | compare FILE | show TEXT | ptx\n";
    return 2;
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << "instruction_forms: " << error.what() << '\n';
  return 1;
}
