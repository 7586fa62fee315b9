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

/// The hard events of MENLOPS (arXiv:1004.1764): the lines of `lowest` at NLO, and then those of
/// `trees`, which are the same lines with one further jet, with two, and so on. Each tree-level
/// line is multiplied by the cross section of its lowest line's S events over the Born one. Its
/// variation weights hold the change of that factor alone.
std::unique_ptr<Process> make_menlops_process(ProcessSettings const& lowest,
                                              ProcessSettings const& trees,
                                              std::function<void()> const& before_batch);

}  // namespace wellspring::processes
