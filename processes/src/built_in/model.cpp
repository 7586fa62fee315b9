#include "model.hpp"

#include <fmt/core.h>

#include "common/setting_checks.hpp"
#include "wellspring/core/error.hpp"
#include "wellspring/core/math.hpp"
#include "wellspring/physics/particle_id.hpp"
#include "wellspring/processes/built_in.hpp"

namespace wellspring::processes {
namespace {

/// Particle Data Group, Phys. Rev. D 110 (2024) 030001, whose masses and widths are defined with
/// running widths. The W's width is the average of LEP and the Tevatron, and the CKM matrix is the
/// global fit. The effective angle is that of LEP and SLD, hep-ex/0509008.
constexpr ModelSettings measured_inputs{.inputs = ModelInputs::measured,
                                        .fermi_constant = 1.1663788e-5,
                                        .z_mass = 91.1880,
                                        .z_width = 2.4955,
                                        .w_mass = 80.3692,
                                        .w_width = 2.085,
                                        .running_widths = true,
                                        .sin2_theta_w = 0.23153,
                                        .ckm = CkmMatrix{{{0.97435, 0.22501, 0.003732},
                                                          {0.22487, 0.97349, 0.04183},
                                                          {0.00858, 0.04111, 0.999118}}},
                                        .top_mass = 172.57,
                                        .top_width = 1.42,
                                        .tau_mass = 1.77693};

/// MadGraph5_aMC@NLO 3.5.7, model sm-no_b_mass.
constexpr ModelSettings madgraph_inputs{.inputs = ModelInputs::madgraph,
                                        .alpha_inverse = 132.507,
                                        .fermi_constant = 1.16639e-5,
                                        .z_mass = 91.188,
                                        .z_width = 2.441404,
                                        .w_width = 2.0476,
                                        .running_widths = false,
                                        .ckm = CkmMatrix{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
                                        .top_mass = 173,
                                        .top_width = 1.4915,
                                        .tau_mass = 1.777};

ModelSettings const& inputs_of(ModelSettings const& settings) {
  return settings.inputs == ModelInputs::madgraph ? madgraph_inputs : measured_inputs;
}

double derive_w_mass(ModelSettings const& settings) {
  if (settings.w_mass) return require_positive("model.w_mass", *settings.w_mass);
  if (settings.sin2_theta_w) return *settings.z_mass * std::sqrt(1 - *settings.sin2_theta_w);
  double const z2 = square(*settings.z_mass);
  double const fermi = require_positive("model.fermi_constant", *settings.fermi_constant);
  double const root2 = z2 * z2 / 4 - pi * z2 / (*settings.alpha_inverse * fermi * std::sqrt(2.0));
  if (root2 < 0) {
    throw InputError(
        "model.alpha_inverse, model.fermi_constant and model.z_mass give no real W mass; "
        "change them, or set model.w_mass or model.sin2_theta_w");
  }
  return std::sqrt(z2 / 2 + std::sqrt(root2));
}

double on_shell_sin2(double w_mass, double z_mass) {
  double const sin2 = 1 - square(w_mass / z_mass);
  if (sin2 > 0 && sin2 < 1) return sin2;
  throw InputError(
      fmt::format("model.w_mass is {}; it must be below model.z_mass, {}", w_mass, z_mass));
}

double g_mu_alpha(double fermi_constant, double w_mass, double sin2_theta_w) {
  return std::sqrt(2.0) * fermi_constant * square(w_mass) * sin2_theta_w / pi;
}

double unit_charge(double alpha) { return std::sqrt(4 * pi * alpha); }

}  // namespace

ModelSettings complete_model(ModelSettings settings) {
  ModelSettings const& inputs = inputs_of(settings);
  auto const fill = [&](auto... keys) {
    ((settings.*keys = settings.*keys ? settings.*keys : inputs.*keys), ...);
  };
  using Keys = ModelSettings;
  fill(&Keys::inputs, &Keys::alpha_inverse, &Keys::fermi_constant, &Keys::z_mass, &Keys::z_width,
       &Keys::w_mass, &Keys::w_width, &Keys::running_widths, &Keys::ckm);
  // Beside an alpha, an angle that is written out would also set the couplings' strength.
  if (!settings.alpha_inverse) fill(&Keys::sin2_theta_w);
  return settings;
}

Model::Model(ModelSettings const& given) : arithmetic{given.arithmetic} {
  ModelSettings const settings = complete_model(given);
  auto const& angle = settings.sin2_theta_w;
  if (angle && !(*angle > 0 && *angle < 1)) {
    throw InputError(fmt::format("model.sin2_theta_w is {}; it must be between 0 and 1", *angle));
  }
  if (settings.alpha_inverse)
    require_within("model.alpha_inverse", *settings.alpha_inverse, 1, 1e6);
  z_mass = require_positive("model.z_mass", *settings.z_mass);
  z_width = require_positive("model.z_width", *settings.z_width);
  w_mass = derive_w_mass(settings);
  w_width = require_positive("model.w_width", *settings.w_width);
  running_widths = *settings.running_widths;

  sin2_theta_w = settings.alpha_inverse && angle ? *angle : on_shell_sin2(w_mass, z_mass);
  sin2_theta_effective = angle.value_or(inputs_of(settings).sin2_theta_w.value_or(sin2_theta_w));
  alpha = settings.alpha_inverse
              ? 1 / *settings.alpha_inverse
              : g_mu_alpha(require_positive("model.fermi_constant", *settings.fermi_constant),
                           w_mass, sin2_theta_w);

  ckm = *settings.ckm;
  for (auto const& row : ckm) {
    for (double const element : row) require_within("an element of model.ckm", element, 0, 1);
  }
  ModelSettings const& inputs = inputs_of(settings);
  top_mass = require_within("model.top_mass", settings.top_mass.value_or(*inputs.top_mass), 1, 1e6);
  top_width = require_within("model.top_width", settings.top_width.value_or(*inputs.top_width), 0,
                             top_mass);
  tau_mass = require_positive("model.tau_mass", settings.tau_mass.value_or(*inputs.tau_mass));
  follows_madgraph = settings.inputs == ModelInputs::madgraph;
  if (settings.alpha_s) require_alpha_s(*settings.alpha_s);
  require_within("model.flavours", settings.flavours, 4, 5);
}

WeakBosons weak_bosons(ModelSettings const& settings) {
  Model const model{settings};
  auto const shrinkage = [&](double mass, double width) {
    return model.running_widths ? std::hypot(1.0, width / mass) : 1.0;
  };
  double const w = shrinkage(model.w_mass, model.w_width);
  double const z = shrinkage(model.z_mass, model.z_width);
  return {model.w_mass / w, model.w_width / w, model.z_mass / z, model.z_width / z,
          model.sin2_theta_effective};
}

double Model::mass_of(int id) const {
  switch (physics::pdg::magnitude(id)) {
    case physics::pdg::top:
      return top_mass;
    case physics::pdg::tau:
      return tau_mass;
    case physics::pdg::z:
      return z_mass;
    case physics::pdg::w_plus:
      return w_mass;
    default:
      return 0;
  }
}

double Model::photon_coupling(int fermion) const {
  return unit_charge(alpha) * physics::pdg::three_charge(fermion) / 3;
}

double Model::z_coupling(int fermion, Chirality chirality) const {
  double const isospin = chirality == Chirality::right ? 0 : fermion % 2 == 0 ? 0.5 : -0.5;
  return (unit_charge(alpha) * isospin - photon_coupling(fermion) * sin2_theta_effective) /
         std::sqrt(sin2_theta_w * (1 - sin2_theta_w));
}

double Model::w_coupling() const { return unit_charge(alpha) / std::sqrt(2 * sin2_theta_w); }

double Model::ckm_element(int up_quark, int down_quark) const {
  return ckm.at(up_quark / 2 - 1).at(down_quark / 2);
}

std::vector<std::string> model_warnings(ModelSettings const& given) {
  ModelSettings const settings = complete_model(given);
  ModelSettings const& inputs = inputs_of(settings);
  // A card that was printed from a file has every key, and then `inputs` changes none of them.
  ModelSettings const& other = &inputs == &measured_inputs ? madgraph_inputs : measured_inputs;
  if (settings.z_width == other.z_width && settings.w_width == other.w_width &&
      settings.fermi_constant == other.fermi_constant) {
    return {
        "the card's other keys of [model] override model.inputs with the other set's values: "
        "remove them to get the inputs that it names"};
  }
  bool const uses_fermi = !settings.alpha_inverse || (!settings.w_mass && !settings.sin2_theta_w);
  if (uses_fermi || (settings.alpha_inverse != inputs.alpha_inverse &&
                     settings.fermi_constant == inputs.fermi_constant)) {
    return {};
  }
  Model const model{settings};
  return {fmt::format(
      "with model.w_mass or model.sin2_theta_w, model.fermi_constant is not used, and 1/alpha is "
      "{}; for the G_mu scheme, set model.alpha_inverse = {:.7g}",
      *settings.alpha_inverse,
      1 / g_mu_alpha(*settings.fermi_constant, model.w_mass, model.sin2_theta_w))};
}

}  // namespace wellspring::processes
