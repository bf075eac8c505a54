// Shards, coverage and mutation scores, in `report.json` and on the terminal.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include <warpcheck/report.hpp>

namespace warpcheck {

void add_measures(const Result& result, nlohmann::ordered_json& json);
void add_measures(const Report& report, nlohmann::ordered_json& json);

/// Throw the exceptions of the JSON library.
void read_measures(const nlohmann::ordered_json& json, Result& result);
void read_measures(const nlohmann::ordered_json& json, Report& report);

/// Whole lines, or nothing.
std::string measure_lines(const Result& result);
std::string measure_lines(const Report& report);

}  // namespace warpcheck
