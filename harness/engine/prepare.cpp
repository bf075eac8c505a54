#include "engine/prepare.hpp"

#include <fmt/core.h>

namespace warpcheck {
namespace {

/// One thing is wrong with the call. It is covered only if nothing else is, and by this promise.
void demand_refusal(Expectation& expectation, const Contract& contract, const char* promise,
                    const std::string& fault) {
  if (expectation.is_outside()) return;
  if (!contract.has(promise)) {
    expectation = Expectation::outside(fmt::format("{}, and it does not say {}()", fault, promise));
  } else {
    expectation = {Expectation::Demand::refusal, fault};
  }
}

void place(const Call& call, const Contract& contract, PreparedCall& prepared) {
  for (const Array& array : prepared.request.arguments.arrays) {
    Place& place = prepared.request.places.emplace_back(contract.usual_memory(array.name));
    if (call.memory.contains(array.name)) place.kind = call.memory.at(array.name);
    if (call.offsets.contains(array.name)) place.offset = call.offsets.at(array.name);

    const bool accepted =
        includes(contract.accepts(array.name), place.kind) &&
        (array.alias.empty() || includes(contract.accepts(array.alias), place.kind));
    if (!accepted) {
      demand_refusal(prepared.expectation, contract, "refuses_other_memory",
                     fmt::format("{} is {} memory", array.name, name_of(place.kind)));
    }
    if (!accepted && array.bytes.empty()) {
      prepared.expectation = Expectation::outside("an empty array need not be refused");
    }
    if (place.offset != 0 && !contract.has("unaligned_pointers")) {
      prepared.expectation = Expectation::outside("it does not say unaligned_pointers()");
    }
  }
  if (call.busy_stream && !contract.has("any_stream")) {
    prepared.expectation = Expectation::outside("it does not say any_stream()");
  }
}

void move_vectors(const Call& call, const Contract& contract, PreparedCall& prepared) {
  for (const Array& array : prepared.request.arguments.arrays) {
    if (!call.moved.contains(array.name) && !call.moved.contains(array.alias)) continue;
    prepared.request.moved.insert(array.name);
    if (first_new_part(call.step) == Part::pattern) continue;
    if (array.part != Part::vectors) {
      prepared.expectation = Expectation::outside("the matrix of an object cannot move");
    } else if (contract.has("fixed_vectors")) {
      prepared.expectation = Expectation::outside("it says fixed_vectors()");
    }
  }
}

/// Says what is now wrong; empty if the call has no such argument, or its type no such value.
std::string invalidate(const InvalidArgument& invalid_argument, const Contract& contract,
                       Request& request) {
  const auto& [name, value, index] = invalid_argument;
  Arguments& arguments = request.arguments;
  Array* const array = arguments.find(name);
  if (!value) {
    if (array == nullptr || array->bytes.empty()) return {};
    request.places.at(array - arguments.arrays.data()).null = true;
    return name + " is null";
  }
  if (*value < 0 && (contract.index == Scalar::u32 || contract.index == Scalar::u64)) return {};
  if (!index) {
    if (!arguments.integers.contains(name)) return {};
    arguments.integers[name] = *value;
    return fmt::format("{} is {}", name, *value);
  }
  if (array == nullptr || array->part != Part::pattern || *index < 0 || *index >= array->size())
    return {};
  std::ranges::copy(pack(array->type, std::span(&*value, 1)),
                    &array->bytes[*index * size_of(array->type)]);
  return fmt::format("{}[{}] is {}", name, *index, *value);
}

/// Entries with an infinite bound cannot be judged, and may even break a correct solver down.
void allow_for_conditioning(Expectation& expectation) {
  const auto& bounds = expectation.solution.bound;
  const auto unjudged = std::ranges::count_if(bounds, [](auto bound) { return std::isinf(bound); });
  if (unjudged == 0) return;
  expectation.demand = Expectation::Demand::result_or_refusal;
  if (unjudged < std::ssize(bounds)) return;
  expectation = Expectation::outside(
      "the problem is too ill-conditioned, or too near overflow, to be judged in this precision");
}

PreparedCall prepare(const Call& call, const Contract& contract) {
  PreparedCall prepared{{}, call.problem->expect(contract)};
  allow_for_conditioning(prepared.expectation);
  if (prepared.expectation.is_outside()) return prepared;

  prepared.request.arguments = call.problem->arguments(contract);
  prepared.request.step = call.step;
  prepared.request.busy_stream = call.busy_stream;
  prepared.request.schedule = call.schedule;
  place(call, contract, prepared);
  move_vectors(call, contract, prepared);
  if (call.invalid_argument) {
    const std::string fault = invalidate(*call.invalid_argument, contract, prepared.request);
    demand_refusal(prepared.expectation, contract, call.invalid_argument->promise(), fault);
    if (fault.empty())
      prepared.expectation = Expectation::outside("it has no such invalid argument");
  }
  return prepared;
}

/// An update or an apply must leave alone what an object may have kept.
bool follows(const Request& earlier, const Request& later) {
  const Part first_new = first_new_part(later.step);
  if (first_new == Part::pattern) return true;
  const auto kept = [&](const Array& a, const Array& b) {
    return a.name == b.name && a.size() == b.size() && (a.part >= first_new || a.bytes == b.bytes);
  };
  return earlier.places == later.places && earlier.busy_stream == later.busy_stream &&
         earlier.arguments.integers == later.arguments.integers &&
         earlier.arguments.reals == later.arguments.reals &&
         std::ranges::equal(earlier.arguments.arrays, later.arguments.arrays, kept);
}

}  // namespace

std::variant<std::vector<PreparedCall>, std::string> prepare(const Case& calls,
                                                             const Contract& contract) {
  std::vector<PreparedCall> prepared;
  for (const std::optional<std::size_t> earlier : predecessors(calls)) {
    PreparedCall next = prepare(calls[prepared.size()], contract);
    if (next.expectation.is_outside()) return next.expectation.reason;
    Step& step = next.request.step;
    if (prepared.empty()) step = Step::fresh;
    if (step == Step::beside && contract.has("one_object_at_a_time")) {
      return "it says one_object_at_a_time()";
    }
    if (step == Step::back && !earlier) return "no object was set aside to go back to";
    if (earlier && !follows(prepared[*earlier].request, next.request)) {
      return "an update may change only values, and an apply only vectors";
    }
    if (!prepared.empty()) prepared.back().request.ends_case = step == Step::fresh;
    prepared.push_back(std::move(next));
  }
  return prepared;
}

}  // namespace warpcheck
