// One subject's part of a corpus: CORPUS/SUBJECT/HASH.json, and the kernels that it was made for.
#pragma once

#include <filesystem>
#include <set>

#include "coverage/device_code.hpp"
#include "fuzzing/variation.hpp"

namespace warpcheck {

class Corpus {
 public:
  Corpus(const std::filesystem::path& root, const Target& target);

  /// The subject's own, and any that the user put in the root for all subjects.
  std::vector<std::filesystem::path> files() const;
  /// The file's cases of this operation, fitted to the contract. Throws InputError.
  std::vector<Input> read(const std::filesystem::path& file) const;
  /// The name follows from the content. Gives the file if it was not there before.
  std::optional<std::filesystem::path> save(const Input& input) const;
  /// Adds its case, under a name that is never discarded.
  void keep(const Failure& failure) const;
  /// Removes a file if `save` gave it its name. True if it is gone.
  bool discard(const std::filesystem::path& file) const;

 private:
  const Target& target_;
  std::filesystem::path root_;
  std::filesystem::path folder_;
};

/// The fingerprints of a subject's kernels when it last passed.
class KernelMemory {
 public:
  static constexpr const char* file_name = "kernels.txt";

  KernelMemory(const std::filesystem::path& root, const SubjectInfo& subject);

  /// Whether the kernel is as it was.
  bool knows(const DeviceCode::Function& kernel) const;
  bool saw_launched(const DeviceCode::Function& kernel) const;
  /// Whether the contract or a kernel that the subject launched differs, or there is a new kernel.
  bool is_outdated(const DeviceCode& code) const;
  void save(const DeviceCode& code, const Counts& counts) const;

 private:
  std::filesystem::path file_;
  std::string contract_;
  /// "launched" or "idle", a fingerprint and a name; or the contract.
  std::set<std::string> lines_;
};

}  // namespace warpcheck
