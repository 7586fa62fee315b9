#include "model.hpp"

#include <fmt/core.h>

#include "setting_checks.hpp"
#include "wellspring/core/error.hpp"
#include "wellspring/core/math.hpp"
#include "wellspring/physics/particle_id.hpp"

namespace wellspring::processes {
namespace {

double derive_w_mass(ModelSettings const& settings) {
  if (settings.w_mass) return require_positive("model.w_mass", *settings.w_mass);
  if (settings.sin2_theta_w) return settings.z_mass * std::sqrt(1 - *settings.sin2_theta_w);
  double const z2 = square(settings.z_mass);
  double const fermi = require_positive("model.fermi_constant", settings.fermi_constant);
  double const root2 = z2 * z2 / 4 - pi * z2 / (settings.alpha_inverse * fermi * std::sqrt(2.0));
  if (root2 < 0) {
    throw InputError(
        "model.alpha_inverse, model.fermi_constant and model.z_mass give no real W mass; "
        "change them, or set model.w_mass or model.sin2_theta_w");
  }
  return std::sqrt(z2 / 2 + std::sqrt(root2));
}

double unit_charge(double alpha) { return std::sqrt(4 * pi * alpha); }

}  // namespace

Model::Model(ModelSettings const& settings)
    : alpha{1 / require_within("model.alpha_inverse", settings.alpha_inverse, 1, 1e6)},
      z_mass{require_positive("model.z_mass", settings.z_mass)},
      z_width{require_positive("model.z_width", settings.z_width)},
      w_mass{derive_w_mass(settings)},
      w_width{require_positive("model.w_width", settings.w_width)},
      sin2_theta_w{settings.sin2_theta_w.value_or(1 - square(w_mass / z_mass))},
      ckm{settings.ckm},
      arithmetic{settings.arithmetic} {
  if (!(sin2_theta_w > 0 && sin2_theta_w < 1)) {
    throw InputError(
        settings.sin2_theta_w
            ? fmt::format("model.sin2_theta_w is {}; it must be between 0 and 1", sin2_theta_w)
            : fmt::format("model.w_mass is {}; it must be below model.z_mass, {}", w_mass, z_mass));
  }
  for (auto const& row : ckm) {
    for (double const element : row) require_within("an element of model.ckm", element, 0, 1);
  }
  if (settings.alpha_s) require_alpha_s(*settings.alpha_s);
  require_within("model.flavours", settings.flavours, 4, 5);
}

double Model::photon_coupling(int fermion) const {
  return unit_charge(alpha) * physics::pdg::three_charge(fermion) / 3;
}

double Model::z_coupling(int fermion, Chirality chirality) const {
  double const isospin = chirality == Chirality::right ? 0 : fermion % 2 == 0 ? 0.5 : -0.5;
  return (unit_charge(alpha) * isospin - photon_coupling(fermion) * sin2_theta_w) /
         std::sqrt(sin2_theta_w * (1 - sin2_theta_w));
}

double Model::w_coupling() const { return unit_charge(alpha) / std::sqrt(2 * sin2_theta_w); }

double Model::ckm_element(int up_quark, int down_quark) const {
  return ckm.at(up_quark / 2 - 1).at(down_quark / 2);
}

}  // namespace wellspring::processes
