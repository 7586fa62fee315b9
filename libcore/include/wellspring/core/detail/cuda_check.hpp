#pragma once

#include <cuda_runtime_api.h>

#include <string>

#include "wellspring/core/error.hpp"

namespace wellspring {

inline void check_cuda(cudaError_t status, char const* doing) {
  if (status == cudaSuccess) return;
  bool const lacks_code =
      status == cudaErrorNoKernelImageForDevice || status == cudaErrorUnsupportedPtxVersion;
  throw Error(std::string{"CUDA failed while "} + doing + ": " + cudaGetErrorString(status) +
              (lacks_code ? ". This build has no machine code for the GPU: name it in "
                            "CMAKE_CUDA_ARCHITECTURES, such as 70 for a V100, or choose the CPU"
                          : ""));
}

}  // namespace wellspring
