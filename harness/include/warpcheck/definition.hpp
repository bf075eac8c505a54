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

/// A complex type is cuComplex, cuDoubleComplex, or a pair with a `value_type`, as std::complex is.
template <class T, class = void>
struct RealPart {
  using type = T;
};
template <class T>
struct RealPart<T, std::void_t<typename T::value_type>> {
  using type = typename T::value_type;
};
template <>
struct RealPart<float2> {
  using type = float;
};
template <>
struct RealPart<double2> {
  using type = double;
};

template <class T>
using Real = typename RealPart<T>::type;
template <class T>
inline constexpr bool is_complex = !std::is_same_v<T, Real<T>>;

/// Those of a subject. A complex value is two of `value`.
struct Types {
  Scalar value;
  Scalar index;
  Scalar matrix;
  bool complex;
};

template <class T, class Index, class Stored = T>
constexpr Types types_of() {
  static_assert(std::is_floating_point_v<Real<T>> && std::is_floating_point_v<Real<Stored>>,
                "values are float or double, or complex numbers of those");
  static_assert(is_complex<T> == is_complex<Stored>,
                "the matrix and the vectors are both real, or both complex");
  return {scalar_of<Real<T>>(), scalar_of<Index>(), scalar_of<Real<Stored>>(), is_complex<T>};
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

/// "A.row_ptr", or "row_ptr" for a matrix with no name.
class FieldName {
 public:
  FieldName(const char* operand, const char* field, const char* separator = ".") {
    append(operand);
    if (length_ > 0) append(separator);
    append(field);
  }

  operator const char*() const { return text_; }

 private:
  void append(const char* part) {
    while (*part != '\0' && length_ + 1 < sizeof text_) text_[length_++] = *part++;
  }

  char text_[96] = {};
  std::size_t length_ = 0;
};

/// What the reference of a declared operation is told of the subject's arithmetic.
struct Arithmetic {
  double unit_roundoff = 0;
  double smallest_normal = 0;
  double largest = 0;
  bool rounds_inputs = false;
  /// It has compared two numbers that rounding could have put in the other order.
  bool undecided = false;
};

/// The arguments of one call, placed in memory, by name. One that it does not have is 0, or null.
class Call {
 public:
  virtual void* array(const char* name) const = 0;
  virtual std::int64_t integer(const char* name) const = 0;
  virtual double real(const char* name) const = 0;
  virtual cudaStream_t stream() const = 0;
  /// Gives an array of a sparse result its length.
  virtual void* allocate(const char* name, std::int64_t elements) const = 0;
  /// These two are for host code: the arithmetic of a reference, and the answer of a predicate.
  virtual Arithmetic* arithmetic() const { return nullptr; }
  virtual void object(const char* /*why*/) const {}

  template <class T>
  void get(const char* name, T& field) const {
    if constexpr (std::is_pointer_v<T>) {
      field = static_cast<T>(array(name));
    } else if constexpr (std::is_integral_v<T>) {
      field = static_cast<T>(integer(name));
    } else if constexpr (is_complex<T>) {
      field = T{static_cast<Real<T>>(real(name)),
                static_cast<Real<T>>(real(FieldName(name, "imag", "_")))};
    } else {
      field = static_cast<T>(real(name));
    }
  }

 protected:
  ~Call() = default;
};

enum class OperandKind {
  size,
  block_size,
  batch,
  stride,
  flag,
  scalar,
  input,
  output,
  updated,
  matrix,
  result,
};

/// Takes down the operands of an operation.
class Describer {
 public:
  /// Gives the operand's number.
  virtual int add(OperandKind kind, const char* name) = 0;
  virtual void say(int operand, const char* property, const char* text, double lo, double hi) = 0;

 protected:
  ~Describer() = default;
};

/// The host code that a subject may bring. A tracked reference computes in `Number`.
enum class HostTask { reference, tracked_reference, admits, judge };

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
  virtual Describer& operands() = 0;
  virtual void host_code(HostTask task, Action* action) = 0;
  virtual void operation(const char* name) = 0;

 protected:
  ~Definition() = default;
};

/// Defined by the program that checks subjects; modules find it there when they are loaded.
extern "C" Definition* warpcheck_define_subject(const char* name, const char* operation,
                                                Scalar value, Scalar index);

}  // namespace warpcheck::detail
