#include "run/failing_kernel.hpp"

#include "wellspring/core/launch.hpp"

namespace wellspring::test {
namespace {

struct Fail {
  WS_HOST_DEVICE void operator()(std::size_t /*index*/) const {
#ifdef __CUDA_ARCH__
    __trap();
#endif
  }
};

}  // namespace

void launch_failing_kernel(Device const& device) { launch(device, 1, Fail{}); }

}  // namespace wellspring::test
