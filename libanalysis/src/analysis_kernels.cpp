#include "wellspring/analysis/analysis.hpp"

#include <utility>

#include "plan.hpp"
#include "wellspring/analysis/event_histograms.hpp"
#include "wellspring/physics/detail/evaluator.hpp"

namespace wellspring::analysis {
namespace {

using physics::Vocabulary;

/// Runs a plan's program, and fills the histograms with its outputs.
template <Vocabulary vocabulary>
struct CardObservables {
  physics::ObjectDefinitions objects;
  Span<physics::Instruction const> program;
  std::size_t first_profile;

  WS_INLINE void operator()(ObservedEvent const& event) const {
    auto const fill = [&](std::size_t histogram, double value, double weight, double averaged) {
      bool const is_profile = histogram >= first_profile;
      if (!std::isfinite(weight)) return;
      if (is_profile && (std::isnan(value) || !std::isfinite(averaged))) return;
      // A profile's second histogram has the bins of the first, and the moments of the average.
      std::size_t const last = histogram + (is_profile ? 1 : 0);
      for (double moment = value; histogram <= last; ++histogram, moment = averaged) {
        event.fill_cell(event.histograms.locate(histogram, value), moment, weight);
      }
    };
    physics::evaluate<vocabulary>(program, {objects, event.entries, event.clusters}, fill);
  }
};

}  // namespace

struct Analysis::Resident {
  Resident(Device const& device, Plan given, std::vector<std::string> weight_names)
      : plan{std::move(given)},
        program{device, plan.program.instructions},
        histograms{device, plan.specs, std::move(weight_names)} {}

  template <Vocabulary vocabulary>
  void fill(physics::EventBatch const& events) {
    histograms.fill(events,
                    CardObservables<vocabulary>{plan.objects, program.span(), plan.first_profile},
                    plan.program.clusters_a_particle());
  }

  Plan plan;
  Buffer<physics::Instruction> program;
  EventHistograms histograms;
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
  if (resident_->plan.program.has_shapes) {
    resident_->fill<Vocabulary::all>(events);
  } else {
    resident_->fill<Vocabulary::jets>(events);
  }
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
