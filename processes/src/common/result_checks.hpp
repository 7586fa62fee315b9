#pragma once

#include "process_view.hpp"
#include "scale_range.hpp"

// The kernels behind a leading-order process's ResultChecks.
namespace wellspring::processes {

/// Moves the live slots' scales into the range. Sets the second value to 1 where they were outside.
void clamp_scales(Device const& device, ProcessView const& process, BatchView const& batch,
                  Span<std::uint32_t const> live_slots, ScaleRange const& range,
                  bases::ResultsView const& results);

/// Turns the values (f, mark) into (|f|, mark |f|).
void keep_marked(Device const& device, std::size_t size, bases::ResultsView const& results);

/// Turns the values (f, g) into (|f|, |f - g|).
void keep_difference(Device const& device, std::size_t size, bases::ResultsView const& results);

}  // namespace wellspring::processes
