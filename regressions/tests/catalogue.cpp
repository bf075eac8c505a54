#include "catalogue.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <sstream>
#include <stdexcept>

#include <nlohmann/json.hpp>

namespace warpcheck::regressions {

namespace fs = std::filesystem;

namespace {

void read_fields(const nlohmann::json& file, Regression& regression) {
  regression.stated_name = file.at("name");
  regression.url = file.at("url");
  regression.simulator_only = file.value("simulator_only", false);
  for (const nlohmann::json& word : file.at("findings")) {
    const std::optional<Kind> kind = kind_named(word.get<std::string>());
    if (!kind) throw std::runtime_error(word.dump() + " is not a kind of finding");
    regression.findings.push_back(*kind);
  }
  if (regression.findings.empty()) throw std::runtime_error("findings is empty");
  for (const nlohmann::json& saved : file.at("cases")) {
    ++regression.cases;
    regression.huge |= saved.contains("leading_rows") || saved.contains("leading_systems");
  }
}

Report with_gpu_if_required(Report report, Devices devices) {
  if (devices != Devices::sim && report.gpu.empty() && switched_on("WARPCHECK_REQUIRE_GPU")) {
    ADD_FAILURE() << "WARPCHECK_REQUIRE_GPU is set, but there is no GPU: " << report.no_gpu;
  }
  return report;
}

}  // namespace

Regression::Regression(std::string folder)
    : name(std::move(folder)), case_file("regressions/" + name + "/case.json") {
  try {
    read_fields(nlohmann::json::parse(std::ifstream(case_file), nullptr, true, true), *this);
  } catch (const std::exception& error) {
    throw std::runtime_error(case_file + ": " + error.what());
  }
  std::ostringstream source;
  source << std::ifstream("regressions/" + name + "/faulty.cu").rdbuf();
  has_mended_kernel = source.str().find(name + "_mended") != std::string::npos;
}

std::vector<Regression> catalogue() {
  std::vector<Regression> all;
  std::error_code no_such_folder;
  for (const fs::path& folder : fs::directory_iterator("regressions", no_such_folder)) {
    if (fs::exists(folder / "case.json")) all.emplace_back(folder.filename());
  }
  if (all.empty()) {
    throw std::runtime_error("found no regressions/*/case.json; start in the repository's root");
  }
  std::ranges::sort(all, {}, &Regression::name);
  return all;
}

std::string module_named(const std::string& name) {
  return fs::read_symlink("/proc/self/exe").parent_path() / "regressions" / (name + ".so");
}

bool switched_on(const char* variable) {
  const char* const value = std::getenv(variable);
  return value != nullptr && std::string_view(value) == "1";
}

CatalogueTest::CatalogueTest() {
  options.out = fs::temp_directory_path() / "warpcheck-regressions-XXXXXX";
  if (::mkdtemp(options.out.data()) == nullptr) {
    throw std::runtime_error("cannot make the folder " + options.out);
  }
  options.log = &std::cout;
}

CatalogueTest::~CatalogueTest() {
  // The replay commands in the log of a failed test point into the folder.
  std::error_code ignored;
  if (!HasFailure()) fs::remove_all(options.out, ignored);
}

Report CatalogueTest::run_check() { return with_gpu_if_required(check(options), options.devices); }

Report CatalogueTest::run_replay(const Regression& regression) {
  return with_gpu_if_required(replay(regression.case_file, options), options.devices);
}

}  // namespace warpcheck::regressions
