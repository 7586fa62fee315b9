#pragma once

#include <nanobind/ndarray.h>

#include <cstddef>
#include <memory>

#include "bindings.hpp"
#include "wellspring/core/buffer.hpp"

namespace wellspring::python {

int gpu_holding(void const* memory);

/// A DLPack producer that owns the memory, which must be complete and must not be empty.
template <class T, class Stored>
nb::object share(Buffer<Stored> buffer, std::initializer_list<std::size_t> shape) {
  static_assert(sizeof(T) == sizeof(Stored));
  void* const data = buffer.data();
  bool const on_gpu = buffer.device().is_gpu();
  int const type = on_gpu ? int{nb::device::cuda::value} : int{nb::device::cpu::value};
  nb::capsule const owner{new Buffer<Stored>{std::move(buffer)}, [](void* memory) noexcept {
                            delete static_cast<Buffer<Stored>*>(memory);
                          }};
  return nb::ndarray<nb::array_api, T>{
      data, shape, owner, {}, nb::dtype<T>(), type, on_gpu ? gpu_holding(data) : 0}
      .cast();
}

/// Rows of numbers that a device fills, and that Python then owns for as long as it likes.
class SharedArray {
 public:
  /// With `on_host`, the memory is the host's even if the device is a GPU.
  SharedArray(Device const& device, bool on_host, std::size_t rows, std::size_t columns);

  /// Fills `count` columns from `first` on. `from` is in the device's memory, in rows of `stride`.
  void copy_columns(std::size_t first, std::size_t count, double const* from, std::size_t stride);

  /// A DLPack producer. This waits for the copies, so that a consumer on any stream may read at
  /// once. The consumer must finish its own GPU work on the memory before it lets go of it.
  nb::object release() &&;

 private:
  Device device_;
  std::size_t rows_;
  std::size_t columns_;
  std::unique_ptr<Buffer<double>> memory_;
};

}  // namespace wellspring::python
