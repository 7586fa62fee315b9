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

}  // namespace

double branching_factor(SubprocessGroup const& group, Model const& model) {
  if (model.follows_madgraph) return 1;
  double const w_mass2 = square(model.w_mass);
  double const in_window = 2 / pi * std::atan(2 * decay_window);
  double const leptonic_width = square(model.w_coupling()) * model.w_mass / (24 * pi);
  double factor = 1;
  for (TopDecay const& decay : group.amplitude.decays) {
    double const tree_width =
        decay.partner < 0 ? reduced_top_width(model, w_mass2) / w_mass2 : smeared_top_width(model);
    factor *= model.top_width / (tree_width * in_window);
    // Quarks take what the three families of leptons leave of the W's width.
    if (physics::pdg::is_quark(group.amplitude.ids[decay.analyser])) {
      factor *= larger(model.w_width - 3 * leptonic_width, 0.0) / (6 * leptonic_width);
    }
  }
  return factor;
}

}  // namespace wellspring::processes
