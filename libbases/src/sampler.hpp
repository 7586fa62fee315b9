#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "outcome.hpp"
#include "sobol.hpp"
#include "strata.hpp"
#include "value_sums.hpp"
#include "wellspring/bases/detail/device_map.hpp"
#include "wellspring/bases/detail/evaluator.hpp"
#include "wellspring/bases/detail/iteration_view.hpp"
#include "wellspring/bases/integrate.hpp"
#include "wellspring/core/histogram_set.hpp"

namespace wellspring::bases::detail {

class LearnedMap;

/// An iteration with more calls than this records only some of its pairs.
inline constexpr std::uint64_t max_recorded_calls = 1 << 24;

/// The records of the last iteration. They hold until the next one.
struct Recording {
  IterationView iteration;
  SobolView sobol;
  /// On the host; as in the view.
  std::span<Share const> shares;
  /// Each rank has the records of its own pairs.
  Team team;

  /// The records that may be of a component. Those at the ends may be of its neighbours.
  std::uint64_t begin(std::size_t component) const {
    return shares[component].first_pair >> iteration.thinning;
  }
  std::uint64_t end(std::size_t component) const {
    return ((shares[component + 1].first_pair - 1) >> iteration.thinning) + 1;
  }
};

/// Runs iterations, for either kind of integrand.
class Sampler {
 public:
  /// `learned` may be null. `iterations` have been run before, and their streams are left alone.
  Sampler(Evaluator& evaluator, DeviceMap const& map, LearnedMap* learned,
          std::vector<HistogramSpec> histograms, Options const& options, std::uint32_t iterations);

  /// From now on, each iteration is a new scramble of Sobol's points, without hypercubes.
  void use_quasi_points();
  /// One iteration, with so many pairs for each component; or the rest of the one that was
  /// restored. `between_batches` may call `transfer`.
  Outcome run(std::vector<std::uint64_t> const& pairs, Phase phase,
              std::function<void()> const& between_batches = {});
  Recording recording() const { return {view_, sobol_view_, shares_, options_->team}; }

  /// Within an iteration. The map must be restored first.
  void transfer(State& state);
  void visit_totals(TotalsVisitor const& visit);

 private:
  bool trains() const { return phase_ == Phase::adaptation && !sobol_; }
  bool fills() const { return phase_ == Phase::accumulation && observables_ > 0; }
  void begin_pass();
  void lay_out(bool records);
  void sample(std::function<void()> const& between_batches);
  void transfer_records(State& state);
  void sample_batch(std::uint64_t first_chunk, std::uint64_t chunks);
  /// Puts the points of some chunks in the evaluator's store, and returns the first one's pair.
  std::uint64_t draw_batch(std::uint64_t first_chunk, std::uint64_t chunks);
  std::vector<Tally> read_tallies() const;
  bool rescale(std::vector<Tally> const& tallies);
  Outcome read_outcome(std::vector<Tally> const& tallies) const;
  void refuse_non_finite(std::vector<Tally> const& tallies);

  Evaluator* evaluator_;
  DeviceMap const* map_;
  LearnedMap* learned_;
  Options const* options_;
  std::uint32_t number_;
  double unit_ = 1;
  /// Of the iteration that is under way.
  std::vector<std::uint64_t> component_pairs_;
  Phase phase_ = Phase::adaptation;
  int passes_ = 0;
  std::uint64_t next_chunk_ = 0;
  bool is_restored_ = false;
  Strata strata_;
  std::vector<Share> shares_;
  IterationView view_{};
  std::optional<Sobol> sobol_;
  SobolView sobol_view_;
  /// Only for several integrands.
  std::optional<ValueSums> value_sums_;

  Buffer<Share> shares_on_device_;
  std::uint32_t copies_;
  SumArray sums_;
  Buffer<Tally> tallies_;
  Buffer<Record> records_;
  HistogramSet histograms_;
  int observables_ = 0;
  /// Of the first histogram's factor; -1 if there are none.
  int factor_column_ = -1;
  /// Of the batch.
  std::vector<Segment> segments_;
  Buffer<Pair> pairs_;
  Buffer<Jacobian> jacobians_;
};

}  // namespace wellspring::bases::detail
