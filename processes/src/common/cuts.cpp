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
                  .photon_dr = lower_cut("cuts.photon_dr", settings.photon_dr),
                  .q2_min = lower_cut("cuts.q2_min", settings.q2_min),
                  .q2_max = upper_cut("cuts.q2_max", settings.q2_max)};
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
  check("q2_min", settings.q2_min, states.front().is_dis, "scattered lepton");
  check("q2_max", settings.q2_max, states.front().is_dis, "scattered lepton");
  return warnings;
}

}  // namespace wellspring::processes
