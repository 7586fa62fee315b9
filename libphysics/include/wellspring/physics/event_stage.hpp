#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "wellspring/core/totals.hpp"
#include "wellspring/physics/event.hpp"
#include "wellspring/physics/sample_info.hpp"

namespace wellspring::physics {

/// What a stage has done to all events so far.
struct StageReport {
  /// The events that this stage marked as failed.
  std::uint64_t failed_events = 0;
  /// For the run's summary, such as "emissions".
  std::map<std::string, std::uint64_t> counts = {};
  /// One sentence each. The outputs keep them.
  std::vector<std::string> warnings = {};
  /// For a stage that unweights: the survivors above its maximum, and the sum of their excess in
  /// units of that maximum.
  std::uint64_t overweight_events = 0;
  double excess_weight = 0;
};

/// One step after the hard process, such as the shower, on a device.
///
/// What becomes of an event may depend only on the event, the settings and the random streams of
/// its `random_key()`. Results then do not depend on batches, ranks, shards or checkpoints.
class EventStage {
 public:
  enum class Effect {
    /// It only reads events, as an analysis does.
    observes,
    /// It changes events or adds weights, and keeps the nominal weight.
    transforms,
    /// It may also change the nominal weight, or set `vetoed`.
    changes_rate,
  };

  virtual ~EventStage() = default;

  /// Names its timer and its counts, and is recorded in the outputs.
  virtual std::string name() const = 0;
  virtual Effect effect() const = 0;
  /// Adds the names of the weights that it appends, and anything else that the outputs must record.
  virtual void describe(SampleInfo& /*sample*/) const {}
  /// Fills `out` with one event for each of `in`, in that order. A stage that observes ignores it.
  virtual void run(EventBatch const& in, EventBatch& out) = 0;

  /// The device memory that it needs for each event of a batch, which limits the batch's size.
  virtual std::size_t bytes_per_event() const { return 0; }
  /// Offers all its counters and sums to MPI reduction and to checkpoints.
  virtual void visit_totals(TotalsVisitor const& /*visit*/) {}
  virtual StageReport report() const { return {}; }
  /// Called once the events that measure the rate have passed, which for a file are all of them,
  /// and before any output. It may refuse the sample by throwing InputError.
  virtual void check_survey() const {}
};

/// The first step of a stage that changes events where they lie.
inline void copy_events(EventBatch const& from, EventBatch& to) {
  to.resize(from.size(), from.pool.size(), from.weight_count);
  auto const copy = []<class T>(Buffer<T> const& source, Buffer<T>& target) {
    target.device().copy_on_device(target.data(), source.data(), target.size() * sizeof(T));
  };
  copy(from.headers, to.headers);
  copy(from.pool, to.pool);
  copy(from.weights, to.weights);
}

}  // namespace wellspring::physics
