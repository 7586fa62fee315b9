#pragma once

#include <string>
#include <vector>

#include "wellspring/run/card.hpp"
#include "wellspring/run/options.hpp"
#include "wellspring/run/summary.hpp"

// The stages, joined. Each function checks its settings and its output paths before any work, and
// throws InputError for what cannot be used. `changes` are as in continue_card.
//
// With one seed, run_chain gives the events of run_bases, run_spring and run_shower in turn.
namespace wellspring::run {

/// Integrates, and saves the grid with the card in it.
Summary run_bases(Card const& card, std::string const& grid_path, Options const& options);

/// Makes hard events from a saved grid. A grid whose integrand has since changed is refused.
Summary run_spring(std::string const& grid_path, std::vector<std::string> const& changes,
                   EventRange range, Outputs const& outputs, Options const& options);

/// Showers the hard events of an event file, ours or another program's. For the
/// latter, `changes` are as in foreign_card.
Summary run_shower(std::string const& events_path, std::vector<std::string> const& changes,
                   Outputs const& outputs, Options const& options);
/// Of several files, as their merge. Other generators' files must hold different processes.
Summary run_shower(std::vector<std::string> const& paths, std::vector<std::string> const& changes,
                   Outputs const& outputs, Options const& options);

/// Integrates, generates, showers and analyses. Events stay on the device from stage to stage.
Summary run_chain(Card const& card, EventRange range, Outputs const& outputs,
                  Options const& options);

}  // namespace wellspring::run
