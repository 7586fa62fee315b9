#pragma once

#include "wellspring/physics/event_shapes.hpp"

namespace wellspring::analysis {

using physics::event_shapes;
using physics::EventShapes;
using physics::Hemisphere;

}  // namespace wellspring::analysis
