#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "wellspring/core/team.hpp"
#include "wellspring/physics/event.hpp"
#include "wellspring/physics/sample_info.hpp"

namespace wellspring::run {

/// Where a run's hard events come from: a grid, or a file.
class EventSource {
 public:
  /// Gives the next `count` events.
  using Survey = std::function<void(std::size_t count, physics::EventBatch& events)>;

  virtual ~EventSource() = default;

  virtual physics::SampleInfo const& sample() const = 0;
  /// This rank's events of a round, counted from the run's first. Rounds only go forward.
  virtual void make(Team::Round const& round, physics::EventBatch& events) = 0;
  virtual void visit_totals(TotalsVisitor const& /*visit*/) {}
  /// What its file has that its events lack, a sentence each.
  virtual std::vector<std::string> omissions() const { return {}; }

  /// Events on which to measure what the stages veto: the whole of a file, or events of a grid that
  /// are in no sample. They do not count as a round.
  virtual Survey survey() = 0;
  /// The relative error to which that is measured. Nothing for a file, which cannot `redraw`.
  virtual std::optional<double> precision() const { return std::nullopt; }
  /// The events with the numbers `first` + `offsets[i]`, in place of vetoed ones.
  virtual void redraw(std::uint64_t /*first*/, Span<std::uint32_t const> /*offsets*/,
                      physics::EventBatch& /*events*/) {
    throw Error("events cannot be drawn again from a file");
  }
};

}  // namespace wellspring::run
