#include <algorithm>
#include <cmath>
#include <numeric>

#include "by_peaks.hpp"
#include "learning/plan.hpp"
#include "wellspring/core/launch.hpp"

namespace wellspring::bases::detail {
namespace {

constexpr int most_dimensions = 32;
/// The points that are drawn, and those of them that the peaks are fitted to.
constexpr std::size_t least_drawn = 1 << 14, most_drawn = 1 << 20, fitted = 1024;

/// Iterations are numbered from 1, and learning takes the first indices of number 0.
WS_INLINE PointId id_of(std::size_t point) { return {(std::uint64_t{1} << 62) + point, 0}; }

/// Draws the points from `first` on, or those of a list.
struct DrawPoint {
  MapView map;
  int dimension;
  std::uint64_t seed;
  std::size_t first;
  std::size_t const* list;
  PointWriter points;
  double* jacobians;

  WS_HOST_DEVICE void operator()(std::size_t slot) const {
    points.components[slot] = 0;
    points.ids[slot] = id_of(list != nullptr ? list[slot] : first + slot);
    Rng rng{seed, Stage::integration, points.ids[slot].index, 0};
    Jacobian jacobian;
    for (int axis = 0; axis < dimension; ++axis)
      points.x(slot, axis) = map.place(axis, rng.uniform(), jacobian);
    jacobians[slot] = jacobian.map;
  }
};

struct WeighDrawn {
  double const* values;
  double const* jacobians;
  double unit;
  float* weights;

  WS_HOST_DEVICE void operator()(std::size_t slot) const {
    double const weight = std::abs(values[slot] * jacobians[slot]) / unit;
    weights[slot] = weight < 1e30 ? static_cast<float>(weight) : 0;
  }
};

struct TakeShare {
  PointsView points;
  int dimension, peaks;
  double const* table;
  double* values;

