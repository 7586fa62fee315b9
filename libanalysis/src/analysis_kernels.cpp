#include "wellspring/analysis/analysis.hpp"

#include <utility>

#include "large_events.hpp"
#include "plan.hpp"
#include "wellspring/analysis/event_histograms.hpp"
#include "wellspring/physics/detail/evaluator.hpp"

namespace wellspring::analysis {
namespace {

using physics::Vocabulary;

template <Vocabulary vocabulary>
struct ObserveByThread {
  CardObservables observables;
  FillListView list;

  WS_INLINE void operator()(ObservedEvent const& event) const {
    physics::evaluate<vocabulary>(observables.program,
                                  {observables.objects, event.entries, event.clusters},
                                  FillOutputs{event, observables.first_profile, list});
  }
};

}  // namespace

struct Analysis::Resident {
  Resident(Device const& device, Plan given, std::vector<std::string> weight_names)
      : plan{std::move(given)},
        program{device, plan.program.instructions},
        histograms{device, plan.specs, std::move(weight_names)},
        large_events{device},
        fills{device} {}

  Plan plan;
  Buffer<physics::Instruction> program;
  EventHistograms histograms;
  LargeEvents large_events;
  FillList fills;
};

Analysis::Analysis(Device const& device, physics::Beams const& beams,
                   std::vector<std::string> weight_names, Settings const& settings) {
  Plan plan{settings, beams.has_hadron()};
  plan.objects.beams = beams;
  if (plan.program.needs_beams() && !(beams.energy[0] > 0 && beams.energy[1] > 0)) {
    throw InputError("the beams have energies " + std::to_string(beams.energy[0]) + " and " +
                     std::to_string(beams.energy[1]) + "; the analysis needs positive ones");
  }
  resident_ = std::make_unique<Resident>(device, std::move(plan), std::move(weight_names));
}

Analysis::Analysis(Analysis&&) noexcept = default;
Analysis& Analysis::operator=(Analysis&&) noexcept = default;
Analysis::~Analysis() = default;

void Analysis::fill(physics::EventBatch const& events) {
  auto& [plan, program, histograms, large_events, fills] = *resident_;
  CardObservables const observables{plan.objects, program.span(), plan.first_profile};
  auto const batch = histograms.prepare(events, plan.program.clusters_a_particle(), true);
  large_events.fill(batch, observables);
  if (batch.order.empty()) return;
  FillListView const list = fills.begin(events, batch.histograms);
  if (plan.program.has_shapes) {
    histograms.fill(batch, ObserveByThread<Vocabulary::all>{observables, list});
  } else {
    histograms.fill(batch, ObserveByThread<Vocabulary::jets>{observables, list});
  }
  fills.add_up(events, batch.histograms);
}

Results Analysis::results() const {
  Results results = resident_->histograms.results();
  results.labels = resident_->plan.labels;
  std::size_t const first = resident_->plan.first_profile;
  for (WeightResults& weight : results.weights) {
    auto& histograms = weight.histograms;
    for (std::size_t i = first; i < histograms.size(); i += 2) {
      weight.profiles.push_back({std::move(histograms[i]), std::move(histograms[i + 1])});
    }
    histograms.resize(first);
  }
  return results;
}

void Analysis::visit_totals(TotalsVisitor const& visit) {
  resident_->histograms.visit_totals(visit);
}

}  // namespace wellspring::analysis
