#pragma once

#include <memory>

#include "wellspring/physics/event_reader.hpp"
#include "wellspring/physics/event_writer.hpp"
#include "wellspring/run/file_tools.hpp"

namespace wellspring::run {

/// Throws InputError for a target that cannot be written, or may not be replaced.
std::unique_ptr<physics::EventWriter> open_target(Target const& target, Options const& options);

/// The output keeps the input's warnings, and one for each thing that it has no place for.
Summary copy_events(physics::EventReader& reader, physics::BackgroundWriter& writer,
                    Options const& options);

}  // namespace wellspring::run
