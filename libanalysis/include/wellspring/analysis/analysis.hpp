#pragma once

#include <memory>
#include <string>
#include <vector>

#include "wellspring/analysis/results.hpp"
#include "wellspring/core/totals.hpp"
#include "wellspring/physics/beams.hpp"
#include "wellspring/physics/event.hpp"

namespace wellspring::analysis {

class EventHistograms;

/// The built-in analysis for a pair of beams: /wellspring_pp/ for hadrons, else /wellspring_ee/.
/// For one of your own, see EventHistograms.
class Analysis {
 public:
  /// There is a name for each weight of the events, the nominal one first.
  Analysis(Device const& device, physics::Beams const& beams,
           std::vector<std::string> weight_names = {"NOMINAL"});
  Analysis(Analysis&&) noexcept;
  Analysis& operator=(Analysis&&) noexcept;
  ~Analysis();

  /// Failed events are counted, and add to the cross section, but not to the histograms.
  void fill(physics::EventBatch const& events);

  Results results() const;
  /// The nominal weight's histograms, as shares of its total.
  std::vector<Histogram> histograms() const { return results().weights.front().shares(); }
  void visit_totals(TotalsVisitor const& visit);

 private:
  physics::Beams beams_;
  std::unique_ptr<EventHistograms> histograms_;
};

}  // namespace wellspring::analysis
