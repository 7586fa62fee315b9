#pragma once

#include <cstdint>
#include <memory>

#include "wellspring/hadrons/detail/species_table.hpp"
#include "wellspring/physics/event_stage.hpp"

namespace wellspring::hadrons {

inline constexpr char const* decays_name = "hadron_decays";

/// The stage that decays outgoing hadrons and leptons whose c tau is at most `stable_ctau_mm`, and
/// then their products: see docs/decays.md.
///
/// It marks them as decayed, gives them their lifetimes, and appends the products.
std::shared_ptr<physics::EventStage> make_decay_stage(Device const& device,
                                                      SpeciesTable const& table,
                                                      double stable_ctau_mm,
                                                      physics::Beams const& beams,
                                                      std::uint64_t seed);

}  // namespace wellspring::hadrons