  WS_HOST_DEVICE void operator()(std::size_t slot) const {
    if (values[slot] == 0) return;
    double logarithms[max_peaks];
    int const length = 1 + 2 * dimension;
    WS_UNROLL
    for (int i = 0; i < max_peaks; ++i) logarithms[i] = i < peaks ? table[i * length] : 0;
    for (int axis = 0; axis < dimension; ++axis) {
      double const x = points.x(slot, axis);
      WS_UNROLL
      for (int i = 0; i < max_peaks; ++i) {
        double const* const own = table + (i * length + 1 + 2 * axis);
        if (i < peaks) logarithms[i] -= square((x - own[0]) * own[1]);
      }
    }
    double own = 0, sum = 0;
    WS_UNROLL
    for (int i = 0; i < max_peaks; ++i)
      own = i == int(points.component(slot)) ? logarithms[i] : own;
    WS_UNROLL
    for (int i = 0; i < max_peaks; ++i) sum += i < peaks ? std::exp(logarithms[i] - own) : 0;
    values[slot] /= sum;
  }
};

/// `fitted` points by their weights; none if too few carry the integral.
std::vector<std::size_t> resample(std::vector<float> const& weights) {
  double const step = std::accumulate(weights.begin(), weights.end(), 0.0) / fitted;
  std::vector<std::size_t> chosen;
  std::size_t different = 0;
  double waiting = step / 2;
  for (std::size_t i = 0; i < weights.size() && step > 0; ++i) {
    waiting += weights[i];
    different += waiting >= step ? 1 : 0;
    for (; waiting >= step; waiting -= step) chosen.push_back(i);
  }
  return different >= fitted / 4 ? chosen : std::vector<std::size_t>{};
}

}  // namespace

std::vector<Peak> peaks_worth_maps(Evaluator& evaluator, DeviceMap const& map,
                                   Options const& options, Outcome const& vegas,
                                   double planned_calls, std::uint64_t& calls) {
  int const dimension = evaluator.points().dimension();
  auto const drawn = static_cast<std::size_t>(std::min<double>(planned_calls / 30, most_drawn));
  if (options.sampler != Sampling::automatic || options.goal != Goal::integral ||
      evaluator.components().size() > 1 || evaluator.value_count() > 1 ||
      !evaluator.channel_weights().empty() || map.view().stretches != nullptr || dimension < 2 ||
      dimension > most_dimensions || drawn < least_drawn || !(vegas.absolute_integral > 0)) {
    return {};
  }
  // Maps of their own could not make up for the time that the peaks' shares take.
  if (relative_variance(vegas) < 0.05) return {};

  calls += drawn;
  Device const& device = evaluator.device();
  Buffer<float> weights{device, drawn};
  Buffer<double> jacobians{device, std::max(std::min(drawn, evaluator.capacity()), 2 * fitted)};
  for (std::size_t first = 0; first < drawn; first += evaluator.capacity()) {
    if (options.interrupt) options.interrupt();
    Segment const all{0, 0, std::min(evaluator.capacity(), drawn - first)};
    launch(device, all.count,
           DrawPoint{map.view(), dimension, options.seed, first, nullptr,
                     evaluator.points().reset(all.count), jacobians.data()});
    ResultsView const results =
        evaluator.evaluate({&all, 1}, options.seed, Stage::integration_spare);
    launch(device, all.count,
           WeighDrawn{results.values, jacobians.data(), vegas.absolute_integral,
                      weights.data() + first});
  }
  Buffer<std::size_t> const chosen{device, resample(weights.to_host())};
  if (chosen.size() == 0) return {};

  PointWriter const points = evaluator.points().reset(chosen.size());
  launch(
      device, chosen.size(),
      DrawPoint{map.view(), dimension, options.seed, 0, chosen.data(), points, jacobians.data()});
  std::vector<double> by_axis(points.stride * dimension), by_point(chosen.size() * dimension);
  device.copy_to_host(by_axis.data(), points.coordinates, by_axis.size() * sizeof(double));
  for (std::size_t i = 0; i < by_point.size(); ++i)
    by_point[i] = by_axis[i % dimension * points.stride + i / dimension];
  return find_peaks(by_point, dimension);
}

Options options_for_peaks(Options options, Outcome const& vegas, std::size_t peaks) {
  options.sampler = Sampling::vegas;
  // The same streams would tie the result to the points that have trained the first map.
  options.seed = ~options.seed;
  if (options.calls > 0 || options.adapt_calls > 0) {
    // The maps have far to go, which takes more steps than calls.
    options.adapt_iterations = 10;
    options.adapt_calls =
        std::max<std::uint64_t>(std::min<std::uint64_t>(vegas.calls / 5, 1 << 22), 4096 * peaks);
  }
  if (options.calls > 0) options.calls = std::max(options.calls, min_calls_a_component * peaks);
  return options;
}

std::vector<Component> ByPeaks::components() const {
  std::vector<Component> parts(peaks_.size(), whole_->components().front());
  return parts;
}

void ByPeaks::prepare(Device const& device, std::size_t capacity) {
  whole_->prepare(device, capacity);
  zeros_.emplace(device, capacity).zero();
  std::vector<double> table;
  for (Peak const& peak : peaks_) {
    table.push_back(peak.log_height);
    for (std::size_t axis = 0; axis < peak.centres.size(); ++axis)
      table.insert(table.end(), {peak.centres[axis], peak.scales[axis]});
  }
  table_ = Buffer<double>{device, table};
}

Batch ByPeaks::as_whole(Batch const& batch) {
  segment_ = {0, 0, batch.points.size};
  Batch whole{batch.points, {&segment_, 1}};
  whole.points.components = zeros_->data();
  return whole;
}

void ByPeaks::preselect(Batch const& batch, Span<std::uint8_t> passed) {
  whole_->preselect(as_whole(batch), passed);
}

void ByPeaks::evaluate(Batch const& batch, ResultsView const& results) {
  whole_->evaluate(as_whole(batch), results);
  launch(table_->device(), batch.points.size,
         TakeShare{batch.points, static_cast<int>(peaks_.front().centres.size()),
                   static_cast<int>(peaks_.size()), table_->data(), results.values});
}

}  // namespace wellspring::bases::detail
