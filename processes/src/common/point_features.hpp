#pragma once

#include <vector>

#include "process_view.hpp"

// What the unweighting's screen is told of a point: the logarithms of its invariants and momentum
// fractions. Its weight is roughly a product of their powers.
namespace wellspring::processes {

/// Writes a live slot's features, one after another.
class FeatureWriter {
 public:
  WS_INLINE FeatureWriter(bases::FeaturesView const& features, std::size_t slot)
      : features_{features}, slot_{slot} {
    features.is_live[slot] = 1;
  }

  WS_INLINE void operator()(double value) {
    features_.feature(slot_, count_++) =
        std::log(larger(static_cast<float>(std::abs(value)), 1e-30F));
  }
  WS_INLINE void finish(int feature_count) {
    while (count_ < feature_count) features_.feature(slot_, count_++) = 0;
  }

 private:
  bases::FeaturesView const& features_;
  std::size_t slot_;
  int count_ = 0;
};

/// 0 where the amplitudes cost little more than the features would.
int feature_count_for(ProcessView const& process, std::vector<GroupView> const& groups);

void describe_points(Device const& device, ProcessView const& process, BatchView const& batch,
                     int feature_count, bases::FeaturesView const& features);

}  // namespace wellspring::processes
