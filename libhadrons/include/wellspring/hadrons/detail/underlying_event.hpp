#pragma once

#include <cstdint>
#include <memory>

#include "wellspring/hadrons/underlying_event_settings.hpp"
#include "wellspring/physics/event_stage.hpp"
#include "wellspring/shower/settings.hpp"

namespace wellspring::hadrons {

inline constexpr char const* underlying_event_name = "underlying_event";

/// The stage that completes a showered event with hadron beams: see docs/underlying_event.md.
///
/// It appends further scatters, each showered with `shower` and the built-in PDF set, and then the
/// beam remnants, whose only mother is their beam. The first two lines become the beams, and every
/// colour line ends among the outgoing partons. Throws InputError for a setting out of range, and
/// for a hadron beam other than protons and antiprotons.
std::shared_ptr<physics::EventStage> make_underlying_event_stage(
    Device const& device, UnderlyingEventSettings const& settings, shower::Settings const& shower,
    physics::Beams const& beams, std::uint64_t seed);

}  // namespace wellspring::hadrons
