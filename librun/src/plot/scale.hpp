#pragma once

#include <string>
#include <vector>

namespace wellspring::run {

/// Takes values to pixels along one axis.
class Scale {
 public:
  struct Tick {
    double pixel;
    /// SVG text.
    std::string label;
  };

  /// `low` goes to pixel `start`, and `high` to `end`. An empty range is widened.
  Scale(double low, double high, bool is_logarithmic, double start, double end);

  /// What lies outside, or has no logarithm, goes a little beyond the ends.
  double operator()(double value) const;
  /// At round values, about `count` of them, and no closer than `least_step`.
  std::vector<Tick> ticks(int count, double least_step = 0) const;

 private:
  std::vector<Tick> even_ticks(int count, double least_step) const;

  bool is_logarithmic_;
  double low_, high_, start_, end_;
};

}  // namespace wellspring::run
