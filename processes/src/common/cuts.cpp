#include "cuts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "setting_checks.hpp"
#include "wellspring/core/error.hpp"

namespace wellspring::processes {
namespace {

namespace pdg = physics::pdg;

double lower_cut(std::string_view key, std::optional<double> value) {
  constexpr double beyond_any_collider = 1e9;
  return require_within(key, value.value_or(0), 0, beyond_any_collider);
}

double upper_cut(std::string_view key, std::optional<double> value) {
  return !value || *value == infinity ? infinity : require_positive(key, *value);
}

/// Whether two of the jets can come from one massless parton.
bool has_collinear_pair(SubprocessGroup const& group) {
  auto const& ids = group.amplitude.ids;
  // With two jets in e+ e-, the pair comes from the boson.
  if (group.colourless() == 0 && group.jets == 2) return false;
  for (int i = 2; i < 2 + group.jets; ++i) {
    for (int j = 2; j < i; ++j) {
      if (ids[i] == pdg::gluon || ids[j] == pdg::gluon || ids[i] == -ids[j]) return true;
    }
  }
  return false;
}

}  // namespace

Cuts make_cuts(CutSettings const& settings, bool hadronic) {
  Cuts const cuts{.hadronic = hadronic,
                  .jet_pt = lower_cut("cuts.jet_pt", settings.jet_pt),
                  .jet_eta = upper_cut("cuts.jet_eta", settings.jet_eta),
                  .jet_dr = lower_cut("cuts.jet_dr", settings.jet_dr),
                  .jet_kt = lower_cut("cuts.jet_kt", settings.jet_kt),
                  .leading_jet_pt = lower_cut("cuts.leading_jet_pt", settings.leading_jet_pt),
                  .dijet_mass = lower_cut("cuts.dijet_mass", settings.dijet_mass),
                  .lepton_pt = lower_cut("cuts.lepton_pt", settings.lepton_pt),
                  .lepton_eta = upper_cut("cuts.lepton_eta", settings.lepton_eta),
                  .lepton_jet_dr = lower_cut("cuts.lepton_jet_dr", settings.lepton_jet_dr),
                  .mll_min = lower_cut("cuts.mll_min", settings.mll_min),
                  .mll_max = upper_cut("cuts.mll_max", settings.mll_max),
                  .missing_pt = lower_cut("cuts.missing_pt", settings.missing_pt),
                  .transverse_mass = lower_cut("cuts.transverse_mass", settings.transverse_mass),
                  .photon_pt = lower_cut("cuts.photon_pt", settings.photon_pt),
                  .photon_eta = upper_cut("cuts.photon_eta", settings.photon_eta),
                  .photon_dr = lower_cut("cuts.photon_dr", settings.photon_dr)};
  if (cuts.mll_min >= cuts.mll_max) {
    throw InputError(
        fmt::format("no point passes the cuts: cuts.mll_min, {}, is not below "
                    "cuts.mll_max, {}",
                    cuts.mll_min, cuts.mll_max));
  }
  constexpr double narrowest_window = 1e-6;
  if (hadronic && cuts.mll_max < cuts.mll_min * (1 + narrowest_window)) {
    throw InputError(fmt::format(
        "the window from cuts.mll_min, {}, to cuts.mll_max, {}, is too narrow for double "
        "precision: it must be at least {:.2g} GeV wide",
        cuts.mll_min, cuts.mll_max, narrowest_window * cuts.mll_min));
  }
  return cuts;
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
  if (group.jets > 0 && cuts.jet_pt == 0 && (group.jets > 1 || cuts.leading_jet_pt == 0)) {
    refuse("for jets that are soft or along the beams", "cuts.jet_pt");
  }
  if (group.jets == 1 && cuts.leading_jet_pt > cuts.jet_pt) {
    require_resolved("leading_jet_pt", cuts.leading_jet_pt, least_mass);
  } else if (group.jets > 0) {
    require_resolved("jet_pt", cuts.jet_pt, least_mass);
  }
  if (has_collinear_pair(group) && !has_pair_cut && cuts.jet_dr == 0) {
    refuse("for collinear jets", "cuts.jet_dr (or cuts.jet_kt, or cuts.dijet_mass)");
  }
  if (pdg::is_charged_lepton(group.amplitude.ids.back()) &&
      (recoils(group, order) || cuts.lepton_pt == 0)) {
    if (cuts.mll_min == 0) refuse("at the photon's pole", "cuts.mll_min");
    // Momenta of 100 GeV leave a pair's squared mass uncertain by about 1e-12 GeV^2.
    constexpr double least_mll = 1e-6;
    require_resolved("mll_min", cuts.mll_min, least_mll);
  }
}

std::vector<std::string> idle_cuts(CutSettings const& settings,
                                   std::vector<FinalState> const& states) {
  auto const has = [&](auto const&... kinds) {
    return std::ranges::any_of(states, [&](FinalState const& state) {
      return (std::ranges::any_of(state.colourless_ids, kinds) && ...);
    });
  };
  bool const has_lepton = has(pdg::is_charged_lepton);
  bool const has_photon = has([](int id) { return id == pdg::photon; });
  bool const has_pair = std::ranges::any_of(states, [](FinalState const& state) {
    return std::ranges::any_of(state.colourless_ids, [&](int id) {
      return pdg::is_charged_lepton(id) && std::ranges::count(state.colourless_ids, -id) > 0;
    });
  });
  std::vector<std::string> warnings;
  auto const check = [&](char const* key, std::optional<double> cut, bool acts, char const* on) {
    if (cut && !acts) {
      warnings.push_back(fmt::format("cuts.{} does nothing: the process has no {}", key, on));
    }
  };
  int const jets = std::ranges::max(states, {}, &FinalState::jets).jets;
  check("jet_pt", settings.jet_pt, jets > 0, "jet");
  check("jet_eta", settings.jet_eta, jets > 0, "jet");
  check("leading_jet_pt", settings.leading_jet_pt, jets > 0, "jet");
  check("jet_dr", settings.jet_dr, jets > 1, "pair of jets");
  check("jet_kt", settings.jet_kt, jets > 1, "pair of jets");
  check("dijet_mass", settings.dijet_mass, jets > 1, "pair of jets");
  check("lepton_jet_dr", settings.lepton_jet_dr, jets > 0 && has_lepton,
        "charged lepton with a jet");
  check("lepton_pt", settings.lepton_pt, has_lepton, "outgoing charged lepton");
  check("lepton_eta", settings.lepton_eta, has_lepton, "outgoing charged lepton");
  check("mll_min", settings.mll_min, has_pair, "pair of charged leptons of one flavour");
  check("mll_max", settings.mll_max, has_pair, "pair of charged leptons of one flavour");
  check("missing_pt", settings.missing_pt, has(pdg::is_neutrino), "neutrino");
  check("transverse_mass", settings.transverse_mass, has(pdg::is_charged_lepton, pdg::is_neutrino),
        "charged lepton with its neutrino");
  check("photon_pt", settings.photon_pt, has_photon, "photon");
  check("photon_eta", settings.photon_eta, has_photon, "photon");
  check("photon_dr", settings.photon_dr, has_photon, "photon");
  return warnings;
}

}  // namespace wellspring::processes
