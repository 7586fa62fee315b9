#pragma once

#include <cstdint>
#include <vector>

#include "outcome.hpp"
#include "wellspring/bases/detail/hypercubes.hpp"

namespace wellspring::bases::detail {

/// Adaptive stratification (VEGAS+: G. P. Lepage, arXiv:2009.05112): shares a component's pairs
/// among its hypercubes, with more for those whose weights have varied most.
class Strata {
 public:
  struct Settings {
    /// Hypercubes are made as small as leaves each so many or more on average.
    std::uint64_t least_pairs;
    /// The largest part of the pairs that may follow the variances.
    double most_uneven;
  };

  Strata(Device const& device, std::vector<Component> components, Settings settings);

  /// Lays out an iteration with so many pairs for each component, and clears the spreads.
  void allocate(std::vector<std::uint64_t> const& pairs);
  /// Learns from the iteration. What was known before keeps the weight `memory`.
  void learn(Outcome const& outcome, double memory);

  /// What has been learnt.
  void transfer(State& state);
  /// The layout of the iteration, which another device might round otherwise.
  void transfer_layout(State& state) { state(first_pair_); }
  void visit_totals(TotalsVisitor const& visit) { wellspring::visit_totals(spreads_, visit); }

  Hypercubes const& cubes() const { return cubes_; }
  std::uint64_t const* first_pair() const { return first_pair_.data(); }
  std::uint64_t* spreads() { return spreads_.data(); }
  /// The unit of a component's spreads; 0 if there is none yet.
  double spread(std::size_t component) const { return spread_[component]; }

 private:
  void cut(std::vector<std::uint64_t> const& pairs);

  std::vector<Component> components_;
  Settings settings_;
  Hypercubes cubes_;
  std::vector<double> spread_;
  /// The part of a component's pairs that follows the variances; the rest is spread evenly.
  std::vector<double> uneven_;
  /// Of each hypercube, over the mean of its component.
  Buffer<float> variances_;
  Buffer<std::uint64_t> spreads_;
  Buffer<std::uint64_t> priorities_;
  Buffer<std::uint64_t> block_totals_;
  Buffer<std::uint64_t> first_pair_;
};

}  // namespace wellspring::bases::detail
