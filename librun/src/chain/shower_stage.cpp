#include "shower_stage.hpp"

#include <algorithm>
#include <iterator>

#include "hard_process.hpp"

namespace wellspring::run {

void ShowerStage::describe(physics::SampleInfo& sample) const {
  sample.provenance->shower_seed = seed_;
  std::erase(sample.warnings, unshowered_nlo_warning);
  std::ranges::copy(added_weights(), std::back_inserter(sample.variation_names));
}

physics::StageReport ShowerStage::report() const {
  auto const& statistics = shower_->statistics();
  return {statistics.failed_events() - statistics.failed(shower::Failure::earlier_stage).events,
          {{"emissions", statistics.emissions()}},
          statistics.warnings()};
}

}  // namespace wellspring::run
