#pragma once

#include "observables.hpp"
#include "process_view.hpp"

namespace wellspring::processes {

/// Multiplies the squared amplitudes of the live slots into the integrand, and measures them.
void weigh_points(Device const& device, ProcessView const& process, BatchView const& batch,
                  Span<std::uint32_t const> live_slots, Observables const& observables,
                  bases::ResultsView const& results);

}  // namespace wellspring::processes
