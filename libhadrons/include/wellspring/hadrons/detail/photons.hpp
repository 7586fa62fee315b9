#pragma once

#include <cstdint>
#include <memory>

#include "wellspring/hadrons/detail/species_table.hpp"
#include "wellspring/physics/event_stage.hpp"

namespace wellspring::hadrons {

inline constexpr char const* photons_name = "photons";

/// The stage that gives outgoing charged leptons the table's masses and, if `radiates`, lets them
/// radiate photons: see docs/decays.md. Leptons keep their places, and the photons are appended
/// with the same mothers. Throws InputError if the table lacks a charged lepton.
std::shared_ptr<physics::EventStage> make_photon_stage(Device const& device,
                                                       SpeciesTable const& table, bool radiates,
                                                       std::uint64_t seed);

}  // namespace wellspring::hadrons
