#pragma once

#include <span>
#include <vector>

#include "tile.hpp"
#include "wellspring/bases/detail/screen.hpp"

namespace wellspring::bases::detail {

/// Hands a point's features to the steps, a few to each. The last steps see the first again.
struct FeatureInputs {
  static constexpr int a_step = step_inputs - 1;

  int features;
  /// As Maxima::feature_scales.
  float const* scales;

  static int steps(int features) { return static_cast<int>(divide_up(features, a_step)) + 3; }

  WS_INLINE void set(Column inputs, int step, std::uint32_t component,
                     FeaturesView const& described, std::size_t slot) const {
    float const* const own = scales + 2 * std::size_t{component} * features;
    inputs[0] = 1;
    WS_UNROLL
    for (int i = 0; i < a_step; ++i) {
      int const feature = (step * a_step + i) % features;
      float const x = (described.feature(slot, feature) - own[2 * feature]) * own[2 * feature + 1];
      inputs[1 + i] = smaller(8.0F, larger(-8.0F, x));
    }
  }
};

/// A network that corrects the screen's linear guess at the logarithm of the integrand's size.
class Surrogate {
 public:
  /// See DeviceNetwork for `seed`.
  Surrogate(Device const& device, std::vector<Component> const& components, int features,
            Maxima const& maxima, std::uint64_t seed);

  /// One a slot. They hold until the next call.
  float const* corrections(std::span<Segment const> segments, FeaturesView const& described);

  DeviceNetwork& network() { return network_; }
  FeatureInputs inputs() const { return {features_, scales_.data()}; }

 private:
  int features_;
  DeviceNetwork network_;
  Buffer<float> scales_;
  Buffer<float> corrections_;
};

}  // namespace wellspring::bases::detail
