#include "evaluator.hpp"
#include "wellspring/core/launch.hpp"

namespace wellspring::processes {
namespace {

template <class Real>
struct EvaluateAmplitudes {
  [[maybe_unused]] static constexpr int min_blocks =
      sizeof(Real) == 8 ? 4 : 3;  // floats would spill
  AmplitudeLaunch launch;

  WS_HOST_DEVICE void operator()(Block block) const { BlockEvaluator<Real>{block, launch}.run(); }
};

}  // namespace

void launch_scalar_evaluator(Device const& device, BlockShape shape, Arithmetic arithmetic,
                             AmplitudeLaunch const& launch) {
  if (arithmetic == Arithmetic::mixed) {
    launch_blocks(device, shape, EvaluateAmplitudes<float>{launch});
  } else {
    launch_blocks(device, shape, EvaluateAmplitudes<double>{launch});
  }
}

}  // namespace wellspring::processes
