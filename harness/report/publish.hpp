// Where a report goes: to its files, and to the log.
#pragma once

#include <warpcheck/check.hpp>

namespace warpcheck {

/// Replaces `report.json`, `junit.xml` and `report.html` in `options.out`.
void write_reports(const Report& report, const Options& options);

/// Removes them, so that a run that cannot start does not leave the last one's verdict.
void withdraw_reports(const Options& options);

/// `gpu` is the card's name.
void log_result(const Result& result, const std::string& gpu, const Options& options);
void log_annotations(const Result& result, const Options& options);
void log_summary(const Report& report, const Options& options);

}  // namespace warpcheck
