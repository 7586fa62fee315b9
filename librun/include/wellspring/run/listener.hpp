#pragma once

#include <cstdint>
#include <string>

#include "wellspring/run/summary.hpp"

namespace wellspring::run {

/// Is told how a run goes, on the thread that called it. It may throw to stop the run.
class Listener {
 public:
  virtual ~Listener() = default;
  /// Before a card's process evaluates a batch: a chance to stop within a long iteration.
  virtual void on_points() {}
  virtual void on_iteration(bases::Iteration const& /*iteration*/) {}
  virtual void on_integrated(IntegrationSummary const& /*integration*/) {}
  /// First with 0 events done, and last with all.
  virtual void on_events(std::uint64_t /*done*/, std::uint64_t /*total*/) {}
  /// The run goes on from a checkpoint, with so many events done.
  virtual void on_resumed(std::uint64_t /*done*/) {}
  virtual void on_warning(std::string const& /*warning*/) {}
};

}  // namespace wellspring::run
