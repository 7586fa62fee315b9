#pragma once

#include <cstdint>
#include <vector>

#include "average.hpp"

namespace wellspring::bases::detail {

/// The options for the adaptation that comes before quasi-Monte Carlo, which needs far fewer calls
/// for a precision than the adaptation would expect.
Options adapting_for_quasi(Options options);

/// Decides the size of the scrambles, and their number. Nothing foretells how fast their error
/// falls, so pilot runs measure it, and are dropped.
class QuasiSchedule {
 public:
  static constexpr int scrambles_a_pilot = 8;
  /// With fewer, a scramble's error rests on whether a point meets the tail in an outermost bin.
  static constexpr int calls_a_bin = 32;

  /// `shares`: each component's part of the calls.
  QuasiSchedule(Options const& options, std::vector<double> shares, int bins);

  bool needs_pilot() const { return needs_pilot_; }
  void piloted(Average const& pilot);
  bool keeps_accumulating(Average const& average) const;

  /// For each component: a power of two.
  std::vector<std::uint64_t> pairs() const;
  int planned_iterations() const;

  void transfer(State& state) { state(shares_, calls_, needs_pilot_); }

 private:
  Options const* options_;
  std::vector<double> shares_;
  double calls_;
  bool needs_pilot_;
};

}  // namespace wellspring::bases::detail
