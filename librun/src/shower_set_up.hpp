#pragma once

#include <cstdint>
#include <optional>

#include "wellspring/physics/pdf.hpp"
#include "wellspring/physics/sample_info.hpp"
#include "wellspring/run/card.hpp"
#include "wellspring/run/options.hpp"
#include "wellspring/shower/shower.hpp"

namespace wellspring::run {

struct ShowerSeeds {
  std::uint64_t own, of_hard_events;
};

shower::Shower make_shower(Card const& card, physics::Beams const& beams,
                           std::optional<physics::Pdf> const& pdf, ShowerSeeds seeds,
                           Options const& options);

/// Turns the description of hard events into that of showered ones.
void describe_shower(shower::Shower const& shower, std::uint64_t seed, physics::SampleInfo& sample);

}  // namespace wellspring::run
