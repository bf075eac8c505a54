#include <fmt/core.h>

#include "coverage/coverage_meter.hpp"
#include "formats/input_error.hpp"
#include "formats/matrix_market.hpp"
#include "model/text.hpp"
#include "process/interrupt.hpp"
#include "report/publish.hpp"
#include "session/failure_reporter.hpp"
#include "session/failures.hpp"
#include "session/session.hpp"
#include "session/subject_check.hpp"
#include "text/join.hpp"

namespace warpcheck {
namespace {

std::optional<formats::BlockShape> parse_block(const std::string& text) {
  if (text.empty()) return std::nullopt;
  const auto size = [&](const std::string& digits) {
    if (digits.empty() || digits.size() > 4 ||
        digits.find_first_not_of("0123456789") != std::string::npos || std::stoi(digits) == 0) {
      throw InputError(
          fmt::format("--block is \"{}\", but must be a shape such as 5x5 or 2x3", text));
    }
    return std::stoi(digits);
  };
  const std::size_t cross = text.find_first_of("xX");
  return formats::BlockShape{size(text.substr(0, cross)), size(text.substr(cross + 1))};
}

std::optional<UserMatrix> read_user_matrix(const Options& options) {
  if (options.matrix.empty()) return std::nullopt;
  auto [matrix, rhs] = formats::read_system(options.matrix, parse_block(options.block));
  UserMatrix user{std::move(matrix), std::move(rhs)};
  if (options.rhs.empty()) return user;
  const int64_t rows = user.matrix.block_rows() * user.matrix.n_var;
  // A right-hand side may be nearly all zeros, however long its matrix makes it.
  user.rhs =
      formats::read_vector(options.rhs, {.empty_rows = rows + formats::MatrixLimits{}.empty_rows});
  if (std::ssize(*user.rhs) != rows) {
    throw InputError(fmt::format("{}: has {} entries, but {} has {} rows", options.rhs,
                                 user.rhs->size(), options.matrix, rows));
  }
  return user;
}

/// The map is of the sweep's small, plain cases. A block shape that fails only in others is not
/// said to pass, but named after it; and so is the size of the last failure.
std::string failure_map(const Target& target, const SearchResult& found, const Extents& last) {
  const auto passes = [](const auto& tallies, const auto& key) {
    return tallies.contains(key) && tallies.at(key).failed == 0;
  };
  std::vector<Sample> samples = found.samples;
  std::vector<std::string> places;
  if (last.n_var == 0 && passes(found.sample_maps.sizes, last.size))
    places.push_back(fmt::format("{} = {}", last.size_name, last.size));
  for (const auto& [shape, tally] : found.maps.shapes) {
    const bool fails = tally.failed > 0 || shape == std::pair(last.n_var, last.n_eqn);
    if (!fails || !passes(found.sample_maps.shapes, shape)) continue;
    places.push_back(fmt::format("{}x{}", shape.first, shape.second));
    std::erase_if(samples, [&shape = shape](const Sample& sample) {
      const int64_t n_var = sample.recipe.get("n_var", 0);
      return shape == std::pair(n_var, sample.recipe.get("n_eqn", n_var));
    });
  }
  constexpr std::size_t most_places = 12;
  if (places.size() > most_places) {
    places.resize(most_places);
    places.emplace_back("and more");
  }
  std::string text = target.operation.generator->describe_map(target.contract(), samples);
  if (!places.empty())
    text += fmt::format("\nin other cases, it fails at {} too", join(places, " "));
  return text;
}

class SubjectCheck {
 public:
  SubjectCheck(const Target& target, bool name_subject, Result& result)
      : target_(target), result_(result), reporter_(target, name_subject, result) {}

  void check_sweep() {
    const SearchResult found = run(plan_check(target_));
    // A shard sees too little of the map to draw it.
    if (target_.options.shard.count > 1) {
      result_.progress = found.progress;
    } else if (std::ranges::any_of(found.samples, &Sample::failed) && !found.cut_short) {
      result_.failure_map = failure_map(target_, found, reporter_.last_failure());
    }
    result_.maps = found.maps;
    if (found.skipped > 0) {
      const char* const why = found.cut_short ? "after a hang or many crashes"
                              : found.short_of_workers
                                  ? "as many failures have each needed a new worker"
                                  : "as --max-failures was reached";
      result_.notes.push_back(
          fmt::format("{} did not run, {}", counted(found.skipped, "later case"), why));
    }
    if (reporter_.needs_earlier_calls()) {
      result_.failure_map.clear();
      result_.maps = {};
    }
    result_.blocked = result_.blocked || result_.cases == 0;
  }

  void check_matrix(const UserMatrix& user) {
    Random random(target_.options.seed);
    std::string why_not;
    const std::optional<Problem> problem =
        target_.operation.generator->from_matrix(target_.contract(), user, random, why_not);
    if (!problem) {
      result_.reason = why_not;
      return;
    }
    Case calls = fitted({{.problem = *problem, .null_when_empty = true}}, target_.contract());
    const SearchResult found = run({{[&] { return calls; }}});
    withhold_pass_unless_judged(result_, found.left_out);
    if (found.last_passed && (target_.options.verbose || found.last_passed->refusal)) {
      result_.notes = describe(target_, calls, *found.last_passed);
      result_.notes.erase(result_.notes.begin());
    }
  }

 private:
  SearchResult run(const Plan& plan) {
    SearchResult found = search(target_, plan, [&](const FoundFailure& failure) {
      return reporter_.report(plan, failure);
    });
    result_.cases = found.cases;
    result_.unjudged = found.unjudged;
    result_.warnings.assign(found.warnings.begin(), found.warnings.end());
    result_.blocked = !found.blocked.empty();
    result_.reason = found.cases == 0 && !result_.blocked ? found.left_out : found.blocked;
    for (const std::size_t position : found.interrupted)
      reporter_.save_interrupted(plan[position].make());
    throw_if_interrupted();
    return found;
  }

  const Target& target_;
  Result& result_;
  FailureReporter reporter_;
};

}  // namespace

void check_subject(const Target& target, bool name_subject, Result& result) {
  SubjectCheck(target, name_subject, result).check_sweep();
}

Report check(const Options& options) {
  withdraw_reports(options);
  const std::optional<UserMatrix> user = read_user_matrix(options);
  Session session(options);
  const bool name_subject = session.subjects().size() > 1 || !options.subjects.empty();
  session.set_task(fmt::format("check --random-cases {}{}{}", options.random_cases,
                               options.seeds > 1 ? fmt::format(" --seeds {}", options.seeds) : "",
                               options.skip_sweep ? " --skip-sweep" : ""));
  std::optional<CoverageMeter> meter;
  if (options.coverage) meter.emplace(session.subjects(), options);
  const auto examine = [&](const Target& plain, Result& result) {
    const Target target = meter ? meter->watching(plain) : plain;
    SubjectCheck subject_check(target, name_subject, result);
    user ? subject_check.check_matrix(*user) : subject_check.check_sweep();
  };
  return session.run(examine, [&](Report& report) {
    if (meter) meter->publish(report);
  });
}

}  // namespace warpcheck
