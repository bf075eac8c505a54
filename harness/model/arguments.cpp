#include "model/arguments.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace warpcheck {
namespace {

constexpr std::uint32_t poison_32 = 0x7fa5a5a5;
constexpr std::uint64_t poison_64 = 0x7ff5a5a5a5a5a5a5;

/// Calls `function` with a zero of the type.
template <class Function>
auto with_type(Scalar type, Function function) {
  switch (type) {
    case Scalar::f32:
      return function(float{});
    case Scalar::f64:
      return function(double{});
    case Scalar::i32:
      return function(std::int32_t{});
    case Scalar::i64:
      return function(std::int64_t{});
    case Scalar::u32:
      return function(std::uint32_t{});
    default:
      return function(std::uint64_t{});
  }
}

template <class T, class Source>
Bytes pack_each(std::size_t count, Source source) {
  Bytes bytes(count * sizeof(T));
  for (std::size_t i = 0; i < count; ++i) {
    const auto value = static_cast<T>(source(i));
    std::memcpy(&bytes[i * sizeof(T)], &value, sizeof(T));
  }
  return bytes;
}

template <class T>
T load(const Bytes& bytes, int64_t index) {
  T value;
  std::memcpy(&value, &bytes[index * sizeof(T)], sizeof(T));
  return value;
}

}  // namespace

std::size_t size_of(Scalar type) {
  return with_type(type, [](auto zero) { return sizeof zero; });
}

bool is_integer(Scalar type) { return type != Scalar::f32 && type != Scalar::f64; }

int64_t largest(Scalar type) {
  return type == Scalar::i32 ? INT32_MAX : type == Scalar::u32 ? UINT32_MAX : Range::unlimited;
}

Bytes pack(Scalar type, std::span<const double> numbers, double added) {
  const auto real = [&](std::size_t i) { return numbers[i]; };
  const auto whole = [&](std::size_t i) { return static_cast<int64_t>(numbers[i] + added); };
  if (type == Scalar::f32) return pack_each<float>(numbers.size(), real);
  if (type == Scalar::f64) return pack_each<double>(numbers.size(), real);
  return size_of(type) == 4 ? pack_each<std::uint32_t>(numbers.size(), whole)
                            : pack_each<std::uint64_t>(numbers.size(), whole);
}

double element(Scalar type, const Bytes& bytes, int64_t index) {
  return with_type(
      type, [&](auto zero) { return static_cast<double>(load<decltype(zero)>(bytes, index)); });
}

Bytes poison(Scalar type, int64_t count) {
  return size_of(type) == 4 ? pack_each<std::uint32_t>(count, [](auto) { return poison_32; })
                            : pack_each<std::uint64_t>(count, [](auto) { return poison_64; });
}

bool is_poison(Scalar type, const Bytes& bytes, int64_t index) {
  return size_of(type) == 4 ? load<std::uint32_t>(bytes, index) == poison_32
                            : load<std::uint64_t>(bytes, index) == poison_64;
}

bool stems_from_poison(double value) {
  // All but the sign, and the bit that makes a NaN quiet.
  constexpr std::uint64_t mask = 0x7ff7ffffffffffff;
  constexpr std::uint64_t widened = 0x7ff0000000000000 | std::uint64_t{poison_32 & 0x3fffff} << 29;
  const std::uint64_t bits = std::bit_cast<std::uint64_t>(value) & mask;
  return bits == poison_64 || bits == widened;
}

const Array& Arguments::at(const std::string& name) const {
  return arrays.at(std::ranges::find(arrays, name, &Array::name) - arrays.begin());
}

Array* Arguments::find(const std::string& name) {
  const auto found = std::ranges::find(arrays, name, &Array::name);
  return found == arrays.end() ? nullptr : &*found;
}

}  // namespace warpcheck
