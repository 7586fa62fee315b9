#include <cstdint>

#include "backend.hpp"
#include "wellspring/core/detail/device_limits.hpp"
#include "wellspring/core/detail/gpu_status.hpp"
#include "wellspring/core/error.hpp"

#ifdef WELLSPRING_HAS_CUDA

#include <cuda_runtime_api.h>

#include "wellspring/core/detail/cuda_check.hpp"

namespace wellspring {
namespace {

class GpuBackend final : public Backend {
 public:
  explicit GpuBackend(std::optional<void*> stream)
      : stream_{static_cast<cudaStream_t>(stream.value_or(nullptr))}, owns_stream_{!stream} {
    check_cuda(cudaGetDevice(&index_), "choosing the GPU");
    check_cuda(cudaGetDeviceProperties(&properties_, index_), "asking for the GPU's properties");
    if (owns_stream_) {
      check_cuda(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "starting the GPU");
    }

    // A pool that keeps what is freed: cudaMalloc and cudaFree would cost more than a small run.
    cudaMemPoolProps pool{};
    pool.allocType = cudaMemAllocationTypePinned;
    pool.location = {cudaMemLocationTypeDevice, index_};
    check_cuda(cudaMemPoolCreate(&pool_, &pool), "making a memory pool");
    limit_pool(SIZE_MAX);

    std::size_t free = 0, total = 0;
    check_cuda(cudaMemGetInfo(&free, &total), "asking for the free memory");
    account.expect_free(free);
  }

  GpuBackend(GpuBackend const&) = delete;
  GpuBackend& operator=(GpuBackend const&) = delete;

  ~GpuBackend() override {
    cudaStreamSynchronize(stream_);
    if (owns_stream_) cudaStreamDestroy(stream_);
    cudaMemPoolDestroy(pool_);
  }

  bool is_gpu() const override { return true; }
  std::string name() const override { return properties_.name; }
  int concurrency() const override { return properties_.multiProcessorCount; }
  void* stream() const override { return stream_; }
  void synchronize() override { check_cuda(cudaStreamSynchronize(stream_), "running a kernel"); }
  void bind_thread() const override { check_cuda(cudaSetDevice(index_), "choosing the GPU"); }

  void* allocate(std::size_t bytes) override {
    void* memory = nullptr;
    cudaError_t const status = cudaMallocFromPoolAsync(&memory, bytes, pool_, stream_);
    if (status == cudaErrorMemoryAllocation) {
      cudaGetLastError();  // clears it, so that the caller may go on with less
      throw OutOfMemory("out of GPU memory for " + std::to_string(bytes) +
                        " bytes; try a smaller batch");
    }
    check_cuda(status, "allocating memory");
    return memory;
  }
  void release(void* memory) noexcept override { cudaFreeAsync(memory, stream_); }
  void limit_pool(std::size_t bytes) override {
    std::uint64_t kept = bytes;
    check_cuda(cudaMemPoolSetAttribute(pool_, cudaMemPoolAttrReleaseThreshold, &kept),
               "making a memory pool");
  }
  void zero(void* memory, std::size_t bytes) override {
    check_cuda(cudaMemsetAsync(memory, 0, bytes, stream_), "clearing memory");
  }
  void copy(void* to, void const* from, std::size_t bytes) override {
    // From pageable memory, this returns once the source is staged.
    check_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_), "copying memory");
  }

  void for_ranges(std::size_t /*count*/, RangeWork const& /*work*/) override {
    throw InputError(
        "a kernel was compiled without CUDA and cannot run on the GPU: name its source file in "
        "wellspring_kernel_sources(), or choose the CPU");
  }

 private:
  cudaDeviceProp properties_{};
  cudaStream_t stream_;
  bool owns_stream_;
  int index_ = 0;
  cudaMemPool_t pool_ = nullptr;
};

/// The latest version of CUDA that the driver supports, such as 12040; 0 if there is no driver.
int driver_version() {
  int version = 0;
  cudaDriverGetVersion(&version);
  return version;
}

std::string version_name(int version) {
  return "CUDA " + std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

}  // namespace

std::shared_ptr<Backend> make_gpu_backend(std::optional<void*> stream) {
  return std::make_shared<GpuBackend>(stream);
}

int choose_gpu(int process, int processes) {
  int count = 0;
  check_cuda(cudaGetDeviceCount(&count), "counting the GPUs");
  check_cuda(cudaSetDevice(process % count), "choosing the GPU");
  return processes / count + (process % count < processes % count ? 1 : 0);
}

std::size_t shared_bytes_limit(Device const& device) {
  if (!device.is_gpu()) return SIZE_MAX;
  int index = 0;
  int bytes = 0;
  check_cuda(cudaGetDevice(&index), "choosing the GPU");
  check_cuda(cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, index),
             "asking for the GPU's properties");
  return bytes;
}

std::optional<std::string> gpu_obstacle() {
  int count = 0;
  cudaError_t const status = cudaGetDeviceCount(&count);
  if (status == cudaErrorInsufficientDriver) {
    if (driver_version() == 0) return "there is no NVIDIA driver";
    return "the NVIDIA driver is too old. It supports " + version_name(driver_version()) +
           ", and this build has " + version_name(CUDART_VERSION) +
           "; update the driver, or build with a toolkit that it supports (12.2 or later)";
  }
  if (status != cudaSuccess) return cudaGetErrorString(status);
  if (count == 0) return "CUDA finds no device";
  return std::nullopt;
}

std::optional<std::string> gpu_fault() {
  int count = 0;
  cudaError_t const status = cudaGetDeviceCount(&count);
  bool const has_no_gpu = status == cudaErrorNoDevice || status == cudaErrorStubLibrary;
  return has_no_gpu || driver_version() == 0 ? std::nullopt : gpu_obstacle();
}

}  // namespace wellspring

#else

namespace wellspring {

int choose_gpu(int /*process*/, int /*processes*/) { throw Error(*gpu_obstacle()); }

std::size_t shared_bytes_limit(Device const& /*device*/) { return SIZE_MAX; }

std::optional<std::string> gpu_obstacle() { return "this build was made without the CUDA toolkit"; }

std::optional<std::string> gpu_fault() { return std::nullopt; }

std::shared_ptr<Backend> make_gpu_backend(std::optional<void*> /*stream*/) {
  throw Error(*gpu_obstacle());
}

}  // namespace wellspring

#endif
