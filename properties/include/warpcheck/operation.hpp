// Subjects of an operation of your own. docs/operations.md is the guide.
#pragma once

#include <cstdint>
#include <cstring>

#include <warpcheck/block_subject.hpp>
#include <warpcheck/number.hpp>

namespace warpcheck {
namespace detail {

template <template <class> class Member, class Operation, class = void>
inline constexpr bool has = false;
template <template <class> class Member, class Operation>
inline constexpr bool has<Member, Operation, std::void_t<Member<Operation>>> = true;

template <class Operation>
using NameOf = decltype(Operation::name);
template <class Operation>
using ReferenceOf = decltype(&Operation::reference);
template <class Operation>
using AdmitsOf = decltype(&Operation::admits);
template <class Operation>
using JudgeOf = decltype(&Operation::judge);

/// Gives each field a value that is not 0.
struct Marks final : Call {
  void* array(const char*) const override { return stream(); }
  std::int64_t integer(const char*) const override { return -1; }
  double real(const char*) const override { return 1; }
  cudaStream_t stream() const override { return cudaStreamLegacy; }
  void* allocate(const char*, std::int64_t) const override { return nullptr; }
};

/// Such a field would be 0 to the reference and the subject alike. With these types, fields are
/// words, and no padding is.
template <template <class, class> class Operation>
bool has_undeclared_field() {
  const auto marked = arguments_of<Operation<double, std::int64_t>>(Marks{});
  static_cast<void>(marked.name);  // Or nvcc warns that it is unused.
  const auto* const bytes = reinterpret_cast<const char*>(&marked);
  for (std::uint64_t at = 0, zero = 0; at + sizeof zero <= sizeof marked; at += sizeof zero) {
    if (std::memcmp(bytes + at, &zero, sizeof zero) == 0) return true;
  }
  return false;
}

}  // namespace detail

/// `Operation<T, Index>` is a struct of the subject's fields, with these members:
///
///   static constexpr const char* name
///   void declare(Operands&)
///   void reference()       The mathematics, as host code that computes in T.
///   bool admits()          Optional: whether the inputs are valid.
///   const char* judge()    For outputs with many right answers: what is wrong, or null.
///                          Or a std::string, which is empty if nothing is.
template <template <class, class> class Operation, class T, class Index>
class OperationDeclaration
    : public BlockDeclaration<OperationDeclaration<Operation, T, Index>, Operation<T, Index>> {
  using Arguments = Operation<T, Index>;
  using Tracked = Operation<Number, Index>;
  static_assert(std::is_floating_point_v<T>, "a declared operation computes in float or double");
  static_assert(
      detail::has<detail::NameOf, Arguments>,
      "an operation needs a member such as: static constexpr const char* name = \"gather\"");

 public:
  explicit OperationDeclaration(detail::Text name)
      : OperationDeclaration::BlockDeclaration(name, Tracked::name, detail::types_of<T, Index>()) {
    static_cast<void>(Arguments::name);  // Or nvcc warns that it is unused.
    // With this type, an operand that is a double where it should be a T shows by its width.
    Operands operands(this->definition_->operands());
    Tracked{}.declare(operands);
    this->with("tall_matrices");
    if (detail::has_undeclared_field<Operation>()) this->with("undeclared_field");

    if constexpr (detail::has<detail::ReferenceOf, Arguments>) {
      add(detail::HostTask::tracked_reference, [](const detail::Call& call) {
        Number::arithmetic = *call.arithmetic();
        detail::arguments_of<Tracked>(call).reference();
        *call.arithmetic() = Number::arithmetic;
      });
    }
    if constexpr (detail::has<detail::AdmitsOf, Arguments>) {
      add(detail::HostTask::admits, [](const detail::Call& call) {
        if (!detail::arguments_of<Arguments>(call).admits()) call.object("admits() is false");
      });
    }
    if constexpr (detail::has<detail::JudgeOf, Arguments>) {
      add(detail::HostTask::judge, [](const detail::Call& call) {
        Arguments a = detail::arguments_of<Arguments>(call);
        static_assert(!std::is_arithmetic_v<decltype(a.judge())>,
                      "judge() gives text that says what is wrong, or nullptr");
        call.object(detail::Text(a.judge()).c_str);
      });
    }
  }

  /// The output that `may_overwrite` an input always does; or sometimes.
  [[nodiscard]] OperationDeclaration& in_place() { return this->with("in_place"); }
  [[nodiscard]] OperationDeclaration& in_place_or_not() { return this->with("in_place_or_not"); }

  /// A sparse result stores just the blocks that the reference does, even those that are zero.
  [[nodiscard]] OperationDeclaration& exact_pattern() { return this->with("exact_pattern"); }

  /// The first two sides of blocks are equal.
  [[nodiscard]] OperationDeclaration& square_blocks() { return this->with("square_blocks"); }

  /// A contract call that the operation names: a flag, or what it is `freed_by`.
  [[nodiscard]] OperationDeclaration& says(const char* call) { return this->with(call); }

 private:
  template <class Function>
  void add(detail::HostTask task, const Function& function) {
    this->definition_->host_code(task, detail::new_action([=](auto*, const detail::Call& call) {
                                   function(call);
                                   return nullptr;
                                 }));
  }
};

template <template <class, class> class Operation, class T, class Index = int>
OperationDeclaration<Operation, T, Index> subject(detail::Text name) {
  return OperationDeclaration<Operation, T, Index>(name);
}

}  // namespace warpcheck
