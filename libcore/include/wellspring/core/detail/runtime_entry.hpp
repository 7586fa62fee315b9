#pragma once

// For source that is compiled at run time: see runtime_module.hpp.

#include <cstddef>

#include "wellspring/core/detail/launch_bounds.hpp"

/// Lets RuntimeModule::launch run a `Kernel` under `name`.
#ifdef __CUDACC__
#define WS_RUNTIME_ENTRY(name, Kernel)                                               \
  extern "C" __global__ void __launch_bounds__(wellspring::gpu::max_threads<Kernel>, \
                                               wellspring::gpu::min_blocks<Kernel>)  \
      name(std::size_t count, __grid_constant__ Kernel const kernel) {               \
    std::size_t const i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;        \
    if (i < count) kernel(i);                                                        \
  }
#else
#define WS_RUNTIME_ENTRY(name, Kernel)                         \
  extern "C" __attribute__((visibility("default"))) void name( \
      void const* bytes, std::size_t begin, std::size_t end) { \
    Kernel kernel;                                             \
    __builtin_memcpy(&kernel, bytes, sizeof kernel);           \
    for (std::size_t i = begin; i < end; ++i) kernel(i);       \
  }
#endif
