#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <span>
#include <vector>

#include "wellspring/bases/detail/trials.hpp"
#include "wellspring/bases/integrate.hpp"

namespace wellspring::bases::detail {

/// The live trials of one component, in the order of their numbers.
struct Lesson {
  std::vector<float> features;
  std::vector<double> log_sizes;
  /// Each one's absolute weight over its maximum.
  std::vector<double> ratios;

  std::size_t size() const { return ratios.size(); }
  std::size_t feature_count() const { return features.size() / size(); }
  std::span<float const> features_of(std::size_t i) const {
    return std::span{features}.subspan(i * feature_count(), feature_count());
  }
  /// The logarithm of a trial's size over its guess.
  double miss(std::vector<double> const& coefficients, std::size_t i) const {
    auto const x = features_of(i);
    return log_sizes[i] -
           std::inner_product(x.begin(), x.end(), coefficients.begin() + 1, coefficients[0]);
  }

  void transfer(State& state) { state(features, log_sizes, ratios); }
};

/// Adds the live trials to their components' lessons.
void take_down(Evaluator const& evaluator, DescribedTrials const& described, std::size_t size,
               std::vector<Lesson>& lessons);

/// A constant with which every guess is infinite.
inline constexpr double unscreened = 1e6;

struct LinearFit {
  /// As in Maxima::screen_coefficients. The constant is `unscreened` if the trials are too few.
  std::vector<double> coefficients;
  /// The standard deviation by which it misses the logarithm of a fresh trial's size.
  double error = 0;
};

LinearFit fit_linear(Lesson const& lesson, int features);

/// Gives a grid with maxima its screen, from fresh trials, unless that would let most of them pass.
/// They are few, so every rank makes them all.
class ScreenFit {
 public:
  /// Returns the share of the live trials that pass. `between_batches` may call `transfer`.
  double run(Evaluator& evaluator, Grid& grid, Options const& options,
             std::function<void()> const& between_batches);
  void transfer(State& state) { state(calls_, lessons_); }

 private:
  void draw_lessons(Evaluator& evaluator, Grid const& grid, Options const& options,
                    std::function<void()> const& between_batches);

  std::uint64_t calls_ = 0;
  std::vector<Lesson> lessons_;
};

/// Multiplies every guess of a screen, if there is one.
void scale_guesses(std::vector<double>& coefficients, std::size_t components, double factor);

}  // namespace wellspring::bases::detail
