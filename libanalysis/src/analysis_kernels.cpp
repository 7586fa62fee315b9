#include "wellspring/analysis/analysis.hpp"

#include <utility>

#include "ee_observables.hpp"
#include "pp_observables.hpp"
#include "wellspring/analysis/event_histograms.hpp"

namespace wellspring::analysis {

Analysis::Analysis(Device const& device, physics::Beams const& beams,
                   std::vector<std::string> weight_names)
    : beams_{beams},
      histograms_{std::make_unique<EventHistograms>(
          device, beams.are_hadrons() ? PpObservables::book() : EeObservables::book(),
          std::move(weight_names))} {
  if (!beams.are_hadrons() && !(beams.energy[0] > 0 && beams.energy[1] > 0)) {
    throw InputError("the beams have energies " + std::to_string(beams.energy[0]) + " and " +
                     std::to_string(beams.energy[1]) + "; jet rates need positive ones");
  }
}

Analysis::Analysis(Analysis&&) noexcept = default;
Analysis& Analysis::operator=(Analysis&&) noexcept = default;
Analysis::~Analysis() = default;

void Analysis::fill(physics::EventBatch const& events) {
  if (beams_.are_hadrons()) {
    histograms_->fill(events, PpObservables{});
  } else {
    histograms_->fill(events, EeObservables{beams_});
  }
}

Results Analysis::results() const { return histograms_->results(); }

void Analysis::visit_totals(TotalsVisitor const& visit) { histograms_->visit_totals(visit); }

}  // namespace wellspring::analysis
