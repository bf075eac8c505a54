#include "worker/caller.hpp"

#include <fmt/core.h>

#include <chrono>
#include <thread>
#include <utility>

namespace warpcheck {
namespace {

/// Long enough for work on any other stream to overtake.
void stall(void*) { std::this_thread::sleep_for(std::chrono::milliseconds(2)); }

/// Waits for the device. An error that the subject left unread counts too.
void collect_errors(Reply& reply) {
  const cudaError_t left = cudaGetLastError();
  const cudaError_t waited = cudaDeviceSynchronize();
  const cudaError_t error = waited != cudaSuccess ? waited : left;
  if (error == cudaSuccess) return;
  if (reply.cuda_error.code == cudaSuccess) reply.cuda_error = {error, describe(error)};
  reply.sticky = reply.sticky || waited != cudaSuccess;
}

std::optional<Finding> find_change(const Array& array, const Bytes& after) {
  if (after == array.bytes) return std::nullopt;
  const int64_t i = (std::ranges::mismatch(after, array.bytes).in1 - after.begin()) /
                    static_cast<int64_t>(size_of(array.type));
  return Finding{
      .kind = Kind::input_modified,
      .message = fmt::format("the input {}[{}] was changed from {} to {}", array.name, i,
                             element(array.type, array.bytes, i), element(array.type, after, i)),
      .array = array.name,
      .index = i};
}

}  // namespace

std::optional<std::string> thrown_by(const std::function<void()>& code) try {
  code();
  return std::nullopt;
} catch (const std::exception& thrown) {
  return thrown.what();
} catch (const char* thrown) {
  return thrown;
} catch (const std::string& thrown) {
  return thrown;
} catch (...) {
  return "an exception that is not a std::exception";
}

Array with_length(Array array, int64_t elements) {
  constexpr Range lengths{0, int64_t{1} << 27};
  if (!lengths.contains(elements))
    throw std::length_error(fmt::format("it asked for {} elements in {}", elements, array.name));
  array.bytes = poison(array.type, elements);
  return array;
}

Outputs Caller::PlacedCall::outputs(cudaStream_t stream) const {
  Outputs fetched;
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    const Array& array = request->arguments.arrays[i];
    if (array.role != Role::input) fetched[array.name] = buffers[i]->fetch(stream);
  }
  return fetched;
}

Reply Caller::call(const Request& request) {
  Reply reply;
  try {
    const protocol::CaseSettings settings{request.instruction_budget, request.schedule};
    simulator_.begin_case(&settings);
    calls_.clear();
    for (const Request& earlier : request.back_to_back) place(earlier);
    place(request);
    reply.refusal = thrown_by([&] {
      for (PlacedCall& each : calls_) invoke(each);
    });
    // Reading the error back would tell its code, but not which launch failed, or why.
    if (!reply.refusal) simulator_.report_failed_launches();
    read_back(reply);
    if (request.ends_case && !reply.sticky) {
      let_go();
      collect_errors(reply);
      simulator_.end_case();
    }
  } catch (const std::exception& error) {
    reply.error = error.what();
  }
  return reply;
}

void Caller::let_go() {
  while (!held_.empty()) held_.pop_back();
}

/// Ends what the step ends, and gives the step that is left to do. A function is given everything
/// at each call, and so is an object that cannot do with less.
Step Caller::take_step(Step step) {
  if (step == Step::fresh) let_go();
  if (step == Step::back) held_.pop_back();
  if (step == Step::fresh || step == Step::beside) held_.emplace_back();

  auto& instance = held_.back().instance;
  if (step == Step::again || (step == Step::update && !subject_.on_update)) instance.reset();
  return instance ? step : Step::again;
}

