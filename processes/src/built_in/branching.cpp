#include "branching.hpp"

#include "phase_space/channels.hpp"

namespace wellspring::processes {
namespace {

/// Of t > b W at tree level, times the W's squared mass.
double reduced_top_width(Model const& model, double w_mass2) {
  double const ratio = w_mass2 / square(model.top_mass);
  return square(model.w_coupling()) / (32 * pi) * std::pow(model.top_mass, 3) *
         square(larger(1 - ratio, 0.0)) * (1 + 2 * ratio);
}

/// The same width, averaged over the W's line shape.
double smeared_top_width(Model const& model) {
  constexpr int points = 2000;
  double const mass = model.w_mass, width = model.w_width;
  LineShape const shape = LineShape::resonance(mass, width, 0, square(model.top_mass), 0);
  double sum = 0;
  for (int i = 0; i < points; ++i) {
    double const s = shape.draw((i + 0.5) / points);
    double const damping = (model.running_widths ? s / mass : mass) * width;
    sum += reduced_top_width(model, s) * width / (pi * mass) /
           ((square(s - square(mass)) + square(damping)) * shape.density(s));
  }
  return sum / points;
}

/// At tree level, to one massless pair of one colour.
double partial_width(Model const& model, int boson, int fermion) {
  if (boson != physics::pdg::z) return square(model.w_coupling()) * model.w_mass / (24 * pi);
  return (square(model.z_coupling(fermion, Chirality::left)) +
          square(model.z_coupling(fermion, Chirality::right))) *
         model.z_mass / (24 * pi);
}

/// Quarks take what the three families of leptons leave of the boson's width.
double hadronic_factor(Model const& model, int boson) {
  namespace pdg = physics::pdg;
  auto const width = [&](int fermion) { return partial_width(model, boson, fermion); };
  if (boson != pdg::z) return larger(model.w_width - 3 * width(0), 0.0) / (6 * width(0));
  double const leptonic = 3 * (width(pdg::electron) + width(pdg::electron_neutrino));
  return larger(model.z_width - leptonic, 0.0) / (6 * width(pdg::up) + 9 * width(pdg::down));
}

}  // namespace

double branching_factor(SubprocessGroup const& group, Model const& model) {
  if (model.follows_madgraph) return 1;
  double const w_mass2 = square(model.w_mass);
  double const in_window = 2 / pi * std::atan(2 * decay_window);
  double factor = 1;
  if (group.amplitude.resonance != 0 && physics::pdg::is_quark(group.amplitude.ids.back())) {
    factor = hadronic_factor(model, group.amplitude.resonance);
  }
  for (TopDecay const& decay : group.amplitude.decays) {
    double const tree_width =
        decay.partner < 0 ? reduced_top_width(model, w_mass2) / w_mass2 : smeared_top_width(model);
    factor *= model.top_width / (tree_width * in_window);
    if (physics::pdg::is_quark(group.amplitude.ids[decay.analyser])) {
      factor *= hadronic_factor(model, physics::pdg::w_plus);
    }
  }
  return factor;
}

}  // namespace wellspring::processes
