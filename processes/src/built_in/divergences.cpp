#include "divergences.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "wellspring/core/error.hpp"

namespace wellspring::processes {
namespace {

namespace pdg = physics::pdg;

/// Whether two jets are all that there is, and so are back to back.
bool is_dijet(SubprocessGroup const& group) {
  return group.jets == 2 && group.amplitude.ids.size() == 4;
}

/// Whether two of the jets can come from one massless parton.
bool has_collinear_pair(SubprocessGroup const& group) {
  auto const& ids = group.amplitude.ids;
  if (is_dijet(group)) return false;
  for (int i = 2; i < 2 + group.jets; ++i) {
    for (int j = 2; j < i; ++j) {
      if (ids[i] == pdg::gluon || ids[j] == pdg::gluon || ids[i] == -ids[j]) return true;
    }
  }
  return false;
}

}  // namespace

double min_q2(Cuts const& cuts, SubprocessGroup const& group) {
  // Q^2 is the square of the lepton's pT over 1 - y, and a lone jet balances the lepton.
  double const own =
      pdg::is_neutrino(group.amplitude.ids.back()) ? cuts.missing_pt : cuts.lepton_pt;
  double const balance = group.jets == 1 ? std::max(cuts.jet_pt, cuts.leading_jet_pt) : 0;
  return std::max(cuts.q2_min, square(std::max(own, balance)));
}

void require_finite(Cuts const& cuts, SubprocessGroup const& group, Order order,
                    std::string const& line, double sqrt_s) {
  auto const refuse = [&](char const* where, char const* remedy) {
    throw InputError(
        fmt::format("the cross section of '{}' diverges {}: set {} above 0", line, where, remedy));
  };
  // Closer to a pole than this, a propagator is lost in rounding.
  constexpr double least_dr = 1e-4;
  double const least_mass = 1e-6 * sqrt_s;
  bool const is_resolved =
      cuts.jet_dr >= least_dr || larger(cuts.jet_kt, cuts.dijet_mass) >= least_mass;
  if (has_collinear_pair(group) && !is_resolved &&
      cuts.jet_dr + cuts.jet_kt + cuts.dijet_mass > 0) {
    throw InputError(fmt::format(
        "the cuts let the jets of '{}' come too close for double precision: cuts.jet_dr must be at "
        "least {}, or cuts.jet_kt or cuts.dijet_mass at least {:.3g}",
        line, least_dr, least_mass));
  }
  auto const require_resolved = [&](char const* key, double cut, double least) {
    if (cut == 0 || cut >= least) return;
    throw InputError(fmt::format(
        "cuts.{} is {}, which lets '{}' come too close to a pole for double precision: it must be "
        "at least {:.3g}",
        key, cut, line, least));
  };
  bool const has_pair_cut = cuts.jet_kt > 0 || cuts.dijet_mass > 0;
  if (!cuts.hadronic) {
    if (has_collinear_pair(group) && !has_pair_cut && (cuts.jet_pt == 0 || cuts.jet_dr == 0)) {
      refuse("for soft or collinear jets",
             "cuts.jet_kt (or cuts.dijet_mass, or both cuts.jet_pt and cuts.jet_dr)");
    }
    if (has_collinear_pair(group) && larger(cuts.jet_kt, cuts.dijet_mass) < least_mass) {
      require_resolved("jet_pt", cuts.jet_pt, least_mass);
    }
    return;
  }
  bool const is_dis = group.family == Family::dis;
  if (is_dis && pdg::is_charged_lepton(group.amplitude.ids.back())) {
    if (min_q2(cuts, group) == 0) refuse("at the photon's pole", "cuts.q2_min");
    require_resolved("q2_min", min_q2(cuts, group), square(least_mass));
  }
  bool const has_one_pt = group.jets == 1 || is_dijet(group);
  // Two jets of a large mass have a pT if their rapidities are limited.
  bool const is_central = is_dijet(group) && cuts.dijet_mass > least_mass * std::cosh(cuts.jet_eta);
  if (group.jets > (is_dis ? 1 : 0) && !is_central) {
    if (cuts.jet_pt == 0 && (!has_one_pt || cuts.leading_jet_pt == 0)) {
      refuse("for jets that are soft or along the beams", "cuts.jet_pt");
    }
    if (has_one_pt && cuts.leading_jet_pt > cuts.jet_pt) {
      require_resolved("leading_jet_pt", cuts.leading_jet_pt, least_mass);
    } else {
      require_resolved("jet_pt", cuts.jet_pt, least_mass);
    }
  }
  if (has_collinear_pair(group) && !has_pair_cut && cuts.jet_dr == 0) {
    refuse("for collinear jets", "cuts.jet_dr (or cuts.jet_kt, or cuts.dijet_mass)");
  }
  // The taus' masses keep them off that pole.
  if (group.family == Family::boson && group.amplitude.ids.back() == pdg::electron &&
      group.amplitude.resonance == 0 && (recoils(group, order) || cuts.lepton_pt == 0)) {
    if (cuts.mll_min == 0) refuse("at the photon's pole", "cuts.mll_min");
    // Momenta of 100 GeV leave a pair's squared mass uncertain by about 1e-12 GeV^2.
    constexpr double least_mll = 1e-6;
    require_resolved("mll_min", cuts.mll_min, least_mll);
  }
}

}  // namespace wellspring::processes