void Caller::place(const Request& request) {
  const bool first = calls_.empty();
  PlacedCall& call = calls_.emplace_back(&request, first ? take_step(request.step) : request.step);
  const Part first_new = first ? first_new_part(call.step) : Part::vectors;
  const std::vector<Array>& arrays = request.arguments.arrays;
  LiveObject& live = held_.back();
  live.buffers.resize(arrays.size());

  std::vector<Buffer*> late;
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    std::unique_ptr<Buffer>& buffer = live.buffers[i];
    if (buffer && request.moved.contains(arrays[i].name)) {
      buffer->retire();
      live.vacated.push_back(std::exchange(buffer, nullptr));
    }
    const bool kept = buffer && buffer->fits(arrays[i], request.places[i]);
    if (!kept) buffer = std::make_unique<Buffer>(arrays[i], request.places[i], simulator_);
    call.buffers.push_back(buffer.get());
    if (kept && arrays[i].part < first_new) continue;
    if (request.busy_stream && arrays[i].role != Role::output) {
      buffer->load_late(arrays[i]);
      late.push_back(buffer.get());
    } else {
      buffer->load(arrays[i]);
    }
  }
  if (!request.busy_stream) return;

  if (busy_stream_ == nullptr) {
    require(cudaStreamCreateWithFlags(&busy_stream_, cudaStreamNonBlocking), "cudaStreamCreate");
  }
  if (device_ == Device::gpu) {
    require(cudaLaunchHostFunc(busy_stream_, stall, nullptr), "cudaLaunchHostFunc");
  }
  for (Buffer* buffer : late) buffer->deliver(busy_stream_);
}

void Caller::invoke(PlacedCall& call) {
  current_ = &call;
  auto& instance = held_.back().instance;
  if (subject_.on_set_up && !instance) instance.reset((*subject_.on_set_up)(nullptr, *this));
  if (call.step == Step::update) (*subject_.on_update)(instance.get(), *this);
  if (!call.request->no_apply) (*subject_.on_apply)(instance.get(), *this);
}

void Caller::read_back(Reply& reply) {
  const PlacedCall& last = calls_.back();
  const bool has_output = !last.request->no_apply;

  // Only a subject that takes a stream owes its result in stream order.
  if (has_output && last.request->busy_stream && !reply.refusal) {
    try {
      reply.outputs = last.outputs(busy_stream_);
    } catch (const std::runtime_error&) {
      reply.outputs.reset();  // The subject's error, which is collected next.
    }
  }
  collect_errors(reply);
  if (reply.sticky) return;
  if (has_output && !reply.outputs) reply.outputs = last.outputs(nullptr);
  for (const PlacedCall& call : calls_) {
    if (&call != &last) reply.earlier_outputs.push_back(call.outputs(nullptr));
    inspect(call, reply);
  }
}

/// Calls that come back to back share their matrix, which is looked at once.
void Caller::inspect(const PlacedCall& call, Reply& reply) const {
  const std::vector<Array>& arrays = call.request->arguments.arrays;
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    if (&call != &calls_.back() && arrays[i].part != Part::vectors) continue;
    call.buffers[i]->inspect(arrays[i], reply.findings);
    if (arrays[i].role != Role::input || subject_.contract.has("overwrites_inputs")) continue;
    if (const auto change = find_change(arrays[i], call.buffers[i]->fetch(nullptr))) {
      reply.findings.push_back(*change);
    }
  }
}

std::optional<protocol::Finding> Caller::explain_overrun(const void* address) const {
  if (held_.empty()) return std::nullopt;
  for (const auto& buffer : held_.back().buffers) {
    if (auto overrun = buffer ? buffer->overrun_at(address) : std::nullopt) return overrun;
  }
  return std::nullopt;
}

void* Caller::array(const char* name) const {
  const std::vector<Array>& arrays = current_->request->arguments.arrays;
  const auto found =
      std::ranges::find_if(arrays, [&](auto& a) { return a.name == name || a.alias == name; });
  return found == arrays.end() ? nullptr : current_->buffers[found - arrays.begin()]->data();
}

void* Caller::allocate(const char* name, int64_t elements) const {
  const Request& request = *current_->request;
  const Array& empty = request.arguments.at(name);
  const std::size_t i = &empty - request.arguments.arrays.data();
  const Array array = with_length(empty, elements);
  Place place = request.places[i];
  place.null = place.null && elements == 0;
  Buffer& buffer =
      *held_.back().vacated.emplace_back(std::make_unique<Buffer>(array, place, simulator_));
  buffer.load(array);
  current_->buffers[i] = &buffer;
  return buffer.data();
}

int64_t Caller::integer(const char* name) const {
  return current_->request->arguments.integer(name);
}

double Caller::real(const char* name) const { return current_->request->arguments.real(name); }

cudaStream_t Caller::stream() const {
  return current_->request->busy_stream ? busy_stream_ : nullptr;
}

}  // namespace warpcheck
