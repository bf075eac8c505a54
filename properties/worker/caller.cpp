#include "worker/caller.hpp"

#include <fmt/format.h>

#include <chrono>
#include <thread>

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
  if (reply.cuda_error.empty()) reply.cuda_error = describe(error);
  reply.sticky = reply.sticky || waited != cudaSuccess;
}

std::optional<Finding> find_change(const Array& array, const Bytes& after) {
  if (after == array.bytes) return std::nullopt;
  const int64_t i = (std::ranges::mismatch(after, array.bytes).in1 - after.begin()) /
                    static_cast<int64_t>(size_of(array.type));
  return Finding{Kind::input_modified,
                 fmt::format("the input {}[{}] was changed from {} to {}", array.name, i,
                             element(array.type, array.bytes, i), element(array.type, after, i))};
}

}  // namespace

Reply Caller::call(const Request& request) {
  request_ = &request;
  Reply reply;
  try {
    const protocol::CaseSettings settings{request.instruction_budget, 1};
    simulator_.begin_case(&settings);
    const Step step = step_taken();
    place(step);
    try {
      invoke(step);
    } catch (const std::exception& refusal) {
      reply.refusal = refusal.what();
    } catch (const char* refusal) {
      reply.refusal = refusal;
    } catch (const std::string& refusal) {
      reply.refusal = refusal;
    } catch (...) {
      reply.refusal = "an exception that is not a std::exception";
    }
    read_back(reply);
    if (request.ends_case && !reply.sticky) {
      instance_.reset();
      buffers_.clear();
      collect_errors(reply);
    }
  } catch (const std::exception& trouble) {
    reply.trouble = trouble.what();
  }
  return reply;
}

/// A function is given everything at each call, and so is an object that cannot do with less.
Step Caller::step_taken() const {
  const Step step = request_->step;
  if (step == Step::fresh) return step;
  return !instance_ || (step == Step::update && !subject_.on_update) ? Step::again : step;
}

void Caller::place(Step step) {
  if (step == Step::fresh || step == Step::again) instance_.reset();
  if (step == Step::fresh) buffers_.clear();
  const Part first_new = step == Step::apply    ? Part::vectors
                         : step == Step::update ? Part::matrix
                                                : Part::pattern;
  const std::vector<Array>& arrays = request_->arguments.arrays;
  buffers_.resize(arrays.size());

  std::vector<Buffer*> late;
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    std::unique_ptr<Buffer>& buffer = buffers_[i];
    if (!buffer || !buffer->fits(arrays[i], request_->places[i])) {
      buffer = std::make_unique<Buffer>(arrays[i], request_->places[i], simulator_);
    } else if (arrays[i].part < first_new) {
      continue;
    }
    if (request_->busy_stream && arrays[i].role != Role::output) {
      buffer->load_late(arrays[i]);
      late.push_back(buffer.get());
    } else {
      buffer->load(arrays[i]);
    }
  }
  if (!request_->busy_stream) return;

  if (busy_stream_ == nullptr) {
    require(cudaStreamCreateWithFlags(&busy_stream_, cudaStreamNonBlocking), "cudaStreamCreate");
  }
  if (device_ == Device::gpu) {
    require(cudaLaunchHostFunc(busy_stream_, stall, nullptr), "cudaLaunchHostFunc");
  }
  for (Buffer* buffer : late) buffer->deliver(busy_stream_);
}

void Caller::invoke(Step step) {
  if (subject_.on_set_up && !instance_) instance_.reset((*subject_.on_set_up)(nullptr, *this));
  if (step == Step::update) (*subject_.on_update)(instance_.get(), *this);
  (*subject_.on_apply)(instance_.get(), *this);
}

void Caller::read_back(Reply& reply) {
  const std::vector<Array>& arrays = request_->arguments.arrays;
  const Buffer& output_buffer = *buffers_.at(&request_->arguments.output() - arrays.data());

  // Only a subject that takes a stream owes its result in stream order.
  if (request_->busy_stream && !reply.refusal) {
    try {
      reply.output = output_buffer.fetch(busy_stream_);
    } catch (const std::runtime_error&) {
      reply.output.reset();  // The subject's error, which is collected next.
    }
  }
  collect_errors(reply);
  if (reply.sticky) return;
  if (!reply.output) reply.output = output_buffer.fetch(nullptr);

  for (std::size_t i = 0; i < arrays.size(); ++i) {
    buffers_[i]->inspect(arrays[i], reply.findings);
    if (arrays[i].role != Role::input || subject_.contract.has("overwrites_inputs")) continue;
    if (const auto change = find_change(arrays[i], buffers_[i]->fetch(nullptr))) {
      reply.findings.push_back(*change);
    }
  }
}

std::optional<std::string> Caller::explain_overrun(const void* address) const {
  for (const auto& buffer : buffers_) {
    if (const auto index = buffer ? buffer->overrun_at(address) : std::nullopt) {
      return fmt::format("host code touched {}[{}], past the end", buffer->name(), *index);
    }
  }
  return std::nullopt;
}

void* Caller::array(const char* name) const {
  const std::vector<Array>& arrays = request_->arguments.arrays;
  const auto found =
      std::ranges::find_if(arrays, [&](auto& a) { return a.name == name || a.alias == name; });
  return buffers_.at(found - arrays.begin())->data();
}

int64_t Caller::integer(const char* name) const { return request_->arguments.integers.at(name); }

double Caller::real(const char* name) const { return request_->arguments.reals.at(name); }

cudaStream_t Caller::stream() const { return request_->busy_stream ? busy_stream_ : nullptr; }

}  // namespace warpcheck
