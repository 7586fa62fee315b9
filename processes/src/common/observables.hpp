#pragma once

#include <cstdint>
#include <vector>

#include "cuts.hpp"
#include "wellspring/core/histogram.hpp"

namespace wellspring::processes {

/// What the integration's histograms show. The first two are bookkeeping.
enum class Observable : std::uint8_t {
  subprocess,
  group,
  lepton_pt,
  lepton_eta,
  boson_pt,
  jet1_pt,
  jet1_eta,
  jet1_x,
  jet_min_dr,
};
inline constexpr int observable_count = 9;

/// The observables that suit a process, in the order of their histograms.
struct Observables {
  Observable kinds[observable_count] = {};
  int count = 0;
};

Observables choose_observables(std::vector<FinalState> const& states, bool hadronic, bool biased);
HistogramSpec histogram_of(Observable observable, int subprocesses, int groups);

/// For a kinematic observable. It is NaN where the point lacks the particles.
WS_HOST_DEVICE inline double measure(Observable observable, HardPoint const& point) {
  constexpr double undefined = std::numeric_limits<double>::quiet_NaN();
  if (observable == Observable::boson_pt) return physics::pt(point.boson());
  if (observable == Observable::lepton_pt || observable == Observable::lepton_eta) {
    if (!point.is_charged_lepton(0)) return undefined;
    return observable == Observable::lepton_pt ? physics::pt(point.colourless(0))
                                               : physics::pseudorapidity(point.colourless(0));
  }
  if (point.jet_count() < (observable == Observable::jet_min_dr ? 2 : 1)) return undefined;

  if (observable == Observable::jet_min_dr) {
    Direction jets[max_outgoing];
    double least = infinity;
    for (int i = 0; i < point.jet_count(); ++i) {
      jets[i] = Direction::of(point.jet(i));
      for (int j = 0; j < i; ++j) least = smaller(least, distance2(jets[i], jets[j]));
    }
    return std::sqrt(least);
  }
  if (observable == Observable::jet1_x) {
    double most = 0;
    for (int i = 0; i < point.jet_count(); ++i) {
      most = larger(most, physics::dot(point.jet(i), point.momenta[0] + point.momenta[1]));
    }
    return 2 * most / point.shat();
  }
  int leading = 0;
  for (int i = 1; i < point.jet_count(); ++i) {
    if (physics::pt2(point.jet(i)) > physics::pt2(point.jet(leading))) leading = i;
  }
  return observable == Observable::jet1_pt ? physics::pt(point.jet(leading))
                                           : physics::pseudorapidity(point.jet(leading));
}

}  // namespace wellspring::processes
