// The part of a subject's declaration that all operations share.
#pragma once

#include <cstdint>
#include <type_traits>

#include <warpcheck/definition.hpp>
#include <warpcheck/memory.hpp>
#include <warpcheck/operands.hpp>

namespace warpcheck {

/// A declared subject. Declaring it, at namespace scope, is all that is needed.
class Subject {
 public:
  explicit Subject(const detail::Definition* definition) : definition_(definition) {}
  Subject(const Subject&) = default;
  Subject& operator=(const Subject&) = default;
  // Not trivial, so that compilers do not warn of a subject as an unused variable.
  ~Subject() {}

  const detail::Definition* definition() const { return definition_; }

 private:
  const detail::Definition* definition_;
};

/// The rest of a declaration that `set_up` began.
template <class Object, class Arguments>
class [[nodiscard]] ObjectDeclaration {
 public:
  template <class Make>
  ObjectDeclaration(detail::Definition* definition, const Make& make) : definition_(definition) {
    definition->set_up(detail::new_action([make = make](auto*, const detail::Call& call) mutable {
      return new Instance(make, detail::arguments_of<Arguments>(call));
    }));
  }

  /// `update(object, a)`: the matrix has new values, at the same addresses, in the same pattern.
  /// It may come before the first apply, and twice in a row.
  template <class Update>
  [[nodiscard]] ObjectDeclaration& update(const Update& update) {
    definition_->update(on_object(update));
    return *this;
  }

  /// `apply(object, a)` computes the result. It comes again and again with new vectors, which may
  /// lie at new addresses, and nobody need have waited for the last one.
  template <class Apply>
  Subject apply(const Apply& apply) {
    definition_->apply(on_object(apply));
    return Subject(definition_);
  }

 private:
  struct Instance : detail::Instance {
    template <class Make>
    Instance(Make& make, const Arguments& arguments) : object(make(arguments)) {}
    Object object;
  };

  template <class Function>
  static detail::Action* on_object(const Function& function) {
    return detail::new_action(
        [function = function](detail::Instance* instance, const detail::Call& call) mutable {
          const Arguments arguments = detail::arguments_of<Arguments>(call);
          function(static_cast<Instance*>(instance)->object, arguments);
          return instance;
        });
  }

  detail::Definition* definition_;
};

/// Contract calls, then `run` or `set_up`. A subject refuses an input by throwing.
template <class Self, class Arguments>
class Declaration {
 public:
  /// The range of n, or of the number of block rows.
  [[nodiscard]] Self& sizes(std::int64_t lo, std::int64_t hi) { return limit("sizes", lo, hi); }

  /// Every array, outputs too, may be of any of these kinds. Plain host code accepts `pageable`.
  [[nodiscard]] Self& accepts(Memory kinds) {
    definition_->accepts(nullptr, kinds);
    return self();
  }

  /// The same for one array, such as "row_ptr".
  [[nodiscard]] Self& accepts(detail::Text argument, Memory kinds) {
    definition_->accepts(argument.c_str, kinds);
    return self();
  }

  /// The subject throws when any one array is of a kind that it does not accept.
  [[nodiscard]] Self& refuses_other_memory() { return with("refuses_other_memory"); }

  /// The subject throws when any one array that should have elements is null.
  [[nodiscard]] Self& refuses_null_pointers() { return with("refuses_null_pointers"); }

  /// The subject throws on a negative size, a block size of 0, or a stride below n.
  [[nodiscard]] Self& refuses_invalid_sizes() { return with("refuses_invalid_sizes"); }

  /// Arrays may be aligned to their element type and no more.
  [[nodiscard]] Self& unaligned_pointers() { return with("unaligned_pointers"); }

  /// `a.stream` may be a non-blocking stream that is still writing the inputs in device memory.
  /// The result must be ready for the next work in that stream.
  [[nodiscard]] Self& any_stream() { return with("any_stream"); }

  /// There may be no rows, no columns, no equations or no systems.
  [[nodiscard]] Self& empty_problems() { return with("empty_problems"); }

