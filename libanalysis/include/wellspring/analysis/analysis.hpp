#pragma once

#include <memory>
#include <string>
#include <vector>

#include "wellspring/analysis/results.hpp"
#include "wellspring/analysis/settings.hpp"
#include "wellspring/core/totals.hpp"
#include "wellspring/physics/beams.hpp"
#include "wellspring/physics/event.hpp"

namespace wellspring::analysis {

/// The histograms of a card's [analysis]. With no settings they are the built-in ones for the
/// beams: /wellspring_pp/ for hadrons, else /wellspring_ee/. For C++ of your own, see
/// EventHistograms.
class Analysis {
 public:
  /// There is a name for each weight of the events, the nominal one first. Throws InputError for a
  /// mistake in the settings.
  Analysis(Device const& device, physics::Beams const& beams,
           std::vector<std::string> weight_names = {"NOMINAL"}, Settings const& settings = {});
  Analysis(Analysis&&) noexcept;
  Analysis& operator=(Analysis&&) noexcept;
  ~Analysis();

  /// Failed events are counted, and add to the cross section, but not to the histograms.
  void fill(physics::EventBatch const& events);

  Results results() const;
  /// The nominal weight's histograms, as fractions of its total.
  std::vector<Histogram> histograms() const { return results().weights.front().shares(); }
  void visit_totals(TotalsVisitor const& visit);

 private:
  struct Resident;
  std::unique_ptr<Resident> resident_;
};

}  // namespace wellspring::analysis
