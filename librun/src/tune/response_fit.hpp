#pragma once

#include <cstddef>
#include <vector>

// A fit of parameters to data, for predictions that are noisy and have no derivatives.
namespace wellspring::run {

/// Values and errors, one for each bin of the data.
struct Bins {
  std::vector<double> values, errors;
};

struct FitParameter {
  double value, low, high;
  /// How far the runs of a round move it, to either side.
  double step;
};

/// One run. Those with the same `sample` should have the same random numbers.
struct DesignPoint {
  std::vector<double> values;
  std::size_t sample;
};

struct FitStep {
  /// The prediction at the round's start.
  Bins centre;
  /// Its chi2, less what the prediction's own noise adds, and what the slopes expect at `values`.
  double chi2 = 0, expected_chi2 = 0;
  /// The errors are for a rise of 1 in chi2, and are at most about a parameter's range.
  std::vector<double> values, errors;
};

/// One step of Gauss and Newton, with slopes from a fold-over Hadamard design (Box and Wilson,
/// J. R. Stat. Soc. B 13 (1951) 1). Every run moves every parameter, so that each slope has the
/// precision of all runs together. Each run has a mirror image, so that curvature cancels.
class FitRound {
 public:
  /// A value that is within a step of its limit starts a step away from it.
  explicit FitRound(std::vector<FitParameter> parameters);

  std::vector<DesignPoint> const& points() const { return points_; }
  /// There is a prediction for each point. A parameter moves by at most two steps.
  FitStep finish(Bins const& data, std::vector<Bins> const& predictions) const;

 private:
  Bins centre_of(Bins const& data, std::vector<Bins> const& predictions) const;
  std::vector<double> slopes_of(std::size_t bin, std::vector<Bins> const& predictions) const;

  std::vector<FitParameter> parameters_;
  /// The points are so many pairs, and then half as many runs at the centre.
  std::size_t pairs_;
  std::vector<DesignPoint> points_;
};

}  // namespace wellspring::run
