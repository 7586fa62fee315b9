#pragma once

#include "bindings.hpp"
#include "wellspring/physics/event_columns.hpp"

namespace wellspring::python {

/// Moves the columns to the host's memory, if they are on a GPU.
void move_to_host(physics::EventColumns& columns);

/// The fields of wellspring.Events, as flat DLPack producers; None for one that is empty.
nb::dict fields_of(physics::EventColumns columns);

}  // namespace wellspring::python
