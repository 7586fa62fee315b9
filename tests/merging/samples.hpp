#pragma once

#include <string>
#include <vector>

#include "wellspring/physics/event.hpp"
#include "wellspring/run/run.hpp"

namespace wellspring::test {

using Changes = std::vector<std::string>;

/// A process line on its default card with the library's default shower, integrated roughly.
run::Card quick_card(std::string const& line, Changes changes = {});

struct Sample {
  run::Summary summary;
  physics::HostEvents events;

  /// In pb, by the events' own weights and trials, of those for which `counts` is true.
  bases::Estimate cross_section(
      std::size_t weight = 0,
      std::function<bool(Span<physics::Particle const>)> const& counts = {}) const;
};

Sample generate(run::Card const& card, std::uint64_t count, std::uint64_t seed = 1);

/// Of the W or Z.
double boson_pt(Span<physics::Particle const> particles);

}  // namespace wellspring::test
