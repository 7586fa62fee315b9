#pragma once

#include <functional>
#include <memory>

#include "wellspring/processes/process.hpp"
#include "wellspring/processes/settings.hpp"

namespace wellspring::processes::nlo {

/// A process at NLO, matched to our shower by the MC@NLO method (hep-ph/0204244). Its
/// points number its components from `first_component` on.
std::unique_ptr<Process> make_matched_process(ProcessSettings const& settings,
                                              std::function<void()> before_batch,
                                              std::uint32_t first_component = 0);

/// For each of the settings' lines, as in k_factors.hpp.
std::vector<std::vector<double>> k_factors(ProcessSettings const& settings);

}  // namespace wellspring::processes::nlo
