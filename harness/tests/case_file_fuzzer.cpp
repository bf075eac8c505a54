// libFuzzer target: any bytes are refused with an InputError, or give cases that can be described
// and that survive being written and read again.

#include <cstdlib>

#include "cases/case_file.hpp"
#include "formats/input_error.hpp"
#include "operands/description.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace warpcheck;
  CaseFile file;
  try {
    file = parse_case_file({data, size}, "input");
  } catch (const InputError&) {
    return 0;
  }
  for (const SavedCase& saved : file.cases) {
    if (work(saved.calls) > 20'000) return 0;
    for (const Call& call : saved.calls) describe(call.problem, {});
  }
  const std::string text = to_text(file);
  if (to_text(parse_case_file(text, "written")) != text) std::abort();
  return 0;
}
