#include "engine/verdict.hpp"

#include <fmt/core.h>

#include <bit>
#include <cctype>
#include <cmath>

#include "model/text.hpp"

namespace warpcheck {
namespace {

using Demand = Expectation::Demand;

constexpr int most_of_a_kind = 3;

/// Of many of a kind, the first ones stay, and the last, which may be what ended the process.
void add(Trial& trial, Finding finding) {
  int seen = 0;
  std::erase_if(trial.findings, [&](const Finding& earlier) {
    return earlier.kind == finding.kind && ++seen >= most_of_a_kind;
  });
  trial.findings.push_back(std::move(finding));
}

bool holds_number(const std::string& text, int64_t wanted) {
  const std::string digits = std::to_string(wanted);
  const auto digit_at = [&](std::size_t i) {
    return i < text.size() && std::isdigit(static_cast<unsigned char>(text[i])) != 0;
  };
  for (auto at = text.find(digits); at != std::string::npos; at = text.find(digits, at + 1)) {
    if (!digit_at(at - 1) && !digit_at(at + digits.size())) return true;
  }
  return false;
}

void judge_refusal(Trial& trial, const Contract& contract, int64_t index_base) {
  const Demand demand = trial.expectation.demand;
  const std::string& reason = trial.expectation.reason;
  const std::optional<int64_t> row = trial.expectation.named_row;
  if (!trial.refusal) {
    if (demand == Demand::refusal) {
      add(trial, {Kind::not_refused, reason + ", yet the subject did not throw"});
    }
  } else if (demand == Demand::result) {
    add(trial, {Kind::refused, "the subject threw on a valid input: " + *trial.refusal});
  } else if (row && !holds_number(*trial.refusal, *row + index_base)) {
    const bool from_zero = holds_number(*trial.refusal, *row);
    if (from_zero && !contract.has("names_rows_from_index_base")) return;
    const std::string name =
        from_zero ? fmt::format(" from the index base, as {}", *row + index_base) : "";
    add(trial, {Kind::not_refused, fmt::format("{}, but the refusal does not name that row{}: {}",
                                               reason, name, *trial.refusal)});
  }
}

void unpack_output(Trial& trial, const Array& sent, const Bytes& got) {
  trial.output.emplace().reserve(sent.size());
  const std::size_t size = size_of(sent.type);
  bool padding_kept = true;
  for (int64_t i = 0; i < sent.size(); ++i) {
    if (!sent.is_padding(i)) {
      trial.output->push_back(element(sent.type, got, i));
      trial.unwritten.push_back(is_poison(sent.type, got, i));
    } else if (padding_kept &&
               !std::equal(&got[i * size], &got[i * size] + size, &sent.bytes[i * size])) {
      padding_kept = false;
      add(trial, {.kind = Kind::out_of_bounds,
                  .message = fmt::format("the padding of {} was written, {} from its start",
                                         sent.name, counted(i, "element")),
                  .array = sent.name,
                  .offset = i * size});
    }
  }
}

void judge_output(Trial& trial, const Problem& problem, const Contract& contract,
                  const std::vector<protocol::FirstNan>& first_nans) {
  // An entry that is reported here is not judged again.
  reference::Solution solution = trial.expectation.solution;
  std::vector<double> output = *trial.output;
  std::vector<std::size_t> unwritten;
  std::vector<std::size_t> non_finite;
  for (std::size_t i = 0; i < output.size(); ++i) {
    if (std::isfinite(output[i])) continue;
    if (trial.unwritten[i]) {
      unwritten.push_back(i);
    } else if (!std::isinf(solution.bound[i])) {
      non_finite.push_back(i);
    } else {
      output[i] = static_cast<double>(solution.value[i]);
    }
    solution.bound[i] = std::numeric_limits<long double>::infinity();
  }
  const auto entries = [&](const std::vector<std::size_t>& all) {
    return fmt::format("{}[{}]{}", trial.output_name, all[0],
                       all.size() > 1 ? fmt::format(" (and {} more)", all.size() - 1) : "");
  };

  const auto about = [&](std::size_t entry, Kind kind, std::string message) {
    return Finding{
        .kind = kind, .message = std::move(message), .array = trial.output_name, .index = entry};
  };

  if (!unwritten.empty()) {
    add(trial,
        about(unwritten[0], Kind::unwritten_output, entries(unwritten) + " was never written"));
  }
  if (!non_finite.empty()) {
    const double value = (*trial.output)[non_finite[0]];
    Finding finding =
        about(non_finite[0], Kind::non_finite,
              fmt::format("{} is {}", entries(non_finite), number(value, contract.value)));
    if (!first_nans.empty()) {
      const Finding origin = finding_of(first_nans.front());
      finding.message += "\n" + origin.message;
      finding.file = origin.file;
      finding.line = origin.line;
      finding.kernel = origin.kernel;
    } else if (std::isnan(value) && trial.findings.empty()) {
      finding.message +=
          " (outputs, guards, ignored entries and fresh managed or pinned memory start as NaN)";
    }
    add(trial, finding);
  }
  if (const auto message = problem.mismatch(contract, solution, trial.output_name, output)) {
    const Comparison comparison = compare(solution, output);
    Finding finding = about(comparison.worst, Kind::wrong_value, *message);
    if (comparison.wrong == 0) finding.index.reset();
    add(trial, finding);
    trial.error_over_bound = comparison.ratio;
  }
}

/// The simulator knows bytes, and the call knows what an element is.
Finding with_index(Finding finding, const Arguments& arguments) {
  const auto array = std::ranges::find(arguments.arrays, finding.array, &Array::name);
  if (array == arguments.arrays.end() || !finding.offset) return finding;
  finding.index = *finding.offset >> std::countr_zero(size_of(array->type));
  return finding;
}

Warning warning_of(protocol::Warning warning) {
  warning.process = {};
  std::string topic = fmt::format("{} in {}", name_of(warning.kind), warning.kernel);
  if (warning.memory) topic += " on " + warning.memory->array;
  return {topic, describe(warning)};
}

}  // namespace

Trial judge(const Problem& problem, const Contract& contract, PreparedCall call,
            const Exchange& exchange) {
  Trial trial{.expectation = std::move(call.expectation), .printed = exchange.printed};
  const std::optional<Reply>& reply = exchange.reply;
  const Arguments& arguments = call.request.arguments;
  using protocol::records_of;
  for (protocol::Finding& found : records_of<protocol::Finding>(exchange.records)) {
    found.process = {};
    add(trial, with_index(finding_of(found), arguments));
  }
  for (const auto& warning : records_of<protocol::Warning>(exchange.records)) {
    trial.warnings.push_back(warning_of(warning));
  }
  for (const auto& lack : records_of<protocol::Unsupported>(exchange.records))
    trial.reason = lack.message;
  trial.stores = records_of<protocol::Store>(exchange.records);
  if (reply && !reply->error.empty()) trial.reason = "the harness failed: " + reply->error;
  const bool cut_short = !trial.reason.empty() || trial.kinds().contains(Kind::hang);
  trial.cost_a_worker = cut_short || !reply || reply->sticky;

  if (!cut_short && !reply) add(trial, {Kind::crash, "the process " + exchange.ending});
  if (!cut_short && reply) {
    trial.refusal = reply->refusal;
    // A failed call is a fair way to find out that an input must be refused.
    const bool excused =
        reply->refusal && trial.expectation.demand != Demand::result && !reply->sticky;
    if (reply->cuda_error.code != cudaSuccess && !excused &&
        !trial.kinds().contains(Kind::cuda_error)) {
      add(trial, {Kind::cuda_error, "the call left " + reply->cuda_error.text});
      if (reply->cuda_error.code == cudaErrorMisalignedAddress)
        add(trial, {Kind::misaligned, "a kernel made a misaligned access"});
    }
    const auto base = arguments.integers.find("index_base");
    judge_refusal(trial, contract, base == arguments.integers.end() ? 0 : base->second);
    const bool owes_result = !reply->refusal && trial.expectation.demand != Demand::refusal;
    for (const Finding& finding : reply->findings) {
      if (owes_result || finding.kind != Kind::wrong_value) add(trial, finding);
    }
    if (reply->output && owes_result) {
      trial.output_name = arguments.output().name;
      unpack_output(trial, arguments.output(), *reply->output);
      judge_output(trial, problem, contract, records_of<protocol::FirstNan>(exchange.records));
    }
  }

  if (!trial.findings.empty()) {
    trial.state = Trial::State::failed;
  } else if (cut_short) {
    trial.state = Trial::State::blocked;
  } else if (call.request.no_apply) {
    trial.state = Trial::State::unjudged;
    trial.reason = "no call has a result";
  } else if (const Expectation& expected = trial.expectation; expected.unjudged > 0) {
    trial.unjudged_systems = trial.refusal ? expected.systems : expected.unjudged;
    if (trial.unjudged_systems < expected.systems) return trial;
    trial.state = Trial::State::unjudged;
    trial.reason = fmt::format("the problem is {}", why_unjudged);
  }
  return trial;
}

}  // namespace warpcheck
