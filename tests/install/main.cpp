#include <cmath>
#include <cstdio>
#include <exception>

#include "wellspring/run/run.hpp"

/// The main job, through every outside library that Wellspring links.
int main() try {
  using namespace wellspring;
  run::Card const card = run::parse_card(
      run::default_card("p p > e+ ve j"), "the card",
      {"integration.precision=0.01", "model.inputs=madgraph", "cuts.jet_pt=30", "cuts.jet_eta=4.5",
       "cuts.lepton_pt=25", "cuts.lepton_eta=2.5", "cuts.lepton_jet_dr=0.4"});
  run::Summary const summary =
      run::run_chain(card, {.count = 1000}, {.events = "events.h5", .yoda = "w.yoda.gz"}, {});
  std::printf("%.1f pb on %s\n", summary.cross_section->value, summary.device.c_str());
  constexpr double madgraph_pb = 794.1;  // MadGraph 3.5.7, with the same cuts
  return std::abs(summary.cross_section->value / madgraph_pb - 1) < 0.05 ? 0 : 1;
} catch (std::exception const& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
