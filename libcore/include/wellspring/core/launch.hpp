#pragma once

#include <cstddef>
#include <vector>

#include "wellspring/core/detail/block.hpp"
#include "wellspring/core/device.hpp"
#include "wellspring/core/math.hpp"

#ifdef __CUDACC__
#include "wellspring/core/detail/launch_gpu.hpp"
#endif

// A kernel is a struct of views with a const WS_HOST_DEVICE call operator. To reach the GPU, the
// source file that launches it must be compiled by nvcc: see wellspring_kernel_sources in CMake.
//
// A kernel may declare `static constexpr int max_threads` (256 if it does not) and `min_blocks`
// (a multiprocessor; 1), which bound its registers on the GPU.
namespace wellspring {

/// Calls `kernel(i)` for each i in [0, count), in any order.
template <class Kernel>
void launch(Device const& device, std::size_t count, Kernel const& kernel) {
  if (count == 0) return;
#ifdef __CUDACC__
  if (device.is_gpu()) return gpu::launch(device, count, kernel);
#endif
  device.for_ranges(count, [&kernel](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) kernel(i);
  });
}

/// Calls `kernel(Block)` in every thread of every block.
template <class Kernel>
void launch_blocks(Device const& device, BlockShape shape, Kernel const& kernel) {
#ifdef __CUDACC__
  if (device.is_gpu()) return gpu::launch_blocks(device, shape, kernel);
#endif
  struct alignas(64) CacheLine {
    CacheLine() {}  // NOLINT(modernize-use-equals-default): leaves the memory as it is
    char bytes[64];
  };
  std::size_t const blocks = shape.blocks > 0 ? shape.blocks : device.concurrency();
  device.for_ranges(blocks, [&](std::size_t begin, std::size_t end) {
    std::vector<CacheLine> shared(divide_up(shape.shared_bytes, sizeof(CacheLine)));
    for (std::size_t i = begin; i < end; ++i) kernel(Block{i, blocks, shared.data()});
  });
}

}  // namespace wellspring
