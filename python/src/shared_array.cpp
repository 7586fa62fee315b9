#include "shared_array.hpp"

#include <algorithm>
#include <string>

#ifdef WELLSPRING_HAS_CUDA
#include "wellspring/core/detail/cuda_check.hpp"
#endif

namespace wellspring::python {
namespace {

std::unique_ptr<Buffer<double>> allocate(Device const& device, std::size_t rows,
                                         std::size_t columns) try {
  // An empty array needs an address too.
  return std::make_unique<Buffer<double>>(device, std::max<std::size_t>(1, rows * columns));
} catch (Error const&) {
  throw Error("cannot allocate " + std::to_string(columns) + " points of " + std::to_string(rows) +
              " numbers; ask for fewer at once");
}

}  // namespace

int gpu_holding([[maybe_unused]] void const* memory) {
#ifdef WELLSPRING_HAS_CUDA
  cudaPointerAttributes attributes{};
  check_cuda(cudaPointerGetAttributes(&attributes, memory), "finding an array's GPU");
  return attributes.device;
#else
  return 0;
#endif
}

SharedArray::SharedArray(Device const& device, bool on_host, std::size_t rows, std::size_t columns)
    : device_{device},
      rows_{rows},
      columns_{columns},
      memory_{allocate(on_host || !device.is_gpu() ? Device::cpu(1) : device, rows, columns)} {}

void SharedArray::copy_columns(std::size_t first, std::size_t count, double const* from,
                               std::size_t stride) {
  WS_EXPECT(first + count <= columns_);
  for (std::size_t row = 0; row < rows_; ++row) {
    double* const to = memory_->data() + row * columns_ + first;
    if (memory_->device().is_gpu()) {
      device_.copy_on_device(to, from + row * stride, count * sizeof(double));
    } else {
      device_.copy_to_host(to, from + row * stride, count * sizeof(double));
    }
  }
}

nb::object SharedArray::release() && {
  if (device_.is_gpu()) {
    nb::gil_scoped_release const no_gil;
    device_.synchronize();
  }
  return share<double>(std::move(*memory_), {rows_, columns_});
}

}  // namespace wellspring::python
