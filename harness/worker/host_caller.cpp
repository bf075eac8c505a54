#include "worker/host_caller.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include <warpcheck/number.hpp>

#include "worker/caller.hpp"

namespace warpcheck {
namespace {

/// An array between two guards of poison. A tracked one is given out as Numbers.
class HostArray {
 public:
  HostArray(Scalar type, const Bytes& bytes, bool tracked)
      : type_(type), guard_(poison(type, guard_elements)), bytes_(guard_) {
    bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
    bytes_.insert(bytes_.end(), guard_.begin(), guard_.end());
    if (!tracked || is_integer(type)) return;
    numbers_.reserve(bytes_.size() / size_of(type));
    while (numbers_.size() < bytes_.size() / size_of(type))
      numbers_.push_back(Number::input(element(type, bytes_, std::ssize(numbers_))));
  }

  void* data() {
    return numbers_.empty() ? static_cast<void*>(&bytes_[guard_.size()])
                            : &numbers_[guard_elements];
  }

  void read_back(const std::string& name, HostReply& reply) {
    if (!numbers_.empty()) {
      const double untouched = element(type_, guard_, 0);
      Vector values;
      Vector errors;
      for (const Number& number : numbers_) {
        const auto value = static_cast<double>(number.value());
        values.push_back(stems_from_poison(value) ? untouched : value);
        errors.push_back(static_cast<double>(number.error()));
      }
      bytes_ = pack(type_, values);
      reply.errors[name] = inside(pack(type_, errors));
    }
    reply.outputs[name] = inside(bytes_);
    if (!std::equal(guard_.begin(), guard_.end(), bytes_.begin()) ||
        !std::equal(guard_.rbegin(), guard_.rend(), bytes_.rbegin())) {
      reply.fault = fmt::format("writes outside the {} elements of {}",
                                reply.outputs[name].size() / size_of(type_), name);
    }
  }

 private:
  static constexpr int64_t guard_elements = 64;

  Bytes inside(const Bytes& bytes) const {
    return {bytes.begin() + std::ssize(guard_), bytes.end() - std::ssize(guard_)};
  }

  Scalar type_;
  Bytes guard_;
  Bytes bytes_;
  std::vector<Number> numbers_;
};

class HostCall final : public detail::Call {
 public:
  explicit HostCall(const HostRequest& request)
      : arguments_(request.arguments),
        tracked_(request.task == HostTask::tracked_reference),
        arithmetic_(Number::arithmetic = request.arithmetic) {
    for (const Array& each : arguments_.arrays)
      arrays_.try_emplace(each.name, each.type, each.bytes, tracked_);
  }

  HostReply run(detail::Action& code) {
    if (const auto thrown = thrown_by([&] { code(nullptr, *this); }))
      return {.fault = "threw: " + *thrown};
    HostReply reply{.objection = objection_, .undecided = arithmetic_.undecided};
    for (const Array& each : arguments_.arrays) {
      if (each.role != Role::input) arrays_.at(each.name).read_back(each.name, reply);
    }
    return reply;
  }

 private:
  void* array(const char* name) const override {
    const auto found = arrays_.find(name);
    return found == arrays_.end() ? nullptr : found->second.data();
  }

  void* allocate(const char* name, int64_t elements) const override {
    const Array made = with_length(arguments_.at(name), elements);
    return arrays_.insert_or_assign(name, HostArray(made.type, made.bytes, tracked_))
        .first->second.data();
  }

  int64_t integer(const char* name) const override { return arguments_.integer(name); }
  double real(const char* name) const override { return arguments_.real(name); }
  cudaStream_t stream() const override { return nullptr; }
  detail::Arithmetic* arithmetic() const override { return &arithmetic_; }
  void object(const char* why) const override { objection_ = why != nullptr ? why : ""; }

  const Arguments& arguments_;
  bool tracked_;
  mutable detail::Arithmetic arithmetic_;
  mutable std::map<std::string, HostArray> arrays_;
  mutable std::string objection_;
};

}  // namespace

HostReply call_host_code(detail::Action& code, const HostRequest& request) {
  return HostCall(request).run(code);
}

}  // namespace warpcheck
