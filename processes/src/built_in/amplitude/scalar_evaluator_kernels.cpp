#include "evaluator.hpp"
#include "wellspring/core/launch.hpp"

namespace wellspring::processes {
namespace {

template <class Real, Kinds kinds>
struct EvaluateAmplitudes {
  /// With 64 registers, all others would spill.
  [[maybe_unused]] static constexpr int max_threads =
      sizeof(Real) == 8 && kinds == Kinds::basic ? 1024 : most_evaluator_threads;
  AmplitudeLaunch launch;

  WS_HOST_DEVICE void operator()(Block block) const {
    BlockEvaluator<Real, kinds>{block, launch}.run();
  }
};

template <class Real>
void launch_for(Device const& device, BlockShape shape, Kinds kinds,
                AmplitudeLaunch const& launch) {
  if (kinds == Kinds::basic) {
    launch_blocks(device, shape, EvaluateAmplitudes<Real, Kinds::basic>{launch});
  } else {
    launch_blocks(device, shape, EvaluateAmplitudes<Real, Kinds::all>{launch});
  }
}

}  // namespace

void launch_scalar_evaluator(Device const& device, BlockShape shape, Arithmetic arithmetic,
                             Kinds kinds, AmplitudeLaunch const& launch) {
  if (arithmetic == Arithmetic::mixed) {
    launch_for<float>(device, shape, kinds, launch);
  } else {
    launch_for<double>(device, shape, kinds, launch);
  }
}

}  // namespace wellspring::processes
