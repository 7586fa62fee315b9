#pragma once

#include <optional>
#include <string>
#include <vector>

#include "checkpoint_file.hpp"
#include "wellspring/core/detail/stopwatch.hpp"
#include "wellspring/run/options.hpp"
#include "wellspring/run/summary.hpp"

namespace wellspring::run {

/// Decides between batches, for all ranks alike, whether a run saves its work, and whether it
/// stops.
class Supervisor {
 public:
  using Stage = Checkpoint::Stage;

  /// Refuses ranks, or a checkpoint, whose traits differ. `files` are those that the run writes,
  /// the event file first. What killed runs have left of them is removed.
  Supervisor(Options const& options, Summary& summary, std::vector<Trait> traits,
             std::vector<std::string> files);

  /// Whether the run may ever be saved or stopped.
  bool is_watching() const;
  /// The work to go on from, if the checkpoint is of that stage.
  State* saved(Stage stage);
  /// `progress` ends the message of a stop, such as "after 5 of 10 events".
  void between_batches(Stage stage, StateSaver const& save, std::string const& progress);
  /// Once the outputs are complete.
  void finish();

 private:
  void require_equal_ranks() const;
  void load();
  void clear_up() const;
  void write(Stage stage, StateSaver const& save);

  Options const& options_;
  Checkpointing const& settings_;
  Summary& summary_;
  std::vector<Trait> traits_;
  std::vector<std::string> files_;
  bool has_saved_events_ = false;
  Stage saved_stage_ = Stage::integration;
  std::optional<State> saved_;
  Stopwatch since_save_, since_batch_;
  double seconds_to_save_ = 0;
};

}  // namespace wellspring::run
