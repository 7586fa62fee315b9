#pragma once

#include "wellspring/bases/grid.hpp"
#include "wellspring/processes/process.hpp"
#include "wellspring/processes/settings.hpp"

// Each throws InputError, with the way out, for a finished integration that is known to be wrong.
namespace wellspring::run {

/// Integrates each of the process's ResultChecks with a small sample from the grid's map. The
/// verdict depends on the grid alone, so every rank and every later program comes to the same.
void run_result_checks(processes::Process& process, bases::Grid const& grid, Device const& device);

/// For a total, or a process line, that is more than three standard deviations below zero.
void refuse_negative(processes::CrossSections const& found,
                     processes::ProcessSettings const& settings);

}  // namespace wellspring::run
