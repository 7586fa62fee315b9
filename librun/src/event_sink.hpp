#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>

#include "wellspring/analysis/analysis.hpp"
#include "wellspring/core/text_output.hpp"
#include "wellspring/physics/event_writer.hpp"
#include "wellspring/physics/pdf.hpp"
#include "wellspring/run/card.hpp"
#include "wellspring/run/options.hpp"
#include "wellspring/run/summary.hpp"
#include "wellspring/shower/shower.hpp"

namespace wellspring::run {

/// All that follows the hard events: the shower, the analysis and the files.
class EventSink {
 public:
  /// The root claims the files, so that a bad name is found before any work.
  EventSink(Outputs const& outputs, Options const& options, Summary& summary);

  /// Events are showered only if this is called.
  void add_shower(Card const& card, physics::Beams const& beams,
                  std::optional<physics::Pdf> const& pdf, std::uint64_t generation_seed);
  void begin(physics::SampleInfo sample);
  /// How many events to give to `take` at a time.
  std::size_t batch_size() const;
  /// This rank's batch of a round, which may be empty. The root writes those of all ranks.
  void take(physics::EventBatch const& hard);
  void finish(physics::Overweights const& overweights);

  /// False on all ranks if the unfinished event file cannot be restored.
  bool transfer_file(State& state);
  void visit_totals(TotalsVisitor const& visit);

 private:
  /// The run's own shower and histograms, or those of a scan point.
  struct Branch {
    Card card;
    std::optional<shower::Shower> shower;
    std::string yoda_path;
    std::optional<TextOutput> yoda;
    std::optional<analysis::Analysis> analysis;
  };

  physics::EventBatch const& shower_and_analyse(Branch& branch, physics::EventBatch const& hard);
  void write(physics::EventBatch const& events);
  void summarise_showers(SampleSummary& totals);
  std::string histograms_text(Branch const& branch, analysis::Results results) const;

  Outputs const& outputs_;
  Options const& options_;
  Summary& summary_;
  physics::SampleInfo sample_;
  std::optional<physics::BackgroundWriter> writer_;
  Branch main_;
  std::deque<Branch> scan_;
  physics::EventBatch showered_;
};

}  // namespace wellspring::run
