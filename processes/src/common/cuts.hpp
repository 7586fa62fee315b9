#pragma once

#include <string>
#include <vector>

#include "wellspring/core/math.hpp"
#include "wellspring/processes/hard_point.hpp"
#include "wellspring/processes/settings.hpp"

namespace wellspring::processes {

/// A momentum as a hadron collider measures it.
struct Direction {
  double pt, eta, phi;

  WS_INLINE static Direction of(physics::FourVector const& p) {
    double const pt = physics::pt(p);
    return {pt, std::asinh(p.z / pt), physics::azimuth(p)};
  }
};

WS_INLINE double distance2(Direction const& a, Direction const& b) {
  return square(a.eta - b.eta) + square(physics::azimuth_distance(a.phi, b.phi));
}

/// 2 min(E)^2 (1 - cos) of two jets, in the rest frame of the collision.
WS_INLINE double durham_kt2(HardPoint const& point, physics::FourVector const& p,
                            physics::FourVector const& q) {
  physics::FourVector const frame = point.momenta[0] + point.momenta[1];
  double const a = physics::dot(p, frame);
  double const b = physics::dot(q, frame);
  return 2 * physics::dot(p, q) * smaller(a, b) / larger(a, b);
}

/// Cuts on a pair's squared mass, kT or dR are looser by this fraction. With ee beams, a lone pair
/// has the mass sqrt(s) in every event, and rounding must not decide whether it passes a cut there.
inline constexpr double mass_cut_slack = 1e-10;

WS_INLINE double lower_limit2(double cut) { return square(cut) * (1 - mass_cut_slack); }
WS_INLINE double upper_limit2(double cut) { return square(cut) * (1 + mass_cut_slack); }

/// The card's cuts, for kernels. One that is off has a value that everything passes.
struct Cuts {
  /// Whether either beam is a hadron.
  bool hadronic;
  double jet_pt, jet_eta, jet_dr, jet_kt, leading_jet_pt, dijet_mass;
  double lepton_pt, lepton_eta, lepton_jet_dr, mll_min, mll_max, missing_pt, transverse_mass;
  double photon_pt = 0, photon_eta = infinity, photon_dr = 0;
  double q2_min = 0, q2_max = infinity;

  WS_HOST_DEVICE bool pass(HardPoint const& point) const {
    if (!pass_masses(point) || !pass_neutrinos(point)) return false;
    if (point.state.is_dis && !(point.q2() >= q2_min && point.q2() <= q2_max)) return false;
    // The charged leptons, the photons, and then the jets.
    Direction seen[max_outgoing];
    int leptons = 0;
    for (; point.is_charged_lepton(leptons); ++leptons) {
      Direction const lepton = seen[leptons] = Direction::of(point.colourless(leptons));
      if (lepton.pt < lepton_pt || std::abs(lepton.eta) > lepton_eta) return false;
    }
    int first_jet = leptons;
    for (int i = leptons; i < point.colourless_count(); ++i) {
      if (!point.is_photon(i)) continue;
      Direction const photon = Direction::of(point.colourless(i));
      if (photon.pt < photon_pt || std::abs(photon.eta) > photon_eta) return false;
      for (int j = 0; j < first_jet; ++j) {
        if (distance2(photon, seen[j]) < square(photon_dr)) return false;
      }
      seen[first_jet++] = photon;
    }
    if (point.jet_count() > 0 && point.leading_jet_pt() < leading_jet_pt) return false;

    Direction* const jets = seen + first_jet;
    for (int i = 0; i < point.jet_count(); ++i) {
      Direction const jet = jets[i] = Direction::of(point.jet(i));
      if (jet.pt < jet_pt || std::abs(jet.eta) > jet_eta) return false;
      for (int j = 0; j < first_jet; ++j) {
        if (distance2(jet, seen[j]) < square(j < leptons ? lepton_jet_dr : photon_dr)) return false;
      }
      for (int j = 0; j < i; ++j) {
        double const dr2 = distance2(jet, jets[j]);
        double const kt2 = hadronic ? square(smaller(jet.pt, jets[j].pt)) * dr2
                                    : durham_kt2(point, point.jet(i), point.jet(j));
        if (dr2 < lower_limit2(jet_dr) || kt2 < lower_limit2(jet_kt) ||
            2 * physics::dot(point.jet(i), point.jet(j)) < lower_limit2(dijet_mass)) {
          return false;
        }
      }
    }
    return true;
  }

 private:
  WS_HOST_DEVICE bool pass_masses(HardPoint const& point) const {
    for (int i = 1; point.is_charged_lepton(i); ++i) {
      for (int j = 0; j < i; ++j) {
        if (point.state.colourless_ids[i] != -point.state.colourless_ids[j]) continue;
        physics::FourVector const a = point.colourless(j);
        physics::FourVector const b = point.colourless(i);
        double const mll2 = point.is_massive(i) ? mass2(a + b) : 2 * physics::dot(a, b);
        if (!(mll2 >= lower_limit2(mll_min) && mll2 <= upper_limit2(mll_max))) return false;
      }
    }
    return true;
  }

  WS_HOST_DEVICE bool pass_neutrinos(HardPoint const& point) const {
    physics::FourVector b{};
    bool has_neutrino = false;
    for (int i = 0; i < point.colourless_count(); ++i) {
      if (!point.is_neutrino(i)) continue;
      b += point.colourless(i);
      has_neutrino = true;
    }
    if (!has_neutrino) return true;
    for (int i = 0; point.is_charged_lepton(i); ++i) {
      physics::FourVector const a = point.colourless(i);
      double const mt2 = 2 * (std::sqrt(physics::pt2(a) * physics::pt2(b)) - a.x * b.x - a.y * b.y);
      if (larger(mt2, 0.0) < square(transverse_mass)) return false;
    }
    return physics::pt2(b) >= square(missing_pt);
  }
};

/// Throws InputError for a value that makes no sense.
Cuts make_cuts(CutSettings const& settings, bool hadronic);

/// A warning for each cut that has nothing to act on.
std::vector<std::string> idle_cuts(CutSettings const& settings,
                                   std::vector<FinalState> const& states);

}  // namespace wellspring::processes
