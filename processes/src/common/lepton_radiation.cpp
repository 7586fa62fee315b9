#include "common/lepton_radiation.hpp"

#include <cmath>
#include <numbers>

#include "common/setting_checks.hpp"
#include "wellspring/core/error.hpp"

namespace wellspring::processes {

LeptonRadiation::LeptonRadiation(ProcessSettings const& settings, double z_mass, double z_width) {
  constexpr double alpha = 1 / 137.036, electron_mass = 0.000510999;
  BeamSettings const& beams = settings.beams;
  if (!beams.isr) return;
  if (beams.type != BeamType::ee) throw InputError(R"(beams.isr needs beams.type = "ee")");
  if (settings.order != Order::lo) throw InputError(R"(beams.isr needs order = "lo")");
  s_ = 4 * beams.energies[0] * beams.energies[1];
  if (!(s_ >= 1)) throw InputError("beams.isr needs a sqrt_s of 1 GeV or more");
  double const min_fraction =
      require_within("beams.isr_min_fraction", beams.isr_min_fraction, 1e-6, 0.9999);
  max_loss_ = 1 - min_fraction;
  beta_ = 2 * alpha / pi * (std::log(s_ / square(electron_mass)) - 1);
  // The virtual and soft photons' term without a large logarithm is that of an annihilation.
  double const constant = 1 + alpha / pi * (pi * pi / 3 - 0.5);
  soft_factor_ = std::sqrt(constant) * beta_ / 2 *
                 std::exp(beta_ / 2 * (0.75 - std::numbers::egamma)) / std::tgamma(1 + beta_ / 2);
  // A Z without a width is beyond the beams' reach.
  return_ =
      LineShape::resonance(z_mass, std::max(z_width, 1e-9 * z_mass), min_fraction * s_, s_, 0.5);
}

}  // namespace wellspring::processes
