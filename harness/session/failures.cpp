#include "session/failures.hpp"

#include <fmt/core.h>

#include "model/text.hpp"
#include "operands/description.hpp"
#include "operands/placement.hpp"
#include "process/installation.hpp"
#include "process/log.hpp"
#include "report/terminal.hpp"
#include "session/picture.hpp"
#include "text/join.hpp"

namespace warpcheck {
namespace {

constexpr std::size_t most_calls_shown = 6;

std::vector<std::string> null_arrays(const Call& call, const Contract& contract) {
  if (!call.null_when_empty || call.problem.huge()) return {};
  return empty_arrays(call.problem, contract);
}

std::string describe_handover(const Call& call, const Contract& contract) {
  std::vector<std::string> parts;
  if (call.no_wait) parts.emplace_back("nothing has waited for the call before it");
  if (call.no_apply) parts.emplace_back("the object is not applied");
  if (const auto names = null_arrays(call, contract); !names.empty()) {
    parts.push_back(fmt::format("{} {} empty and null, which non_null_arrays() would rule out",
                                join(names, ", "), names.size() == 1 ? "is" : "are"));
  }
  for (const auto& [array, kind] : call.memory) {
    if (kind != contract.usual_memory(array))
      parts.push_back(fmt::format("{} is {} memory", array, name_of(kind)));
  }
  for (const auto& [array, offset] : call.offsets) {
    parts.push_back(fmt::format("{} is {} past alignment", array, counted(offset, "element")));
  }
  const bool object = contract.has("set_up");
  for (const std::string& array : call.moved) {
    parts.push_back(array + " is at a new address" +
                    (object ? ", which fixed_vectors() would rule out" : ""));
  }
  if (call.step == Step::beside && object) {
    parts.emplace_back("the earlier object lives on, which one_object_at_a_time() would rule out");
  }
  if (call.invalid_argument)
    parts.push_back("then " + call.invalid_argument->argument + " is made invalid");
  if (call.busy_stream)
    parts.emplace_back(
        "the stream is non-blocking, and still writing the inputs; a copy in it then fetches the "
        "result");
  return join(parts, "; ");
}

/// Shrinking has taken away what the failure can do without.
void describe_simulation(const Call& call, const Trial& trial, std::vector<std::string>& lines) {
  if (trial.newer_target != 0) {
    lines.push_back(fmt::format(
        "with the code that nvcc makes for compute_{}; that for the oldest target passes",
        trial.newer_target));
  }
  if (call.multiprocessors != small_card)
    lines.push_back("on a card of " + counted(call.multiprocessors, "multiprocessor"));
  for (const Liberty& liberty : liberties) {
    if (call.schedule.*liberty.taken)
      lines.push_back(
          fmt::format("it depends on the schedule: {}, as a GPU allows", liberty.description));
  }
}

void describe_outcome(const Trial& trial, const Contract& contract, int64_t index_base,
                      std::vector<std::string>& lines) {
  if (trial.expectation.demand == Expectation::Demand::refusal &&
      !trial.kinds().contains(Kind::not_refused)) {
    lines.push_back("expected a refusal: " + trial.expectation.reason);
    if (trial.refusal) lines.push_back("refused: " + *trial.refusal);
  }
  if (!trial.output) return;
  if (trial.calls_after > 0) lines.push_back(fmt::format("in call {}:", trial.call() + 1));

  const reference::Solution& solution = trial.expectation.solution;
  const Vector expected(solution.value.begin(), solution.value.end());
  const std::vector<std::size_t> wrong = trial.wrong_entries();
  auto pattern = trial.patterns.begin();
  for (const Output& output : trial.expectation.outputs) {
    const Operand& operand = *output.operand;
    const auto worst =
        std::ranges::find_if(wrong, [&](std::size_t i) { return i - output.first < output.count; });
    const auto shown = [&](const Vector& entries) {
      return fmt::format(
          "{} = {}", output.array(),
          list(std::span(entries).subspan(output.first, output.count),
               operand.has("real") ? contract.value : contract.index,
               worst == wrong.end() ? 0 : static_cast<int64_t>(*worst - output.first)));
    };
    if (output.is_sparse()) {
      const std::string due = describe_pattern(operand, output.pattern, index_base);
      lines.push_back("expected " + due);
      if (pattern != trial.patterns.end() && *pattern++ != due)
        lines.push_back("     got " + pattern[-1] +
                        "; its values are shown in the expected pattern");
    }
    if (!operand.has("judged")) lines.push_back("expected " + shown(expected));
    lines.push_back("     got " + shown(*trial.output));
  }
}

}  // namespace

std::vector<std::string> describe(const Target& target, const Case& calls, const Trial& trial) {
  constexpr std::array steps = {
      "",        ", same buffers",   ", update",
      ", apply", ", another object", ", apply of the earlier object, after the other's end"};
  std::vector<std::string> lines;
  const std::size_t first = calls.size() - std::min(calls.size(), most_calls_shown);
  if (first > 0) lines.push_back("after " + counted(static_cast<int64_t>(first), "other call"));
  for (std::size_t i = first; i < calls.size(); ++i) {
    const std::string label =
        calls.size() == 1
            ? ""
            : fmt::format("call {}{}: ", i + 1, steps.at(static_cast<std::size_t>(calls[i].step)));
    lines.push_back(label + describe(calls[i].problem, target.contract()));
    const std::string handover = describe_handover(calls[i], target.contract());
    if (!handover.empty()) lines.push_back(handover);
  }
  if (target.device == Device::sim) describe_simulation(calls.back(), trial, lines);
  describe_outcome(trial, target.contract(),
                   calls[trial.call()].problem.flags.contains("one_based"), lines);
  return lines;
}

Failure to_failure(const Target& target, const Counterexample& counterexample) {
  return {.findings = counterexample.trial.findings,
          .description = describe(target, counterexample.calls, counterexample.trial),
          .output = counterexample.trial.printed,
          .intermittent = counterexample.intermittent,
          .picture = picture_of(counterexample.calls[counterexample.trial.call()].problem,
                                counterexample.trial, target.contract().value)};
}

void log_failure(const Target& target, const Failure& failure) {
  const Result so_far{.device = target.device, .modelled = target.ledger->modelled()};
  say(target.options, failure_lines(target.subject.name, device_label(so_far, target.gpu), failure,
                                    target.options.style.color));
}

void withhold_pass_unless_judged(Result& result, const std::string& reason) {
  const auto [cases, systems] = result.unjudged;
  if (cases + systems == 0 || result.blocked || !result.failures.empty()) return;
  result.blocked = true;
  result.reason = cases > 0 ? reason
                            : fmt::format("{} {} {}", counted(systems, "system"),
                                          systems == 1 ? "is" : "are", why_unjudged);
}

CaseFile to_case_file(const Target& target, Case calls, const std::set<Kind>& kinds) {
  for (Call& call : calls) {
    for (const std::string& array : target.operation.array_names()) {
      call.memory.try_emplace(array, target.contract().usual_memory(array));
    }
  }
  return {.subject = target.subject.name,
          .value_type = target.contract().value,
          .index_type = target.contract().index,
          .findings = {kinds.begin(), kinds.end()},
          .own_reference = target.contract().own_mathematics != nullptr,
          .storage = target.contract().storage(),
          .slice_height = target.contract().limit("slice_height").lo,
          .cases = {{std::move(calls)}}};
}

std::vector<std::string> judging_flags(const Options& options) {
  std::vector<std::string> flags;
  if (options.strict) flags.emplace_back("--strict");
  if (options.huge) flags.emplace_back("--huge");
  for (const std::string& file : options.suppressions) flags.push_back("--suppressions=" + file);
  if (!options.default_suppressions) flags.emplace_back("--no-default-suppressions");
  if (options.time_limit > 0) flags.push_back(fmt::format("--time-limit={}", options.time_limit));
  if (options.instruction_budget > 0)
    flags.push_back(fmt::format("--instruction-budget={}", options.instruction_budget));
  return flags;
}

std::string replay_command(const Target& target, const std::string& case_file, bool name_subject) {
  const Options& options = target.options;
  std::vector<std::string> words = installation::invocation();
  words.insert(words.end(), {"replay", case_file});
  words.insert(words.end(), options.files.begin(), options.files.end());
  for (const std::string& flag : options.compiler_flags) {
    const bool plain = flag.size() > 2 && flag[0] == '-' &&
                       std::string_view("IDLl").find(flag[1]) != std::string::npos;
    words.push_back(plain ? flag : "--nvcc=" + flag);
  }
  if (name_subject) words.push_back("--subject=" + target.subject.name);
  if (target.device == Device::gpu) words.emplace_back("--device=gpu");
  std::ranges::move(judging_flags(options), std::back_inserter(words));
  for (std::string& word : words) word = shell_quoted(word);
  return join(words, " ");
}

}  // namespace warpcheck
