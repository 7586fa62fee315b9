#pragma once

#include "wellspring/core/launch.hpp"
#include "wellspring/shower/detail/worker.hpp"
#include "wellspring/shower/model.hpp"
#include "wellspring/shower/recoil.hpp"

// For a source file that is given to wellspring_kernel_sources. docs/shower.md says what the three
// types must have.
namespace wellspring::shower {

/// The built-in physics. Derive from it, and replace any of the types.
struct CataniSeymour {
  using Ordering = physics::MassiveOrdering;
  using Kernels = physics::MassiveKernels;
  using Recoil = LocalRecoil;
};

template <class Types, bool IsExtended>
void launch_pass(Device const& device, std::size_t blocks, Parameters const& parameters,
                 Pass const& pass) {
  using Kernel = ShowerKernel<Physics<Types, IsExtended>>;
  std::size_t const shared_bytes = pass.fast.offset_of(pass.fast.places);
  launch_blocks(device, {blocks, Kernel::max_threads, shared_bytes}, Kernel{parameters, pass});
}

/// Puts the types into the veto algorithm, for the constructor of Shower.
template <class Types>
Model compile() {
  return {launch_pass<Types, false>, launch_pass<Types, true>, Physics<Types, true>::has_masses};
}

}  // namespace wellspring::shower
