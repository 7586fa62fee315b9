#pragma once

#include <cstdint>

#include "wellspring/physics/beams.hpp"
#include "wellspring/physics/massive_dipole.hpp"
#include "wellspring/physics/pdf_view.hpp"
#include "wellspring/shower/detail/coupling.hpp"
#include "wellspring/shower/detail/coupling_bound.hpp"
#include "wellspring/shower/detail/ratio_bounds.hpp"

namespace wellspring::shower {

/// A model's three types, with what they can do. The veto algorithm knows no other physics.
template <class Types, bool IsExtended>
struct Physics {
  using Ordering = typename Types::Ordering;
  using Kernels = typename Types::Kernels;
  using Recoil = typename Types::Recoil;

  static constexpr bool is_extended = IsExtended;
  static constexpr bool has_masses =
      IsExtended && requires(physics::DipoleType type, physics::Splitting splitting,
                             physics::DipoleMasses masses) {
        Kernels::value(type, splitting, Ordering::point(type, 0.0, 0.0, 0.0, masses));
        requires Recoil::has_masses;
      };
};

/// What all events of a run share.
struct Parameters {
  Coupling alpha_s;
  CouplingBound alpha_s_bound;
  /// One a variation weight.
  Span<Coupling const> variations;
  Scale cutoff;
  QuarkMasses masses;
  int max_emissions = 0;
  /// A trial shower ends with the first emission that is not in a resonance's decay.
  bool is_trial = false;
  std::uint64_t seed = 0;
  physics::Beams beams;
  /// For hadron beams, or for its coupling.
  physics::PdfView pdf;
  RatioBoundsView ratio_bounds;
  /// Of the square of `initial_scale_factor`.
  double log_initial_factor = 0;

  /// What `alpha_s` and the variations take as ln(t / GeV^2), for a branching at `log_t`.
  WS_INLINE double coupling_argument(double log_t, physics::DipoleType type) const {
    return type == physics::DipoleType::ii ? log_t + log_initial_factor : log_t;
  }
};

}  // namespace wellspring::shower
