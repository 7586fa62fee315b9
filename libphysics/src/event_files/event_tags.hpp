#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "wellspring/physics/event.hpp"

namespace wellspring::physics {

/// The two parts of one of HostEvents::tags.
struct EventTags {
  /// Each has a space before it.
  std::string_view attributes;
  /// Whole lines.
  std::string_view elements;
};

EventTags tags_of(HostEvents const& events, std::size_t event);

/// Gives the last event its tags.
void set_last_tags(std::string tags, HostEvents& events);

/// Makes the scales of single particles, such as MadGraph's pt_clust_4, follow those to their new
/// places, which count from 1. The scale of one whose place is 0 goes.
void renumber_particles_in(std::string& tags, std::vector<std::int16_t> const& new_places);

}  // namespace wellspring::physics
