// How a declaration reaches the program that checks it. Nothing here is for users.
//
// Only pointers and numbers cross, so a subject may be built with another standard library mode,
// and its file is spared the containers, which would double the time that nvcc takes.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <warpcheck/memory.hpp>

// NOLINTBEGIN(bugprone-forward-declaration-namespace): CUDA's, without their large headers.
struct __half;
struct __nv_bfloat16;
// NOLINTEND(bugprone-forward-declaration-namespace)

namespace warpcheck::detail {

enum class Scalar { f32, f64, i32, i64, u32, u64 };

template <class T>
constexpr Scalar scalar_of() {
  static_assert(std::is_arithmetic_v<T> && (sizeof(T) == 4 || sizeof(T) == 8),
                "values are float or double, and indices are integers of 32 or 64 bits");
  if constexpr (std::is_floating_point_v<T>) return sizeof(T) == 4 ? Scalar::f32 : Scalar::f64;
  if constexpr (std::is_signed_v<T>) return sizeof(T) == 4 ? Scalar::i32 : Scalar::i64;
  return sizeof(T) == 4 ? Scalar::u32 : Scalar::u64;
}

template <class T>
constexpr const char* rounding_to() {
  if constexpr (std::is_same_v<T, __half>) {
    return "rounds_to<__half>";
  } else if constexpr (std::is_same_v<T, __nv_bfloat16>) {
    return "rounds_to<__nv_bfloat16>";
  } else {
    static_assert(std::is_same_v<T, float> || std::is_same_v<T, double>,
                  "rounds_to takes double, float, __half or __nv_bfloat16; for other storage, give "
                  "it the relative step");
    return std::is_same_v<T, float> ? "rounds_to<float>" : "rounds_to<double>";
  }
}

/// A C string or a std::string.
struct Text {
  Text(const char* text) : c_str(text) {}
  template <class String>
  Text(const String& text, decltype(text.c_str()) = nullptr) : c_str(text.c_str()) {}

  const char* c_str;
};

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

/// What a subject's set-up made.
struct Instance {
  virtual ~Instance() = default;
};

/// One of a subject's functions. A set-up returns a new instance; the others use the one given.
struct Action {
  virtual ~Action() = default;
  virtual Instance* operator()(Instance* instance, const Call& call) = 0;
};

template <class Function>
Action* new_action(const Function& function) {
  struct Holder : Action {
    explicit Holder(const Function& held) : function(held) {}
    Instance* operator()(Instance* instance, const Call& call) override {
      return function(instance, call);
    }
    Function function;
  };
  return new Holder(function);
}

/// A subject in the making. It takes ownership of the actions.
class Definition {
 public:
  virtual void with(const char* feature) = 0;
  virtual void limit(const char* name, std::int64_t lo, std::int64_t hi) = 0;
  virtual void block_sizes(const std::int64_t* sizes, std::size_t count) = 0;
  /// A null argument stands for all.
  virtual void accepts(const char* argument, Memory kinds) = 0;
  virtual void set_up(Action* action) = 0;
  virtual void update(Action* action) = 0;
  virtual void apply(Action* action) = 0;
  virtual void magnitudes(double lo, double hi) = 0;
  virtual void storage_step(double step) = 0;

 protected:
  ~Definition() = default;
};

/// Defined by the program that checks subjects; modules find it there when they are loaded.
extern "C" Definition* warpcheck_define_subject(const char* name, const char* operation,
                                                Scalar value, Scalar index);

}  // namespace warpcheck::detail
