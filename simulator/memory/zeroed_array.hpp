#pragma once

#include <cstdlib>
#include <memory>
#include <new>

namespace warpcheck::sim {

struct FreeStorage {
  void operator()(void* storage) const { std::free(storage); }
};

/// An array of zeros. A large one costs memory only where it is touched.
template <class T>
using ZeroedArray = std::unique_ptr<T[], FreeStorage>;

template <class T>
ZeroedArray<T> zeroed_array(std::size_t size) {
  // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a pointer.
  ZeroedArray<T> array(static_cast<T*>(std::calloc(size != 0 ? size : 1, sizeof(T))));
  if (!array) throw std::bad_alloc();
  return array;
}

}  // namespace warpcheck::sim
