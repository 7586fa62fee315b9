#pragma once

#include <cstddef>
#include <vector>

#include "wellspring/core/span.hpp"
#include "wellspring/physics/sample_info.hpp"

namespace wellspring {
class State;
}

namespace wellspring::physics::hepmc {

/// Each weight's cross section as far as the events so far tell it, which is what a HepMC event
/// carries. Rivet scales its histograms by the last event's over the sum of that weight.
class RunningCrossSections {
 public:
  struct Estimate {
    double value, error;
  };

  explicit RunningCrossSections(SampleInfo const& sample);

  /// Takes the next event's weights, whose mean is in pb, and appends an estimate for each.
  void add(Span<double const> weights, double factor, std::vector<Estimate>& estimates);
  void transfer(State& state);

 private:
  /// Of a weight, of its square, and of its product with the nominal one.
  struct Sums {
    double plain = 0, squares = 0, products = 0;
  };

  Estimate scaled_to_total(Sums const& sums) const;
  Estimate mean_weight(Sums const& sums) const;

  Estimate total_;
  bool is_foreign_;
  std::vector<Sums> sums_;
  double events_ = 0, magnitudes_ = 0;
};

}  // namespace wellspring::physics::hepmc
