#include "engine/prepare.hpp"

#include <fmt/core.h>

#include "engine/expect.hpp"
#include "operands/formats.hpp"
#include "operands/placement.hpp"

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
    const std::string& name = array.placed_as.empty() ? array.name : array.placed_as;
    Place& place = prepared.request.places.emplace_back(contract.usual_memory(name));
    if (call.memory.contains(name)) place.kind = call.memory.at(name);
    if (call.offsets.contains(name)) place.offset = call.offsets.at(name) * array.width;
    place.null = call.null_when_empty && array.bytes.empty() && array.filler.bytes() == 0;

    const bool accepted =
        includes(contract.accepts(name), place.kind) &&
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
    const bool moves = call.moved.contains(array.name) || call.moved.contains(array.alias) ||
                       (call.no_wait && array.part == Part::vectors);
    if (!moves) continue;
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
    if (name == "stride" && contract.has("interleaved") && *value >= arguments.integer("batch"))
      return {};
    arguments.integers[name] = *value;
    return fmt::format("{} is {}", name, *value);
  }
  // ELL has no offsets of rows, and marks its padding by a column out of range.
  if (is_ell(contract) || array == nullptr || array->part != Part::pattern || *index < 0 ||
      *index >= array->size())
    return {};
  std::ranges::copy(pack(array->type, Vector{static_cast<double>(*value)}),
                    &array->bytes[*index * size_of(array->type)]);
  return fmt::format("{}[{}] is {}", name, *index, *value);
}

PreparedCall prepare(const Call& call, const Contract& contract) {
  PreparedCall prepared{{}, expectation_of(call.problem, contract)};
  if (prepared.expectation.is_outside()) return prepared;

  prepared.request.arguments = arguments_of(call.problem, contract);
  prepared.request.step = call.step;
  prepared.request.busy_stream = call.busy_stream;
  prepared.request.schedule = call.schedule;
  prepared.request.no_apply = call.no_apply;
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
bool follows(const Request& earlier, const Request& later, Part first_new) {
  if (first_new == Part::pattern) return true;
  const auto kept = [&](const Array& a, const Array& b) {
    return a.name == b.name && a.size() == b.size() && (a.part >= first_new || a.bytes == b.bytes);
  };
  auto integers = later.arguments.integers;
  for (const std::string& name : later.arguments.per_apply)
    integers[name] = earlier.arguments.integer(name);
  return earlier.places == later.places && earlier.busy_stream == later.busy_stream &&
         earlier.arguments.integers == integers &&
         earlier.arguments.reals == later.arguments.reals &&
         std::ranges::equal(earlier.arguments.arrays, later.arguments.arrays, kept);
}

bool owes_result(const PreparedCall& call) {
  return call.expectation.demand == Expectation::Demand::result;
}

/// Why the call may not follow the one before it with no wait, or null.
const char* why_wait(const PreparedCall& before, const PreparedCall& call,
                     const Contract& contract) {
  const Step step = call.request.step;
  if (contract.has("overwrites_inputs")) return "it says overwrites_inputs()";
  if (step != Step::apply && !(step == Step::update && contract.has("update")))
    return "only an apply, or an object's update, can follow with no wait";
  if (!follows(before.request, call.request, Part::vectors))
    return "the matrix cannot change with no wait";
  if (!owes_result(before) || !owes_result(call) || before.request.no_apply)
    return "calls with no wait between them must each owe a result";
  return nullptr;
}

}  // namespace

std::variant<std::vector<PreparedCall>, Expectation> prepare(const Case& calls,
                                                             const Contract& contract) {
  const auto outside = Expectation::outside;
  std::vector<PreparedCall> prepared;
  for (const std::optional<std::size_t> earlier : predecessors(calls)) {
    const Call& call = calls[prepared.size()];
    PreparedCall next = prepare(call, contract);
    if (next.expectation.is_outside()) return next.expectation;
    Step& step = next.request.step;
    if (prepared.empty()) step = Step::fresh;
    if (step == Step::beside && contract.has("one_object_at_a_time")) {
      return outside("it says one_object_at_a_time()");
    }
    if (step == Step::back && !earlier) return outside("no object was set aside to go back to");
    if (earlier && !follows(prepared[*earlier].request, next.request, first_new_part(step))) {
      return outside("an update may change only values, and an apply only vectors");
    }
    if (call.no_apply && !(contract.has("set_up") && owes_result(next))) {
      return outside("only an object, with a valid matrix, can go without an apply");
    }
    if (call.no_wait && !prepared.empty()) {
      if (const char* const why = why_wait(prepared.back(), next, contract)) return outside(why);
    }
    if (!prepared.empty()) prepared.back().request.ends_case = step == Step::fresh;
    prepared.push_back(std::move(next));
  }
  return prepared;
}

}  // namespace warpcheck
