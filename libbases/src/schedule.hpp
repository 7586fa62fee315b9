#pragma once

#include <cstdint>
#include <vector>

#include "average.hpp"
#include "wellspring/bases/integrate.hpp"

namespace wellspring::bases::detail {

/// Decides the size of each iteration, the components' shares of it, and when each phase ends. It
/// looks at results alone, never at the device or the clock.
class Schedule {
 public:
  /// No iteration is smaller than `least_calls`, unless the options say so. 0 takes what a VEGAS
  /// map needs to learn from.
  Schedule(Options const& options, std::vector<Component> const& components,
           double least_calls = 0);

  bool keeps_adapting() const;
  void adapted(Outcome const& outcome);
  /// Whether the map has found the integrand, so that a learned one could take over.
  bool is_roughly_adapted() const;
  Outcome const& last() const { return last_; }
  /// What the accumulation would take if the map were frozen now.
  double planned_calls() const;

  /// Ends the adaptation.
  void freeze();
  bool keeps_accumulating(Average const& average) const;
  void accumulated(Outcome const& outcome, Average const& average);

  /// Each component's part of the calls.
  std::vector<double> shares(Phase phase) const;
  /// For each component, in the next iteration.
  std::vector<std::uint64_t> pairs() const { return pairs_of(calls_); }
  /// The same for an iteration of another size.
  std::vector<std::uint64_t> pairs_of(double calls) const;
  /// How many iterations the accumulation is planned to take.
  int planned_iterations() const { return planned_iterations_; }

  void transfer(State& state) {
    state(phase_, first_calls_, calls_, spent_, adaptations_, planned_iterations_, seen_nonzero_,
          last_, deviations_);
  }

 private:
  bool is_precise(Average const& average) const;
  /// The calls that reach the precision, likewise.
  double needed_calls() const;
  void learn_deviations(Outcome const& outcome, double memory);

  Options const* options_;
  Phase phase_ = Phase::adaptation;
  double first_calls_;
  double calls_;
  double spent_ = 0;
  int adaptations_ = 0;
  int planned_iterations_ = 0;
  bool seen_nonzero_ = false;
  Outcome last_;
  /// Each component's standard deviation of one call, smoothed over the iterations.
  std::vector<double> deviations_;
};

}  // namespace wellspring::bases::detail
