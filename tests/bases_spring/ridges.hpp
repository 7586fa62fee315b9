#pragma once

#include <cstdint>
#include <vector>

#include "wellspring/bases/integrand.hpp"

namespace wellspring::test {

/// Two components, 1 and -1/2 times 1 / (width^2 + (x0 - x1)^2) where x2 < 0.8. No map can follow
/// such a ridge.
class Ridges final : public bases::Integrand {
 public:
  static constexpr double width = 2e-3;

  enum class Features {
    none,
    exact,
    /// Up to a hundred times too small where x0 + x1 > 1.98, a corner that a fit hardly sees.
    misleading,
    not_finite,
  };

  explicit Ridges(Features features) : features_{features} {}

  /// Of the first component, where x0 and x1 are both above 1 - side.
  static double corner_integral(double side);

  std::vector<bases::Component> components() const override { return {{"up", 3}, {"down", 3}}; }
  void prepare(Device const& device, std::size_t /*capacity*/) override { device_ = device; }
  void evaluate(bases::Batch const& batch, bases::ResultsView const& results) override;
  int feature_count() const override { return features_ == Features::none ? 0 : 3; }
  void describe(bases::Batch const& batch, bases::FeaturesView const& features) override;

  std::uint64_t evaluations = 0;

 private:
  Features features_;
  Device device_ = Device::cpu(1);
};

}  // namespace wellspring::test
