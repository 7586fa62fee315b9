#pragma once

#include "wellspring/core/device.hpp"
#include "wellspring/physics/beams.hpp"
#include "wellspring/shower/detail/inspection.hpp"
#include "wellspring/shower/detail/record.hpp"

namespace wellspring::shower {

/// Writes one inspection an event.
void inspect_events(Device const& device, physics::ConstEventsView const& events,
                    physics::Beams const& beams, QuarkMasses masses, std::size_t max_particles,
                    Inspection* inspections);

}  // namespace wellspring::shower
