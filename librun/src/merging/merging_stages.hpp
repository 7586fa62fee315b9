#pragma once

#include <memory>
#include <vector>

#include "wellspring/physics/pdf.hpp"
#include "wellspring/run/card.hpp"
#include "wellspring/run/options.hpp"

namespace wellspring::run {

/// What takes the shower's place in a merged run: the merging, the shower, and any cuts that must
/// follow it. `pdf` may be null unless the shower needs one.
std::vector<std::shared_ptr<physics::EventStage>> make_merging_stages(Card card,
                                                                      physics::Pdf const* pdf,
                                                                      StageContext const& context,
                                                                      Options const& options,
                                                                      std::uint64_t recorded_seed);

}  // namespace wellspring::run
