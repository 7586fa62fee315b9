#include "channels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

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

}  // namespace

std::vector<JetOrder> jet_orders(SubprocessGroup const& group, Mapping mapping) {
  int const* const ids = group.amplitude.ids.data() + 2;
  bool const hadronic = pdg::is_parton(group.amplitude.ids[0]);
  std::vector<JetOrder> orders;
  JetOrder order{};
  std::iota(order.begin(), order.end(), 0);
  do {
    if (mapping == Mapping::collider ? keeps_identical_in_order(ids, order, group.jets)
                                     : hadronic || is_colour_order(ids, order, group.jets)) {
      orders.push_back(order);
    }
  } while (std::next_permutation(order.begin(), order.begin() + group.jets));
  return orders;
}

LineShape boson_line_shape(SubprocessGroup const& group, Order order, Model const& model,
                           Cuts const& cuts, double sqrt_s) {
  if (!cuts.hadronic) return {};
  auto const& ids = group.amplitude.ids;
  int const first = ids[2 + group.jets];
  bool const stable = group.colourless() == 1;
  bool const neutral = stable ? first == pdg::z : first == -ids.back();
  bool const has_photon = pdg::is_charged_lepton(ids.back());
  double const mass = neutral ? model.z_mass : model.w_mass;

  double least = stable ? mass : has_photon ? cuts.mll_min : neutral ? 0 : cuts.transverse_mass;
  if (!recoils(group, order) && pdg::is_charged_lepton(first)) {
    // With nothing to recoil against, each lepton's pT is below half the mass.
    least = std::max({least, 2 * cuts.lepton_pt, neutral ? 0 : 2 * cuts.missing_pt});
  }
  double const most = has_photon ? std::min(cuts.mll_max, sqrt_s) : sqrt_s;
  if (least >= most) {
    throw InputError(fmt::format(
        "no point passes the cuts: the boson's mass must be at least {} GeV and below {} GeV",
        least, most));
  }
  if (stable) return LineShape::stable(mass);
  bool const has_hard_lepton = std::max(cuts.lepton_pt, cuts.missing_pt) > mass / 2;
  return LineShape::resonance(mass, neutral ? model.z_width : model.w_width, square(least),
                              square(most),
                              has_hard_lepton ? 0.4
                              : has_photon    ? 0.15
                                              : 0.08);
}

}  // namespace wellspring::processes
