#include "process/ledger.hpp"

#include "process/host_lines.hpp"

namespace warpcheck {

void Ledger::sift(std::vector<protocol::Record>& records) {
  const std::scoped_lock lock(mutex_);
  std::vector<protocol::Record> kept;
  for (protocol::Record& record : records) {
    if (const auto* model = std::get_if<protocol::Modelled>(&record))
      modelled_.insert(model->library);
    protocol::Finding* finding = std::get_if<protocol::Finding>(&record);
    if (finding == nullptr) finding = std::get_if<protocol::Warning>(&record);
    if (finding != nullptr && finding->host) finding->host->stack = source_lines_of(*finding->host);
    const std::string* const entry =
        finding != nullptr ? suppressions_->entry_matching(*finding) : nullptr;
    if (entry != nullptr) {
      ++suppressed_[*entry];
    } else {
      kept.push_back(std::move(record));
    }
  }
  records = std::move(kept);
}

std::vector<std::string> Ledger::modelled() const {
  const std::scoped_lock lock(mutex_);
  return {modelled_.begin(), modelled_.end()};
}

void Ledger::add_to(Result& result) const {
  const std::scoped_lock lock(mutex_);
  std::set<std::string> libraries = modelled_;
  libraries.insert(result.modelled.begin(), result.modelled.end());
  result.modelled.assign(libraries.begin(), libraries.end());
  for (const auto& [entry, count] : suppressed_) result.suppressed[entry] += count;
}

}  // namespace warpcheck
