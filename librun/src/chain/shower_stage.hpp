#pragma once

#include <cstdint>
#include <memory>

#include "wellspring/physics/event_stage.hpp"
#include "wellspring/run/options.hpp"
#include "wellspring/shower/shower.hpp"

namespace wellspring::run {

/// `pdf` may be null unless the shower needs one.
std::shared_ptr<physics::EventStage> make_shower_stage(shower::Settings const& settings,
                                                       physics::Pdf const* pdf,
                                                       shower::Model const& model,
                                                       StageContext const& context,
                                                       std::uint64_t recorded_seed);

}  // namespace wellspring::run
