#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>

#include "chain.hpp"
#include "wellspring/analysis/analysis.hpp"
#include "wellspring/core/detail/text_output.hpp"
#include "wellspring/physics/event_writer.hpp"
#include "wellspring/run/summary.hpp"

namespace wellspring::run {

/// All that follows the hard events: the stages, the analysis and the files.
class EventSink {
 public:
  /// The root claims the files, so that a bad name is found before any work.
  EventSink(Outputs const& outputs, Options const& options, Summary& summary);

  /// Makes the chains and the analyses, so that their settings too are checked before any work.
  /// `hard` needs no cross section yet. Without stages, the hard events go straight to the outputs.
  void set_up(physics::SampleInfo const& hard, Card const& card, bool has_stages,
              std::optional<physics::Pdf> const& pdf);
  void begin(physics::SampleInfo const& hard, EventSource& source);
  /// How many events to give to `take` at a time.
  std::size_t batch_size() const { return batch_size_; }
  /// This rank's batch of a round, which may be empty. The root writes those of all ranks.
  void take(physics::EventBatch& hard, EventSource& source);
  /// `warnings` are those that the source has found during the run.
  void finish(physics::Overweights const& overweights, std::vector<std::string> const& warnings);

  /// The names of the stages, which a checkpoint and all ranks must share.
  std::string stage_names() const;
  /// False on all ranks if the unfinished event file cannot be restored.
  bool transfer_file(State& state);
  void visit_totals(TotalsVisitor const& visit);

 private:
  /// The run's own chain and histograms, or those of a scan point.
  struct Branch {
    std::string yoda_path;
    std::optional<TextOutput> yoda;
    Card card;
    std::optional<Chain> chain;
    std::optional<analysis::Analysis> analysis;
    physics::SampleInfo sample;
    /// Those that concern the histograms, and not the events.
    std::vector<std::string> histogram_warnings;
  };

  void add_analyses();
  std::size_t choose_batch_size() const;
  physics::EventBatch const& run_branch(Branch& branch, physics::EventBatch& hard,
                                        EventSource& source);
  void write(physics::EventBatch const& events);
  void summarise(Branch& branch, SampleSummary& totals);
  /// Returns the text of the branch's YODA file, if it has one.
  std::string report_histograms(Branch const& branch);

  Outputs const& outputs_;
  Options const& options_;
  Summary& summary_;
  std::optional<physics::BackgroundWriter> writer_;
  /// What the input has and the event file lacks.
  std::vector<std::string> omissions_;
  /// The run's own, and then the scan's.
  std::deque<Branch> branches_;
  ChainWorkspace workspace_;
  std::size_t batch_size_ = 0;
};

}  // namespace wellspring::run
