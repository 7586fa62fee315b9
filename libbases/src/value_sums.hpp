#pragma once

#include <cstdint>
#include <vector>

#include "outcome.hpp"
#include "tallies.hpp"
#include "wellspring/bases/detail/iteration_view.hpp"
#include "wellspring/bases/points.hpp"
#include "wellspring/core/detail/sum_array.hpp"

namespace wellspring::bases::detail {

/// The pairs of some chunks, with their values, on the device.
struct EvaluatedChunks {
  std::uint64_t first_chunk;
  std::uint64_t chunks;
  std::uint64_t first_pair;
  Span<Pair const> pairs;
  Jacobian const* jacobians;
  ResultsView results;
};

/// The integrals and the covariances of several integrands.
class ValueSums {
 public:
  ValueSums(Device const& device, int count);

  /// Begins an iteration.
  void reset();
  /// Adds up a batch, and returns one value a point for the sampler. It is the first integrand or,
  /// if it `blends`, the sum of all absolute values over their absolute integrals. It is not finite
  /// if any value is not, and that point counts for no integrand.
  double const* add(IterationView const& iteration, EvaluatedChunks const& batch, bool blends);
  /// Ends the iteration, and learns the integrands' sizes. Returns false if those that were used
  /// were so far off that the iteration must be made again.
  bool finish(bool blends);

  void transfer(State& state) { state(units_); }
  void visit_totals(TotalsVisitor const& visit) {
    sums_.visit_totals(visit);
    visit_tallies(tallies_, visit);
  }

  std::vector<Finding> const& findings() const { return findings_; }
  std::vector<double> const& correlations() const { return correlations_; }

  /// A place in the lower triangle of the covariance matrix.
  struct Entry {
    std::uint16_t row;
    std::uint16_t column;
  };

 private:
  void read();

  int count_;
  Buffer<Entry> entries_;
  std::size_t copies_;
  SumArray sums_;
  Buffer<Tally> tallies_;
  /// The last absolute integrals that were not 0, or else 0.
  std::vector<double> units_;
  Buffer<double> inverse_units_;
  Buffer<double> lead_;
  std::vector<Finding> findings_;
  std::vector<double> correlations_;
};

}  // namespace wellspring::bases::detail
