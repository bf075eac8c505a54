#include "fuzzing/corpus.hpp"

#include <fmt/core.h>

#include <fstream>

#include "cases/files.hpp"
#include "cases/json_numbers.hpp"
#include "session/failures.hpp"
#include "text/join.hpp"

namespace warpcheck {
namespace {

constexpr std::string_view recipe_note = "drawn from ";
constexpr std::size_t hash_digits = 16;

/// FNV-1a.
std::string hash_of(const std::string& text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001b3;
  return fmt::format("{:0{}x}", hash, hash_digits);
}

/// Names that are alike once they are fit for a path, as A*x and A+x are, must not share a folder.
std::filesystem::path folder_of(const std::filesystem::path& root, const SubjectInfo& subject) {
  const std::string stem = file_stem(subject.name);
  return root / (stem == subject.name ? stem : stem + "." + hash_of(subject.name));
}

/// The recipe is only a hint for varying the case. It is dropped unless it still makes that case.
std::optional<Recipe> recipe_of(const std::string& note, const Target& target, const Case& calls) {
  if (!note.starts_with(recipe_note)) return std::nullopt;
  const Json values = Json::parse(note.substr(recipe_note.size()), nullptr, false);
  if (!values.is_object()) return std::nullopt;
  Recipe recipe;
  for (const auto& [dimension, value] : values.items()) {
    if (!value.is_number_integer()) return std::nullopt;
    recipe.values[dimension] = value;
  }
  for (const Dimension& dimension : all_dimensions(target)) {
    const int64_t value = recipe.get(dimension.name, dimension.values.front());
    const bool listed = std::ranges::count(dimension.values, value) > 0;
    if (listed || !dimension.wide) continue;
    if (value < 0 || value > (dimension.bounded ? dimension.wide->hi : 1 << 21))
      return std::nullopt;
  }
  constexpr int64_t most_slack = 1'000;
  if (target.operation.generator->work(target.contract(), recipe) >
      most_slack * (work(calls) + 10)) {
    return std::nullopt;
  }
  const Case made = realize(target, recipe);
  if (made.size() != calls.size() || work(made) != work(calls)) return std::nullopt;
  return recipe;
}

std::string memory_line(std::string_view role, const DeviceCode::Function& kernel) {
  return fmt::format("{} {:0{}x} {}", role, kernel.fingerprint, hash_digits, kernel.name);
}

}  // namespace

Corpus::Corpus(const std::filesystem::path& root, const Target& target)
    : target_(target), root_(root), folder_(folder_of(root, target.subject)) {}

std::vector<std::filesystem::path> Corpus::files() const {
  std::vector<std::pair<std::uintmax_t, std::filesystem::path>> by_size;
  for (const std::filesystem::path& folder : {root_, folder_}) {
    std::error_code absent;
    for (const auto& entry : std::filesystem::directory_iterator(folder, absent)) {
      if (entry.path().extension() == ".json") by_size.emplace_back(entry.file_size(absent), entry);
    }
  }
  std::ranges::sort(by_size);
  std::vector<std::filesystem::path> files(by_size.size());
  std::ranges::transform(by_size, files.begin(), [](const auto& each) { return each.second; });
  return files;
}

std::vector<Input> Corpus::read(const std::filesystem::path& file) const {
  const CaseFile saved = read_case_file(file, {target_.subject.operation}, UnknownOperations::kept);
  std::vector<Input> inputs;
  for (const SavedCase& each : saved.cases) {
    if (!each.is_of(target_.operation) || is_huge(each.calls)) continue;
    Input& input = inputs.emplace_back(fitted(each.calls, target_.contract()));
    input.recipe = recipe_of(saved.note, target_, input.calls);
  }
  return inputs;
}

std::optional<std::filesystem::path> Corpus::save(const Input& input) const {
  CaseFile saved = to_case_file(target_, input.calls, {});
  if (input.recipe) saved.note = std::string(recipe_note) + Json(input.recipe->values).dump();
  const std::string text = to_text(saved);
  std::filesystem::path file = folder_ / (hash_of(text) + ".json");
  if (file_holds(file, text)) return std::nullopt;
  write_atomically(file, text);
  return file;
}

void Corpus::keep(const Failure& failure) const {
  const std::string text = text_of(std::filesystem::path(target_.options.out) / failure.case_file);
  write_atomically(folder_ / fmt::format("failure-{}.json", hash_of(text)), text);
}

bool Corpus::discard(const std::filesystem::path& file) const {
  const std::string stem = file.stem();
  const bool is_ours = file.parent_path() == folder_ && stem.size() == hash_digits &&
                       stem.find_first_not_of("0123456789abcdef") == std::string::npos;
  std::error_code ignored;
  return is_ours && std::filesystem::remove(file, ignored);
}

KernelMemory::KernelMemory(const std::filesystem::path& root, const SubjectInfo& subject)
    : file_(folder_of(root, subject) / file_name),
      contract_(fmt::format("contract {}", join(describe(subject.contract), ", "))) {
  std::ifstream stream(file_);
  for (std::string line; std::getline(stream, line);) lines_.insert(line);
}

bool KernelMemory::saw_launched(const DeviceCode::Function& kernel) const {
  return lines_.contains(memory_line("launched", kernel));
}

bool KernelMemory::knows(const DeviceCode::Function& kernel) const {
  return saw_launched(kernel) || lines_.contains(memory_line("idle", kernel));
}

bool KernelMemory::is_outdated(const DeviceCode& code) const {
  std::set<std::string> launched;
  std::set<std::string> names;
  for (const std::string& line : lines_) {
    if (line.starts_with("launched ")) launched.insert(line);
    names.insert(line.substr(std::min(line.size(), line.find(' ') + hash_digits + 2)));
  }
  for (const DeviceCode::Function& function : code.functions()) {
    if (!function.is_kernel) continue;
    if (!names.contains(function.name)) return true;
    launched.erase(memory_line("launched", function));
  }
  return !launched.empty() || !lines_.contains(contract_);
}

void KernelMemory::save(const DeviceCode& code, const Counts& counts) const {
  std::set<std::string> lines = {contract_};
  for (const DeviceCode::Function& function : code.functions()) {
    if (!function.is_kernel) continue;
    const bool launched = function.ran(counts) || saw_launched(function);
    lines.insert(memory_line(launched ? "launched" : "idle", function));
  }
  write_atomically(file_, fmt::format("{}\n", join(lines, "\n")));
}

}  // namespace warpcheck
