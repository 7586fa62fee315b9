#include "survival.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "wellspring/core/math.hpp"

namespace wellspring::run {

void Survival::add(physics::EventBatch const& candidates, physics::EventBatch const& survivors) {
  auto const before = candidates.headers.to_host(), after = survivors.headers.to_host();
  auto const weights_before = candidates.weights.to_host();
  auto const weights_after = survivors.weights.to_host();
  std::size_t next = 0;
  for (std::size_t i = 0; i < before.size(); ++i) {
    double const v = weights_before[i * candidates.weight_count];
    sum_v_ += v;
    sum_vv_ += v * v;
    trials_ += before[i].trials;
    std::array const own{&all_, &processes_.at(before[i].process - 1)};
    for (Sums* const sums : own) ++sums->candidates;
    if (next == after.size() || after[next].number != before[i].number) continue;
    double const w = weights_after[next++ * survivors.weight_count];
    for (Sums* const sums : own) {
      *sums = {sums->w + w, sums->ww + w * w, sums->wv + w * v, sums->candidates,
               sums->survivors + 1};
    }
    unchanged_weights_ += w == v ? 1 : 0;
    sum_abs_w_ += std::abs(w);
    sum_abs_v_ += std::abs(v);
    survivors_trials_ += before[i].trials;
  }
  if (next < after.size()) throw Error("a stage has changed the numbers or the order of events");
  if (!std::isfinite(all_.ww))
    throw Error("a stage has given an event a weight that is not finite");
}

std::vector<double> Survival::rates() const {
  std::vector<double> found(processes_.size());
  std::ranges::transform(processes_, found.begin(), [](Sums const& sums) {
    return static_cast<double>(sums.survivors) /
           std::max(static_cast<double>(sums.candidates), 1.0);
  });
  return found;
}

double Survival::share_of_trials() const {
  return static_cast<double>(survivors_trials_) / static_cast<double>(trials_);
}

/// The error of a ratio of two sums over the same events. One more event's worth of variance keeps
/// it from being 0 where no veto has been seen yet.
bases::Estimate Survival::ratio_of(Sums const& sums) const {
  if (sum_v_ == 0) throw InputError("the weights of the events add up to 0");
  double const ratio = sums.w / sum_v_;
  double const residuals = std::max(0.0, sums.ww - 2 * ratio * sums.wv + square(ratio) * sum_vv_);
  return {ratio,
          std::sqrt(residuals + all_.ww / static_cast<double>(survivors())) / std::abs(sum_v_)};
}

void Survival::apply_to(physics::SampleInfo& sample) const {
  auto const after = [&, before = sample.cross_section, error = sample.error](Sums const& sums) {
    bases::Estimate const ratio = ratio_of(sums);
    return std::pair{ratio.value * before, std::hypot(ratio.value * error, ratio.error * before)};
  };
  for (std::size_t i = 0; i < processes_.size(); ++i) {
    std::tie(sample.processes[i].cross_section, sample.processes[i].error) = after(processes_[i]);
  }
  std::tie(sample.cross_section, sample.error) = after(all_);
  sample.acceptance *= static_cast<double>(survivors()) / static_cast<double>(candidates());
  // Where most weights stay as they were, the others are overweights.
  if (sum_abs_v_ > 0 && 2 * unchanged_weights_ < survivors())
    sample.unit_weight *= sum_abs_w_ / sum_abs_v_;
}

}  // namespace wellspring::run
