#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "conditional.hpp"
#include "map_learner.hpp"
#include "wellspring/core/launch.hpp"

namespace wellspring::bases::detail {
namespace {

/// In units of the mean. One freak weight must not undo what has been learnt.
constexpr float largest_weight = 100;

struct WeighPoint {
  PointsView points;
  Jacobian const* jacobians;
  double const* values;
  double const* sizes;
  float* weights;

  WS_HOST_DEVICE void operator()(std::size_t slot) const {
    double const weight =
        std::abs(jacobians[slot].weight_of(values[slot])) / sizes[points.component(slot)];
    weights[slot] =
        is_finite(weight) ? static_cast<float>(smaller<double>(weight, largest_weight)) : 0;
  }
};

struct AverageRun {
  float const* weights;
  std::uint32_t length;
  MapLearner::Means* means;

  WS_HOST_DEVICE void operator()(std::size_t run) const {
    MapLearner::Means sum{0, 0, 0};
    for (std::size_t i = run * length; i < (run + 1) * length; ++i) {
      sum.weight += weights[i];
      sum.square += square(weights[i]);
      sum.fourth_power += square(square(weights[i]));
    }
    auto const count = static_cast<float>(length);
    means[run] = {sum.weight / count, sum.square / count, sum.fourth_power / count};
  }
};

/// Points are drawn by their weights, and so follow the integrand. The loss is minus the logarithm
/// of their density, times their present weight to the power p - 1.
struct MapTask {
  KeptPoints kept;
  float const* weights;
  int const* choices;
  float power;

  WS_INLINE float y(int axis, std::size_t point) const {
    return kept.y[axis * kept.stride + point];
  }

