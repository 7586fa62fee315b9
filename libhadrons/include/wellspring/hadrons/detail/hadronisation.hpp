#pragma once

#include <cstdint>
#include <memory>

#include "wellspring/hadrons/cluster_settings.hpp"
#include "wellspring/hadrons/detail/species_table.hpp"
#include "wellspring/physics/event_stage.hpp"

namespace wellspring::hadrons {

inline constexpr char const* hadronisation_name = "hadronisation";

/// The stage that turns outgoing partons into hadrons, by the cluster model of docs/hadrons.md.
///
/// It moves those partons to the end of the record, marks them as decayed, and appends the hadrons,
/// whose mothers are the first and the last of them. Colours are reconnected only with a hadron
/// beam. Throws InputError for a setting out of range; `run` does for a coloured particle that no
/// hadron holds, such as a top quark.
std::shared_ptr<physics::EventStage> make_hadronisation_stage(Device const& device,
                                                              ClusterSettings const& settings,
                                                              SpeciesTable const& table,
                                                              physics::Beams const& beams,
                                                              std::uint64_t seed);

}  // namespace wellspring::hadrons
