#include "modules.hpp"
#include "wellspring/core/error.hpp"

#ifdef WELLSPRING_HAS_CUDA

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include <utility>

#include "wellspring/core/detail/cuda_check.hpp"
#include "wellspring/core/math.hpp"

namespace wellspring {
namespace {

/// The runtime can load compiled code only from CUDA 12.8 on, and the driver from 12.0. Its
/// functions are looked up, so that a program starts without it.
struct Driver {
  decltype(&cuGetErrorString) describe;
  decltype(&cuLibraryLoadData) load;
  decltype(&cuLibraryUnload) unload;
  decltype(&cuLibraryGetKernel) find_kernel;
  decltype(&cuLaunchKernel) launch;

  Driver() {
    void* const library = dlopen("libcuda.so.1", RTLD_NOW);
    auto const bind = [library]<class Function>(Function& function, char const* name) {
      function = reinterpret_cast<Function>(dlsym(library, name));
      if (function == nullptr) throw Error(std::string{"the NVIDIA driver lacks "} + name);
    };
    bind(describe, "cuGetErrorString");
    bind(load, "cuLibraryLoadData");
    bind(unload, "cuLibraryUnload");
    bind(find_kernel, "cuLibraryGetKernel");
    bind(launch, "cuLaunchKernel");
  }

  void check(CUresult status, char const* doing) const {
    if (status == CUDA_SUCCESS) return;
    char const* reason = nullptr;
    describe(status, &reason);
    throw Error(std::string{"CUDA failed while "} + doing + ": " +
                (reason != nullptr ? reason : "unknown error"));
  }
};

class GpuModule final : public RuntimeModule {
 public:
  explicit GpuModule(std::string code) : code_{std::move(code)} {
    driver_.check(driver_.load(&library_, code_.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0),
                  "loading compiled code");
  }
  GpuModule(GpuModule const&) = delete;
  GpuModule& operator=(GpuModule const&) = delete;
  ~GpuModule() override {
    // At a program's end the driver may have shut down already, and has then freed the code.
    if (cudaDeviceSynchronize() != cudaErrorCudartUnloading) driver_.unload(library_);
  }

 private:
  void launch_entry(Device const& device, char const* entry, std::size_t count, int threads,
                    void const* kernel) const override {
    // Unlike the runtime, the driver does not give a new thread a context by itself.
    device.bind_thread();
    CUkernel handle = nullptr;
    driver_.check(driver_.find_kernel(&handle, library_, entry), "finding a compiled kernel");
    void* arguments[] = {&count, const_cast<void*>(kernel)};
    auto const blocks = static_cast<unsigned>(divide_up(count, threads));
    // The driver takes a CUkernel in the place of a CUfunction.
    driver_.check(driver_.launch(reinterpret_cast<CUfunction>(handle), blocks, 1, 1, threads, 1, 1,
                                 0, static_cast<CUstream>(device.stream()), arguments, nullptr),
                  "launching a compiled kernel");
  }

  Driver driver_;
  std::string code_;
  CUlibrary library_ = nullptr;
};

}  // namespace

int compute_capability() {
  int index = 0;
  check_cuda(cudaGetDevice(&index), "choosing the GPU");
  auto const attribute = [index](cudaDeviceAttr which) {
    int value = 0;
    check_cuda(cudaDeviceGetAttribute(&value, which, index), "asking for the GPU's properties");
    return value;
  };
  return 10 * attribute(cudaDevAttrComputeCapabilityMajor) +
         attribute(cudaDevAttrComputeCapabilityMinor);
}

std::shared_ptr<RuntimeModule const> make_gpu_module(Program const& program) {
  return std::make_shared<GpuModule>(compile_for_gpu(program, compute_capability()));
}

}  // namespace wellspring

#else

namespace wellspring {

int compute_capability() { return 0; }

std::shared_ptr<RuntimeModule const> make_gpu_module(Program const& /*program*/) {
  throw Error("this build was made without the CUDA toolkit");
}

}  // namespace wellspring

#endif
