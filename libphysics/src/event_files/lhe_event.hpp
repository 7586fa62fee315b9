#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lhe_blocks.hpp"
#include "wellspring/physics/event.hpp"

// The numbers in one <event> element.
namespace wellspring::physics {

/// An event's first line, its scales and its attributes, which both passes need.
struct EventStart {
  EventHeader header;
  double weight = 0;
  std::optional<std::uint64_t> number;
  bool states_trials = false;
  /// Whether MadGraph's npNLO marks it as an event of NLO merging.
  bool is_nlo = false;
  bool has_other_attributes = false;
  std::string fault;
};

EventStart start_of(LheBlock const& block, LheHeader const& file);

/// Those that an EventHeader does not hold, as in HostEvents::tags.
std::string other_attributes(LheBlock const& block);

/// Appends the particles, unless there is a fault already.
void read_particles(LheBlock const& block, std::size_t count, std::vector<Particle>& particles,
                    std::string& fault);

/// Gives only their ids, statuses and first mothers; none if those are damaged.
void skim_particles(LheBlock const& block, std::size_t count, std::vector<Particle>& particles);

}  // namespace wellspring::physics
