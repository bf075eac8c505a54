// The part of a subject's declaration that all operations share.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <utility>

#include <warpcheck/contract.hpp>

namespace warpcheck {

/// A declared subject. Declaring it, at namespace scope, is all that is needed.
struct Subject {
  std::string name;
};

namespace detail {

/// The arguments of one call, placed in memory, by name.
class Call {
 public:
  virtual void* array(const char* name) const = 0;
  virtual std::int64_t integer(const char* name) const = 0;
  virtual double real(const char* name) const = 0;
  virtual cudaStream_t stream() const = 0;

  template <class T>
  void get(const char* name, T& field) const {
    if constexpr (std::is_pointer_v<T>) {
      field = static_cast<T>(array(name));
    } else if constexpr (std::is_floating_point_v<T>) {
      field = static_cast<T>(real(name));
    } else {
      field = static_cast<T>(integer(name));
    }
  }

 protected:
  ~Call() = default;
};

/// A subject that is a plain function has `apply` alone.
struct Definition {
  std::string name;
  Contract contract;
  std::function<std::shared_ptr<void>(const Call&)> set_up;
  std::function<void(void*, const Call&)> update;
  std::function<void(void*, const Call&)> apply;
};

/// Defined by the program that checks subjects; modules find it there when they are loaded.
extern "C" void warpcheck_define_subject(const Definition& definition);

inline Subject define(const Definition& definition) {
  warpcheck_define_subject(definition);
  return {definition.name};
}

}  // namespace detail

/// The rest of a declaration that `set_up` began.
template <class Object, class Arguments>
class [[nodiscard]] ObjectDeclaration {
 public:
  explicit ObjectDeclaration(detail::Definition definition) : definition_(std::move(definition)) {}

  /// `update(object, a)`: the matrix has new values, at the same addresses, in the same pattern.
  template <class Update>
  [[nodiscard]] ObjectDeclaration& update(Update update) {
    definition_.contract.features.insert("update");
    definition_.update = on_object(std::move(update));
    return *this;
  }

  /// `apply(object, a)` computes the result. It follows each set-up and update, and comes again
  /// with new vectors.
  template <class Apply>
  Subject apply(Apply apply) {
    definition_.apply = on_object(std::move(apply));
    return detail::define(definition_);
  }

 private:
  template <class Function>
  static auto on_object(Function function) {
    return [function](void* object, const detail::Call& call) mutable {
      const Arguments arguments = Arguments::from(call);
      function(*static_cast<Object*>(object), arguments);
    };
  }

  detail::Definition definition_;
};

/// Contract calls, then `run` or `set_up`. A subject refuses an input by throwing.
template <class Self, class Arguments>
class Declaration {
 public:
  /// The range of n, or of the number of block rows.
  [[nodiscard]] Self& sizes(std::int64_t lo, std::int64_t hi) { return limit("sizes", lo, hi); }

  /// Every array, outputs too, may be of any of these kinds. Plain host code accepts `pageable`.
  [[nodiscard]] Self& accepts(Memory kinds) {
    contract().accepted = kinds;
    return self();
  }

  /// The same for one array, such as "row_ptr".
  [[nodiscard]] Self& accepts(const std::string& argument, Memory kinds) {
    contract().accepted_by_argument[argument] = kinds;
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

  /// The subject may leave anything in its inputs. (It casts their `const` away.)
  [[nodiscard]] Self& overwrites_inputs() { return with("overwrites_inputs"); }

  /// The subject cannot be simulated, as when it calls cuSPARSE.
  [[nodiscard]] Self& needs_gpu() { return with("needs_gpu"); }

  /// Declares a subject that is a function: `function(a)` computes the result.
  template <class Function>
  Subject run(Function function) {
    definition_.apply = [function](void*, const detail::Call& call) mutable {
      const Arguments arguments = Arguments::from(call);
      function(arguments);
    };
    return detail::define(definition_);
  }

  /// Declares a subject that is an object: `make(a)` returns it, and it need not be movable. The
  /// arrays of `a` stay where they are for as long as the object lives.
  template <class Make>
  auto set_up(Make make) {
    using Object = std::invoke_result_t<Make&, const Arguments&>;
    contract().features.insert("set_up");
    definition_.set_up = [make](const detail::Call& call) mutable {
      const Arguments arguments = Arguments::from(call);
      return std::shared_ptr<void>(new Object(make(arguments)));
    };
    return ObjectDeclaration<Object, Arguments>(definition_);
  }

 protected:
  Contract& contract() { return definition_.contract; }

  Self& with(const char* feature) {
    contract().features.insert(feature);
    return self();
  }

  Self& limit(const char* name, std::int64_t lo, std::int64_t hi) {
    contract().limits[name] = {lo, hi};
    return self();
  }

  void begin(std::string name, const char* operation, Scalar value, Scalar index) {
    definition_.name = std::move(name);
    contract().operation = operation;
    contract().value = value;
    contract().index = index;
  }

  Self& self() { return static_cast<Self&>(*this); }

 private:
  Declaration() = default;
  friend Self;
  template <class, class>
  friend class BlockDeclaration;

  detail::Definition definition_;
};

}  // namespace warpcheck
