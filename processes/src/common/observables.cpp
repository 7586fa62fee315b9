#include "observables.hpp"

#include <algorithm>

namespace wellspring::processes {

Observables choose_observables(std::vector<FinalState> const& states, bool hadronic, bool biased) {
  int jets = 0;
  bool leptons = false, colourless = false;
  for (auto const& state : states) {
    jets = std::max(jets, state.jets);
    colourless |= state.colourless > 0 && !state.is_dis;
    leptons |= physics::pdg::is_charged_lepton(state.colourless_ids[0]);
  }
  Observables chosen;
  auto const add = [&](Observable observable, bool wanted) {
    if (wanted) chosen.kinds[chosen.count++] = observable;
  };
  add(Observable::subprocess, true);
  add(Observable::group, biased);
  add(Observable::lepton_pt, leptons);
  add(Observable::lepton_eta, leptons);
  add(Observable::boson_pt, hadronic && jets > 0 && colourless);
  add(Observable::jet1_pt, jets > 0);
  add(Observable::jet1_eta, hadronic && jets > 0);
  add(Observable::jet1_x, !hadronic && jets > 2);
  add(Observable::jet_min_dr, hadronic && jets > 1);
  return chosen;
}

HistogramSpec histogram_of(Observable observable, int subprocesses, int groups) {
  Axis const pt{{0,   10,  20,  25,  30,  35,  40,  45,   50,   60,   80,  100,
                 120, 150, 200, 300, 400, 600, 800, 1000, 1500, 2000, 3000}};
  Axis const eta = Axis::linear(20, -5, 5);
  switch (observable) {
    case Observable::subprocess:
      return {"subprocess", Axis::linear(subprocesses, -0.5, subprocesses - 0.5)};
    case Observable::group:
      return {"group", Axis::linear(groups, -0.5, groups - 0.5)};
    case Observable::lepton_pt:
      return {"lepton_pt", pt};
    case Observable::lepton_eta:
      return {"lepton_eta", eta};
    case Observable::boson_pt:
      return {"boson_pt", pt};
    case Observable::jet1_pt:
      return {"jet1_pt", pt};
    case Observable::jet1_eta:
      return {"jet1_eta", eta};
    case Observable::jet1_x:
      return {"jet1_x", Axis::linear(24, 0.4, 1)};
    case Observable::jet_min_dr:
      break;
  }
  return {"jet_min_dr", Axis::linear(25, 0, 5)};
}

}  // namespace wellspring::processes
