#pragma once

#include <cstddef>
#include <set>

#include "wellspring/physics/event_reader.hpp"

// Another generator's file does not say which process it holds. So the outputs record the final
// states of its first hard events, by which a later merge can tell what would be counted twice.
namespace wellspring::run {

inline constexpr std::size_t final_state_witnesses = 200;

std::set<physics::FinalState> recorded_final_states(physics::SampleInfo const& sample);
/// Adds to those that the sample has, up to a limit. It must have a provenance.
void record_final_states(std::set<physics::FinalState> const& states, physics::SampleInfo& sample);

}  // namespace wellspring::run