  /// An array with no elements is never null, as otherwise it may be.
  [[nodiscard]] Self& non_null_arrays() { return with("non_null_arrays"); }

  /// The subject stores or computes in `float`, `__half` or `__nv_bfloat16`, so its error bounds
  /// and the magnitudes of its inputs are that type's.
  template <class T>
  [[nodiscard]] Self& rounds_to() {
    return with(detail::rounding_to<T>());
  }

  /// The subject quantizes the blocks that it stores: an entry may be off by `step` times the
  /// largest of its block, such as 1.0 / 127 for 8 bits.
  [[nodiscard]] Self& rounds_to(double step) {
    definition_->storage_step(step);
    return self();
  }

  /// Nonzero inputs and pivots lie in this range, as code with a pivot floor needs.
  [[nodiscard]] Self& magnitudes(double lo, double hi) {
    definition_->magnitudes(lo, hi);
    return self();
  }

  /// The result is accurate in norm only, as that of Householder's method is.
  [[nodiscard]] Self& normwise() { return with("normwise"); }

  /// The subject may leave anything in its inputs. (It casts their `const` away.)
  [[nodiscard]] Self& overwrites_inputs() { return with("overwrites_inputs"); }

  /// The sweep leaves out its slowest cases, which are very large in two ways at once. It is for a
  /// subject that differs from a fully swept one only in its types.
  [[nodiscard]] Self& short_sweep() { return with("short_sweep"); }

  /// The subject cannot be simulated, as when it calls cuSPARSE.
  [[nodiscard]] Self& needs_gpu() { return with("needs_gpu"); }

  /// An object is applied only to the vectors of its set-up, whose addresses it may keep.
  [[nodiscard]] Self& fixed_vectors() { return with("fixed_vectors"); }

  /// No object is set up while another lives, so they may share their state.
  [[nodiscard]] Self& one_object_at_a_time() { return with("one_object_at_a_time"); }

  /// `function(a)` is the mathematics, in the place of the operation's own. It gets the same fields
  /// in host memory, and writes the outputs. The bound follows from how far they move when the
  /// inputs do.
  template <class Function>
  [[nodiscard]] Self& reference(const Function& function) {
    definition_->host_code(detail::HostTask::reference, on_arguments(function));
    return with("reference");
  }

  /// Declares a subject that is a function: `function(a)` computes the result.
  template <class Function>
  Subject run(const Function& function) {
    definition_->apply(on_arguments(function));
    return Subject(definition_);
  }

  /// Declares a subject that is an object: `make(a)` returns it, and it need not be movable. The
  /// arrays of the matrix stay where they are for as long as the object lives.
  template <class Make>
  auto set_up(const Make& make) {
    using Object = std::invoke_result_t<Make&, const Arguments&>;
    return ObjectDeclaration<Object, Arguments>(definition_, make);
  }

 protected:
  // NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): there are classes between it and Self.
  Declaration(detail::Text name, const char* operation, detail::Types types)
      : definition_(
            detail::warpcheck_define_subject(name.c_str, operation, types.value, types.index)),
        complex_(types.complex) {
    computes(operation);
    if (types.matrix == types.value) return;
    definition_->with(types.matrix == detail::Scalar::f32 ? "matrix_in<float>"
                                                          : "matrix_in<double>");
  }

  void computes(const char* operation) {
    definition_->operation(detail::FieldName(complex_ ? "complex" : "", operation, "_"));
  }

  Self& with(const char* feature) {
    definition_->with(feature);
    return self();
  }

  Self& limit(const char* name, std::int64_t lo, std::int64_t hi) {
    definition_->limit(name, lo, hi);
    return self();
  }

  Self& self() { return static_cast<Self&>(*this); }

  detail::Definition* definition_;

 private:
  template <class Function>
  static detail::Action* on_arguments(const Function& function) {
    return detail::new_action(
        [function = std::decay_t<Function>(function)](auto*, const detail::Call& call) mutable {
          const Arguments arguments = detail::arguments_of<Arguments>(call);
          function(arguments);
          return nullptr;
        });
  }

  bool complex_;
};

}  // namespace warpcheck
