#include "cross_sections.hpp"

#include <algorithm>
#include <cmath>

#include "wellspring/core/math.hpp"
#include "wellspring/core/state.hpp"
#include "wellspring/physics/detail/weights.hpp"

namespace wellspring::physics::hepmc {

RunningCrossSections::RunningCrossSections(SampleInfo const& sample)
    : total_{sample.cross_section, sample.error},
      is_foreign_{sample.foreign.has_value()},
      sums_(sample.weight_count()) {}

void RunningCrossSections::add(Span<double const> weights, double factor,
                               std::vector<Estimate>& estimates) {
  double const nominal = factor * weights[0];
  ++events_;
  magnitudes_ += std::abs(nominal);
  for (std::size_t i = 0; i < sums_.size(); ++i) {
    double const weight = factor * weights[i];
    sums_[i].plain += weight;
    sums_[i].squares += square(weight);
    sums_[i].products += weight * nominal;
  }
  // The integration's total is the more precise, but scaling a weighted sample to it would pass the
  // noise of a few large weights on to every bin. Another generator's total is its mean weight.
  Sums const& all = sums_.front();
  bool const takes_total = is_foreign_ || (have_one_size(events_, magnitudes_, all.squares) &&
                                           square(all.plain) >= 0.5 * events_ * all.squares);
  for (Sums const& sums : sums_) {
    estimates.push_back(takes_total ? scaled_to_total(sums) : mean_weight(sums));
  }
}

/// The error of a ratio of two sums is Cochran's, with the effective number of events.
RunningCrossSections::Estimate RunningCrossSections::scaled_to_total(Sums const& sums) const {
  Sums const& nominal = sums_.front();
  if (&sums == &nominal || nominal.plain == 0) return total_;
  double const ratio = sums.plain / nominal.plain;
  double const residuals =
      std::max(sums.squares - 2 * ratio * sums.products + square(ratio) * nominal.squares, 0.0);
  double const events = std::max(square(nominal.plain) / nominal.squares, 1.1);
  double const noise = std::sqrt(residuals * events / (events - 1)) / nominal.plain;
  return {ratio * total_.value, std::hypot(ratio * total_.error, noise * total_.value)};
}

RunningCrossSections::Estimate RunningCrossSections::mean_weight(Sums const& sums) const {
  auto const noise_of = [&](Sums const& some) {
    double const variance = std::max(some.squares / events_ - square(some.plain / events_), 0.0);
    return std::sqrt(variance / std::max(events_ - 1, 1.0));
  };
  double const mean = sums.plain / events_;
  double const of_integration = total_.value != 0 ? total_.error * mean / total_.value : 0;
  double error = std::hypot(noise_of(sums), of_integration);
  // The spread of the weights cannot show those that are too rare for the sample; the total does.
  double const missing = std::abs(total_.value - sums_.front().plain / events_);
  if (missing > 4 * std::hypot(noise_of(sums_.front()), total_.error)) {
    error = std::hypot(error, missing);
  }
  return {mean, error};
}

void RunningCrossSections::transfer(State& state) { state(sums_, events_, magnitudes_); }

}  // namespace wellspring::physics::hepmc
