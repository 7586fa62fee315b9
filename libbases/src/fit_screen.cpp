#include "fit_screen.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "least_squares.hpp"

namespace wellspring::bases::detail {
namespace {

/// The trials to learn from are this part of the integration's calls, within these limits.
constexpr std::uint64_t part_of_calls = 64, least_trials = 1 << 13, most_trials = 1 << 19;
/// A component with fewer live trials for each coefficient is not screened.
constexpr std::size_t least_points_a_coefficient = 4;
/// The most trials of a component that enter its fit.
constexpr double points_a_fit = 3000;
/// Guesses are raised by this many standard deviations of their logarithm's error.
constexpr double safety = 3.5;

template <class T>
std::vector<T> fetch(Device const& device, T const* from, std::size_t count) {
  std::vector<T> values(count);
  device.copy_to_host(values.data(), from, count * sizeof(T));
  return values;
}

/// How much each trial counts: as its part of the integral does, short of letting a few decide.
/// Light ones are thinned out, and the rest make up for them.
std::vector<double> importance(std::vector<double> weights) {
  std::vector<double> sorted = weights;
  auto const high = sorted.begin() + static_cast<std::ptrdiff_t>(sorted.size() * 9 / 10);
  std::ranges::nth_element(sorted, high);
  for (double& weight : weights) weight = std::min(weight, *high);
  double const step = std::accumulate(weights.begin(), weights.end(), 0.0) / points_a_fit;
  double waiting = 0;
  for (double& weight : weights) {
    waiting += weight;
    weight = waiting >= step ? std::exchange(waiting, 0) : 0;
  }
  return weights;
}

/// How many of the trials would pass.
double passes(Lesson const& lesson, std::vector<double> const& coefficients) {
  double sum = 0;
  for (std::size_t i = 0; i < lesson.size(); ++i) {
    sum += ScreenView::chance_of(lesson.ratios[i] * std::exp(-lesson.miss(coefficients, i)));
  }
  return sum;
}

}  // namespace

void take_down(Evaluator const& evaluator, DescribedTrials const& described, std::size_t size,
               std::vector<Lesson>& lessons) {
  Device const& device = evaluator.device();
  std::size_t const count = evaluator.feature_count(), stride = described.features.stride;
  auto const ratios = fetch(device, described.ratios, size);
  auto const components = fetch(device, described.components, size);
  auto const values = fetch(device, described.values, size);
  auto const features = fetch<float>(device, described.features.features, count * stride);
  std::vector<std::uint32_t> slots(size);
  std::iota(slots.begin(), slots.end(), 0);
  if (described.trials != nullptr) {
    auto const trials = fetch(device, described.trials, size);
    for (std::uint32_t slot = 0; slot < size; ++slot) slots[trials[slot]] = slot;
  }
  std::vector<float> own(count);
  for (std::size_t trial = 0; trial < size; ++trial) {
    if (ratios[trial] == 0 || !is_finite(ratios[trial])) continue;
    std::size_t const slot = slots[trial];
    for (std::size_t i = 0; i < count; ++i) own[i] = features[i * stride + slot];
    if (!std::ranges::all_of(own, is_finite)) continue;
    Lesson& lesson = lessons[components[slot]];
    lesson.features.insert(lesson.features.end(), own.begin(), own.end());
    lesson.log_sizes.push_back(std::log(std::abs(values[slot])));
    lesson.ratios.push_back(std::abs(ratios[trial]));
  }
}

LinearFit fit_linear(Lesson const& lesson, int features) {
  LinearFit none{std::vector<double>(features + 1)};
  none.coefficients[0] = unscreened;
  if (lesson.size() < least_points_a_coefficient * none.coefficients.size()) return none;
  auto const weights = importance(lesson.ratios);
  LeastSquares fit{lesson.feature_count()};
  for (std::size_t i = 0; i < lesson.size(); ++i) {
    if (weights[i] > 0) fit.add(lesson.features_of(i), lesson.log_sizes[i], weights[i]);
  }
  std::vector<double> coefficients = fit.solve();
  double sum = 0, sum_of_squares = 0, misses = 0;
  for (std::size_t i = 0; i < lesson.size(); ++i) {
    if (weights[i] == 0) continue;
    sum += weights[i];
    sum_of_squares += square(weights[i]);
    misses += weights[i] * square(lesson.miss(coefficients, i));
  }
  // A fit misses its own points by less than it will miss fresh ones.
  double const used_up = static_cast<double>(coefficients.size()) * sum_of_squares / square(sum);
  double const error = std::sqrt(misses / sum) / (1 - std::min(used_up, 0.6));
  if (!is_finite(error) || !std::ranges::all_of(coefficients, is_finite)) return none;
  return {std::move(coefficients), error};
}

void ScreenFit::draw_lessons(Evaluator& evaluator, Grid const& grid, Options const& options,
                             std::function<void()> const& between_batches) {
  // Small enough for a batch's features to stay in the host's cache.
  std::size_t const batch =
      options.team.least(std::min<std::size_t>(evaluator.capacity(), 1 << 15));
  Trials trials{evaluator, grid, {grid.seed, Stage::maxima, Stage::maxima_spare}};
  lessons_.resize(grid.components.size());
  std::uint64_t const end =
      std::clamp(grid.result.calls / part_of_calls, least_trials, most_trials);
  while (calls_ < end) {
    if (options.interrupt) options.interrupt();
    auto const size = static_cast<std::uint32_t>(std::min(end - calls_, batch));
    auto const described =
        trials.describe({.first_number = grid.maxima.calls + calls_, .size = size});
    take_down(evaluator, described, size, lessons_);
    calls_ += size;
    if (between_batches) between_batches();
  }
}

double ScreenFit::run(Evaluator& evaluator, Grid& grid, Options const& options,
                      std::function<void()> const& between_batches) {
  draw_lessons(evaluator, grid, options, between_batches);
  grid.maxima.calls += calls_;
  constexpr double most_passed = 0.5;
  std::vector<double> all;
  double live = 0, passed = 0;
  for (Lesson const& lesson : std::exchange(lessons_, {})) {
    auto [own, error] = fit_linear(lesson, evaluator.feature_count());
    own[0] += safety * error;
    live += static_cast<double>(lesson.size());
    passed += passes(lesson, own);
    all.insert(all.end(), own.begin(), own.end());
  }
  if (!(passed < most_passed * live)) return 1;
  grid.maxima.screen_coefficients = std::move(all);
  return passed / live;
}

void scale_guesses(std::vector<double>& coefficients, std::size_t components, double factor) {
  for (std::size_t i = 0; i < coefficients.size(); i += coefficients.size() / components) {
    coefficients[i] += std::log(factor);
  }
}

}  // namespace wellspring::bases::detail