  WS_INLINE float weight(std::size_t point) const { return weights[point]; }
  WS_INLINE void set_inputs(Column inputs, Position const& at, std::size_t point) const {
    if (at.step == 0) {
      encode_nothing(inputs);
    } else {
      encode(inputs, y(at.step - 1, point), choices[at.branch.first_axis + at.step - 1]);
    }
  }
  WS_INLINE static bool has_outputs(Position const& /*at*/) { return true; }
  WS_INLINE float judge(Column outputs, Position const& at, std::size_t point) const {
    return Conditional{outputs, choices[at.branch.first_axis + at.step],
                       static_cast<int>(at.branch.steps)}
        .judge(y(at.step, point), outputs);
  }
  WS_INLINE float factor(float log_density, std::size_t point) const {
    float const log_weight =
        std::log(weights[point] + 1e-30F) + kept.log_densities[point] - log_density;
    return smaller(std::exp((power - 1) * log_weight), largest_weight / 3);
  }
};

}  // namespace

MapLearner::MapLearner(LearnedMap& map, FreshPoints& points, LearningPlan const& plan,
                       std::vector<double> sizes)
    : map_{&map},
      points_{&points},
      plan_{plan},
      optimiser_{map.network(), plan.tiles_a_step},
      sizes_{std::move(sizes)},
      fourth_powers_(sizes_.size()),
      runs_(sizes_.size()),
      y_{map.network().device()},
      log_densities_{map.network().device()},
      weights_{map.network().device()},
      sizes_on_device_{map.network().device()},
      means_{map.network().device(), std::size_t{plan.tiles_a_step} * LearningPlan::steps_a_round} {
}

void MapLearner::run_round(std::uint32_t round, std::vector<double> const& shares, double rate,
                           SurrogateLearner* surrogate) {
  // Enough for a tile's points to be mostly different ones.
  candidates_ = static_cast<std::uint32_t>(
      std::clamp<double>(tile_points * mean_square_, 2 * tile_points, plan_.candidates));
  weights_.resize(means_.size() * candidates_);
  log_densities_.resize(weights_.size());
  y_.resize(weights_.size() * map_->network().layout().most_steps);
  points_drawn_ += weights_.size();

  std::vector<Candidates> runs;
  std::vector<std::size_t> counts(sizes_.size());
  for (std::uint64_t step = 0; step < LearningPlan::steps_a_round; ++step) {
    std::uint64_t const turn = round * std::uint64_t{LearningPlan::steps_a_round} + step;
    for (std::uint32_t const component : deal(shares, plan_.tiles_a_step, turn)) {
      runs.push_back({component, candidates_, counts[component]});
      counts[component] += candidates_;
    }
  }
  std::vector<std::size_t> firsts(counts.size());
  std::exclusive_scan(counts.begin(), counts.end(), firsts.begin(), std::size_t{0});
  for (Candidates& run : runs) run.first += firsts[run.component];
  weigh(counts, surrogate);

  // While the weights are wide, few points would carry a higher power.
  double const progress = static_cast<double>(round) / plan_.rounds;
  double const power = 1 + std::min(1.0, progress / 0.6) * std::min(1.0, 2 / mean_square_);
  MapTask const task{{y_.data(), weights_.size(), log_densities_.data()},
                     weights_.data(),
                     map_->choices(),
                     static_cast<float>(power)};
  Device const& device = weights_.device();
  optimiser_.descend(std::move(runs), rate, [&](DescentView const& view, std::size_t tiles) {
    launch_blocks(device, TrainTile<MapTask>::shape(view.network.shape, tiles),
                  TrainTile<MapTask>{task, view});
  });
  update_sizes(counts, std::max(0.0, 1 - 20.0 / plan_.rounds));
}

void MapLearner::weigh(std::vector<std::size_t> const& counts, SurrogateLearner* surrogate) {
  sizes_on_device_.assign(sizes_);
  Evaluator& evaluator = points_->evaluator();
  KeptPoints const kept{y_.data(), weights_.size(), log_densities_.data()};
  points_->draw(counts, kept, [&](FreshPoints::Batch const& batch) {
    double const* const values =
        surrogate != nullptr
            ? surrogate->guess(batch)
            : evaluator.evaluate(batch.segments, batch.points.seed, batch.points.spare_stage)
                  .values;
    launch(evaluator.device(), batch.points.size,
           WeighPoint{batch.points, batch.jacobians, values, sizes_on_device_.data(),
                      weights_.data() + batch.first});
  });
}

void MapLearner::update_sizes(std::vector<std::size_t> const& counts, double memory) {
  launch(means_.device(), means_.size(), AverageRun{weights_.data(), candidates_, means_.data()});
  auto const means = means_.to_host();
  double first = 1e-9, second = 0;
  for (Means const& run : means) {
    first += run.weight;
    second += run.square;
  }
  mean_square_ = std::max(1.0, second * static_cast<double>(means.size()) / square(first));
  auto next = means.begin();
  for (std::size_t i = 0; i < sizes_.size(); ++i) {
    // The size so far counts as this many tiles.
    constexpr double prior = 16;
    double sum = prior, runs = prior;
    fourth_powers_[i] *= memory;
    runs_[i] *= memory;
    for (std::size_t k = 0; k < counts[i] / candidates_; ++k, ++next) {
      sum += next->weight;
      fourth_powers_[i] += next->fourth_power;
      ++runs;
      ++runs_[i];
    }
    if (sum > prior) sizes_[i] *= sum / runs;
  }
}

std::vector<double> MapLearner::tails() const {
  // A component with few tiles has not met its largest weights, and borrows those of the others.
  constexpr double borrowed = 200;
  double const usual = std::accumulate(fourth_powers_.begin(), fourth_powers_.end(), 0.0) /
                       std::accumulate(runs_.begin(), runs_.end(), 0.0);
  std::vector<double> tails(sizes_.size());
  for (std::size_t i = 0; i < tails.size(); ++i) {
    tails[i] =
        sizes_[i] * std::pow((fourth_powers_[i] + borrowed * usual) / (runs_[i] + borrowed), 0.25);
  }
  // A small component has had less training, and higher maxima cost little there.
  double const largest = std::ranges::max(sizes_);
  for (std::size_t i = 0; i < tails.size(); ++i)
    tails[i] *= 0.8 * std::pow(largest / sizes_[i], 0.1);
  return tails;
}

}  // namespace wellspring::bases::detail
