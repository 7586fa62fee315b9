#include "underlying_event/scatter_shower.hpp"
#include "wellspring/shower/sandbox.hpp"

namespace wellspring::hadrons {
namespace {

struct LightKernels {
  using All = physics::CataniSeymourKernels;
  static constexpr int flavours = 3;

  WS_INLINE static double share(physics::Splitting splitting) {
    return splitting == physics::Splitting::gluon_to_quarks ? 1.0 * flavours / All::flavours : 1;
  }
  WS_INLINE static double value(physics::DipoleType type, physics::Splitting splitting,
                                physics::DipolePoint const& point) {
    return share(splitting) * All::value(type, splitting, point);
  }
  WS_INLINE static physics::KernelBound bound(physics::DipoleType type,
                                              physics::Splitting splitting) {
    physics::KernelBound bound = All::bound(type, splitting);
    bound.flat *= share(splitting);
    return bound;
  }
};

struct LightShower : shower::CataniSeymour {
  using Kernels = LightKernels;
};

}  // namespace

shower::Model scatter_shower() { return {.plain = shower::launch_pass<LightShower, false>}; }

}  // namespace wellspring::hadrons
