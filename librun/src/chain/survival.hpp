#pragma once

#include <cstdint>
#include <vector>

#include "wellspring/bases/result.hpp"
#include "wellspring/physics/event.hpp"
#include "wellspring/physics/sample_info.hpp"

namespace wellspring::run {

/// Measures what stages that veto or reweight do to a sample's cross section. Events are added one
/// by one and in order, so the result does not depend on the batches.
class Survival {
 public:
  explicit Survival(std::size_t processes) : processes_(processes) {}

  /// `survivors` are what the stages made of `candidates`.
  void add(physics::EventBatch const& candidates, physics::EventBatch const& survivors);

  std::uint64_t candidates() const { return all_.candidates; }
  std::uint64_t survivors() const { return all_.survivors; }
  /// The survivors' own trials, over those of all candidates.
  double share_of_trials() const;
  /// For each process line, the fraction of its candidates that survive.
  std::vector<double> rates() const;
  /// The cross section after the stages, over that before them.
  bases::Estimate ratio() const { return ratio_of(all_); }

  /// Sets the cross sections, their errors, the acceptance and the unit weight.
  void apply_to(physics::SampleInfo& sample) const;

 private:
  /// Of the survivors' nominal weights after the stages, w, and before them, v.
  struct Sums {
    double w = 0, ww = 0, wv = 0;
    std::uint64_t candidates = 0, survivors = 0;
  };

  bases::Estimate ratio_of(Sums const& sums) const;

  Sums all_;
  std::vector<Sums> processes_;
  /// Of the candidates' nominal weights.
  double sum_v_ = 0, sum_vv_ = 0;
  /// Of the survivors.
  double sum_abs_w_ = 0, sum_abs_v_ = 0;
  std::uint64_t unchanged_weights_ = 0, trials_ = 0, survivors_trials_ = 0;
};

}  // namespace wellspring::run
