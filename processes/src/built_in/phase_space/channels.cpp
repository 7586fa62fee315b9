#include "channels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "built_in/divergences.hpp"
#include "wellspring/core/error.hpp"

namespace wellspring::processes {
namespace {

namespace pdg = physics::pdg;

/// Whether identical jets keep the order of their legs. The collider mapping then covers each
/// final state once, and needs no symmetry factor.
bool keeps_identical_in_order(int const* ids, JetOrder const& order, int jets) {
  for (int i = 0; i < jets; ++i) {
    for (int j = i + 1; j < jets; ++j) {
      if (ids[order[i]] == ids[order[j]] && order[i] > order[j]) return false;
    }
  }
  return true;
}

/// Whether the jets read q ... qbar, with gluons and pairs (Qbar Q) between.
bool is_colour_order(int const* ids, JetOrder const& order, int jets) {
  if (jets == 0) return true;
  int const first = ids[order[0]];
  if (first < 0 || first == pdg::gluon || ids[order[jets - 1]] != -first) return false;
  for (int i = 1; i + 1 < jets; ++i) {
    int const id = ids[order[i]];
    if (id != pdg::gluon && (id > 0 || ids[order[++i]] != -id)) return false;
  }
  return true;
}

/// The range of the boson's mass that the cuts leave.
LineShape boson_line_shape(SubprocessGroup const& group, Order order, Model const& model,
                           Cuts const& cuts, double sqrt_s) {
  auto const& ids = group.amplitude.ids;
  int const first = ids[2 + group.jets];
  bool const stable = group.colourless() == 1;
  bool const neutral = stable ? first == pdg::z : first == -ids.back();
  bool const has_photon = pdg::is_charged_lepton(ids.back());
  double const mass = neutral ? model.z_mass : model.w_mass;

  double const width = neutral ? model.z_width : model.w_width;
  double const window = group.amplitude.resonance != 0 ? decay_window * width : infinity;

  double least = std::max(mass - window, stable ? mass : 0);
  if (pdg::is_charged_lepton(first)) {
    least = std::max(least, neutral ? cuts.mll_min : cuts.transverse_mass);
  }
  if (!stable) least = std::max(least, model.mass_of(first) + model.mass_of(ids.back()));
  if (!recoils(group, order) && pdg::is_charged_lepton(first)) {
    // With nothing to recoil against, each lepton's pT is below half the mass.
    least = std::max({least, 2 * cuts.lepton_pt, neutral ? 0 : 2 * cuts.missing_pt});
  }
  double const most = std::min({has_photon ? cuts.mll_max : infinity, sqrt_s, mass + window});
  if (least >= most) {
    throw InputError(fmt::format(
        "no point passes the cuts: the boson's mass must be at least {} GeV and below {} GeV",
        least, most));
  }
  if (stable) return LineShape::stable(mass);
  bool const has_hard_lepton = std::max(cuts.lepton_pt, cuts.missing_pt) > mass / 2;
  return LineShape::resonance(mass, width, square(least), square(most),
                              has_hard_lepton ? 0.4
                              : has_photon    ? 0.15
                                              : 0.08);
}

LineShape q2_shape(SubprocessGroup const& group, Model const& model, Cuts const& cuts,
                   double sqrt_s) {
  double const least = min_q2(cuts, group), most = std::min(cuts.q2_max, square(sqrt_s));
  if (least >= most) {
    throw InputError(fmt::format(
        "no point passes the cuts: Q^2 must be at least {:.6g} GeV^2 and below {:.6g} GeV^2", least,
        most));
  }
  // The peak's tail falls as the propagator does, from the lowest Q^2 or from the W's mass.
  bool const is_charged = pdg::is_neutrino(group.amplitude.ids.back());
  double const scale = std::sqrt(least + (is_charged ? square(model.w_mass) : 0));
  return LineShape::resonance(scale / 4, 4 * scale, least, most, 0.4);
}

void add_tops(SubprocessGroup const& group, ProcessLine const& line, Model const& model,
              double sqrt_s, Channel& channel) {
  auto const& ids = group.amplitude.ids;
  auto const lowest = [](double mass, double width) {
    return std::max(mass - decay_window * width, 0.0);
  };
  double const highest_top = model.top_mass + decay_window * model.top_width;
  double threshold = 2 * model.top_mass;
  for (int i = 0; i < 2; ++i) {
    channel.recoiler_masses[i] = model.top_mass;
    channel.tops[i].leg = std::ranges::find(ids, i == 0 ? pdg::top : -pdg::top) - ids.begin();
  }
  for (TopDecay const& decay : group.amplitude.decays) {
    int const which = decay.id > 0 ? 0 : 1;
    double const lowest_top = lowest(model.top_mass, model.top_width);
    threshold -= model.top_mass - lowest_top;
    TopChannel& own = channel.tops[which] = {
        .leg = decay.bottom,
        .analyser = decay.analyser,
        .top = LineShape::resonance(model.top_mass, model.top_width, square(lowest_top),
                                    square(highest_top), 0),
        .w = LineShape::stable(model.w_mass)};
    if (decay.partner < 0) continue;
    own.partner = decay.partner;
    own.analyser_mass = model.mass_of(ids[decay.analyser]);
    own.w = model.follows_madgraph && line.decays[which].names_w
                ? LineShape::resonance(model.w_mass, model.w_width,
                                       square(lowest(model.w_mass, model.w_width)),
                                       square(model.w_mass + decay_window * model.w_width), 0)
                : LineShape::resonance(model.w_mass, model.w_width, 0, square(highest_top), 0);
  }
  if (threshold >= sqrt_s) {
    throw InputError(fmt::format("a top pair needs {:.6g} GeV, and the beams have {:.6g} GeV",
                                 threshold, sqrt_s));
  }
  // No resonance, but the shape of the spectrum above the threshold.
  channel.boson = LineShape::resonance(2.3 * model.top_mass, 0.7 * model.top_mass,
                                       square(threshold), square(sqrt_s), 0.05);
}

}  // namespace

std::vector<JetOrder> jet_orders(SubprocessGroup const& group, Mapping mapping) {
  int const* const ids = group.amplitude.ids.data() + 2;
  bool const hadronic = group.family != Family::annihilation;
  std::vector<JetOrder> orders;
  JetOrder order{};
  std::iota(order.begin(), order.end(), 0);
  bool const is_dijet = group.family == Family::jets && group.jets == 2;
  if (mapping == Mapping::ranked || (mapping == Mapping::collider && is_dijet)) return {order};
  do {
    if (mapping == Mapping::collider ? keeps_identical_in_order(ids, order, group.jets)
                                     : hadronic || is_colour_order(ids, order, group.jets)) {
      orders.push_back(order);
    }
  } while (std::next_permutation(order.begin(), order.begin() + group.jets));
  return orders;
}

Channel make_channel(SubprocessGroup const& group, ProcessLine const& line, Order order,
                     Model const& model, Cuts const& cuts, double sqrt_s) {
  Channel channel{.jets = group.jets,
                  .colourless = group.colourless(),
                  .recoilers = group.family == Family::tops ? 2 : group.colourless(),
                  .is_dis = group.family == Family::dis,
                  .symmetry_factor = group.symmetry_factor()};
  int const* const jets = group.amplitude.ids.data() + 2;
  for (int leg = 0; leg < group.jets; ++leg) {
    if (leg == 0 || jets[leg] != jets[leg - 1]) ++channel.flavours;
    channel.first_of_flavour[channel.flavours] = leg + 1;
  }
  for (int i = 0; i < channel.recoilers; ++i) {
    channel.recoiler_masses[i] = model.mass_of(group.amplitude.ids[2 + group.jets + i]);
  }
  if (group.family == Family::tops) add_tops(group, line, model, sqrt_s, channel);
  if (group.family == Family::dis) channel.boson = q2_shape(group, model, cuts, sqrt_s);
  if (group.family == Family::boson) {
    channel.boson = boson_line_shape(group, order, model, cuts, sqrt_s);
  }
  return channel;
}

}  // namespace wellspring::processes
