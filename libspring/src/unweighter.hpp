#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "wellspring/bases/detail/trials.hpp"
#include "wellspring/core/detail/sum_array.hpp"
#include "wellspring/spring/generator.hpp"

namespace wellspring::spring {

/// Sums over the events made so far, with weights in units of the usual one.
struct EventSums {
  std::uint64_t events = 0;
  std::uint64_t calls = 0;
  std::uint64_t trials = 0;
  std::uint64_t overweight = 0;
  std::uint64_t negative = 0;
  std::uint64_t failures = 0;
  /// Only with CellChoice::integral.
  double squared_trials = 0;
  /// Of the absolute weights less 1.
  double excess = 0;
  double squared_excess = 0;
  double signed_excess = 0;
  double largest_excess = 0;
};

/// Hit-or-miss with refilling (J. Kanzaki, arXiv:1010.2107). In each round, every event that is
/// still open makes its next trials, as many as keep the device busy. Its lowest accepted trial
/// wins, so the result does not depend on how the trials were grouped.
class Unweighter {
 public:
  Unweighter(bases::detail::Evaluator& evaluator, bases::Grid const& grid, Options const& options);

  double unit_weight() const { return trials_.total_mass(); }
  /// The events `first` + `offsets[i]`; without offsets, consecutive ones.
  EventsView generate(std::uint64_t first, std::uint32_t count,
                      std::uint32_t const* offsets = nullptr);
  EventSums sums() const;
  void visit_totals(TotalsVisitor const& visit);

 private:
  std::uint32_t copies_for(std::uint32_t open) const;
  /// Returns how many events are still open.
  std::uint32_t run_round(bases::detail::TrialRange range, std::uint32_t open);
  EventsView build_events(bases::detail::TrialRange const& range, std::uint32_t count);

  bases::detail::Evaluator* evaluator_;
  double efficiency_;
  bool skip_non_finite_;
  std::function<void(std::uint64_t)> progress_;
  bases::detail::Trials trials_;

  /// Of each event: its lowest accepted trial, and that trial's weight over its maximum.
  Buffer<std::uint32_t> winners_;
  Buffer<double> ratios_;
  Buffer<std::uint32_t> open_;
  Buffer<std::uint32_t> still_open_;
  Buffer<std::uint32_t> open_count_;
  bases::detail::PointStore points_;
  Buffer<double> weights_;

  std::uint64_t events_ = 0;
  std::uint64_t calls_ = 0;
  Buffer<std::uint64_t> counts_;
  SumArray sums_;
};

}  // namespace wellspring::spring
