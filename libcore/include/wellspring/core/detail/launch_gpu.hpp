#pragma once

// The GPU half of launch.hpp, for nvcc only.

#include "wellspring/core/detail/block.hpp"
#include "wellspring/core/detail/cuda_check.hpp"
#include "wellspring/core/detail/device_limits.hpp"
#include "wellspring/core/detail/launch_bounds.hpp"
#include "wellspring/core/device.hpp"
#include "wellspring/core/math.hpp"

namespace wellspring::gpu {

template <class Kernel>
__global__ void __launch_bounds__(max_threads<Kernel>, min_blocks<Kernel>)
    for_each_index(std::size_t count, __grid_constant__ Kernel const kernel) {
  std::size_t const i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < count) kernel(i);
}

template <class Kernel>
__global__ void __launch_bounds__(max_threads<Kernel>, min_blocks<Kernel>)
    for_each_block(__grid_constant__ Kernel const kernel) {
  extern __shared__ __align__(16) char shared[];
  kernel(Block{blockIdx.x, gridDim.x, shared});
}

template <class Kernel>
void launch(Device const& device, std::size_t count, Kernel const& kernel) {
  constexpr int threads = index_threads<Kernel>;
  auto const stream = static_cast<cudaStream_t>(device.stream());
  for_each_index<<<divide_up(count, threads), threads, 0, stream>>>(count, kernel);
  check_cuda(cudaGetLastError(), "launching a kernel");
}

/// A kernel's limit is one for all threads of the process, so it must not depend on the launch:
/// another thread could lower it just before this one's.
template <class Kernel>
void allow_all_shared_memory(Device const& device) {
  cudaFuncAttributes attributes{};
  check_cuda(cudaFuncGetAttributes(&attributes, for_each_block<Kernel>), "sizing a launch");
  auto const bytes = static_cast<int>(shared_bytes_limit(device) - attributes.sharedSizeBytes);
  if (attributes.maxDynamicSharedSizeBytes == bytes) return;
  check_cuda(cudaFuncSetAttribute(for_each_block<Kernel>,
                                  cudaFuncAttributeMaxDynamicSharedMemorySize, bytes),
             "reserving shared memory");
}

template <class Kernel>
void launch_blocks(Device const& device, BlockShape shape, Kernel const& kernel) {
  constexpr std::size_t default_shared_limit = 48 * 1024;
  if (shape.shared_bytes > default_shared_limit) allow_all_shared_memory<Kernel>(device);
  if (shape.blocks == 0) {
    int resident = 0;
    check_cuda(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, for_each_block<Kernel>,
                                                             shape.threads, shape.shared_bytes),
               "sizing a launch");
    shape.blocks = larger(resident, 1) * device.concurrency();
  }
  auto const stream = static_cast<cudaStream_t>(device.stream());
  for_each_block<<<shape.blocks, shape.threads, shape.shared_bytes, stream>>>(kernel);
  check_cuda(cudaGetLastError(), "launching a kernel");
}

}  // namespace wellspring::gpu
