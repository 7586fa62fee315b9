#pragma once

#include <functional>
#include <memory>

#include "wellspring/physics/detail/born.hpp"
#include "wellspring/processes/process.hpp"
#include "wellspring/processes/settings.hpp"

// What multi-jet merging needs of the hard processes.
namespace wellspring::processes {

/// The Born processes at which the histories of merged events begin.
physics::BornTable born_table(ModelSettings const& settings, bool hadronic);

/// How the scale of a jet's coupling rises with its pT in the hard events of a merged run.
/// Following the pT in full would keep more events, but too many of them as overweights.
inline constexpr double jet_scale_power = 0.7;

/// The scales of the hard events of merged top pairs. They decide how many events survive, and no
/// result. Without jets they are those of the history, so the merging weight is 1.
///
/// An expression cannot give them, as its `jets` include the quarks from the tops' decays.
/// `jet_scale` is that of the coupling for a jet at the merging scale; both are in GeV.
std::shared_ptr<UserStage const> top_pair_scales(double jet_scale, double merging_scale,
                                                 double renormalisation_factor);

/// The hard events of MENLOPS (arXiv:1004.1764): the lines of `lowest` at NLO, and then those of
/// `trees`, which are the same lines with one further jet, with two, and so on. Each tree-level
/// line is multiplied by the cross section of its lowest line's S events over the Born one. Its
/// variation weights hold the change of that factor alone.
std::unique_ptr<Process> make_menlops_process(ProcessSettings const& lowest,
                                              ProcessSettings const& trees,
                                              std::function<void()> const& before_batch);

}  // namespace wellspring::processes
