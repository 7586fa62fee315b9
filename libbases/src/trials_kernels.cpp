#include <cmath>
#include <numeric>

#include "cube_odds.hpp"
#include "learning/learned_map.hpp"
#include "learning/surrogate.hpp"
#include "wellspring/bases/detail/fused_kernels.hpp"
#include "wellspring/bases/detail/trials.hpp"
#include "wellspring/core/launch.hpp"

namespace wellspring::bases::detail {
namespace {

struct ChooseCube {
  TrialView trials;
  TrialRange range;
  std::uint32_t* cubes;
  std::uint32_t* components;

  WS_HOST_DEVICE void operator()(std::size_t trial) const {
    cubes[trial] = trials.cube(range.id(trial));
    components[trial] = trials.cubes.component_of(cubes[trial]);
  }
};

/// The trial in each slot of a batch that is sorted by component; null if they are the same.
struct Order {
  std::uint32_t const* trials;

  WS_INLINE std::uint32_t operator()(std::size_t slot) const {
    return trials != nullptr ? trials[slot] : static_cast<std::uint32_t>(slot);
  }
};

struct DrawTrial {
  TrialView trials;
  TrialRange range;
  Order order;
  std::uint32_t const* cubes;
  std::uint32_t const* components;
  PointWriter points;
  Jacobian* jacobians;

  WS_HOST_DEVICE void operator()(std::size_t slot) const {
    std::uint32_t const trial = order(slot);
    std::uint32_t const component = components[trial];
    PointId const id = range.id(trial);
    points.components[slot] = component;
    points.ids[slot] = id;
    jacobians[slot] = trials.draw(id, component, cubes[trial], trials.cubes.axes[component].count,
                                  [&](int axis) -> double& { return points.x(slot, axis); });
  }
};

struct ScreenTrial {
  TrialView trials;
  ScreenView screen;
  PointsView points;
  FeaturesView features;
  /// Of the surrogate; null if there is none.
  float const* corrections;
  Order order;
  std::uint32_t const* cubes;
  Jacobian* jacobians;

  WS_HOST_DEVICE void operator()(std::size_t slot) const {
    if (features.is_live[slot] == 0) return;
    double const log_guess = screen.log_guess(points.component(slot), features, slot) +
                             (corrections != nullptr ? corrections[slot] : 0);
    double const weight = jacobians[slot].weight_of(std::exp(log_guess));
    double const chance =
        ScreenView::chance_of(std::abs(weight) / trials.maxima[cubes[order(slot)]]);
    if (chance > trials.screen_threshold(points.ids[slot])) {
      jacobians[slot].map /= chance;
    } else {
      features.is_live[slot] = 0;
    }
  }
};

struct SetRatio {
  Order order;
  std::uint32_t const* cubes;
  double const* maxima;
  double const* values;
  Jacobian const* jacobians;
  double* ratios;

  WS_HOST_DEVICE void operator()(std::size_t slot) const {
    std::uint32_t const trial = order(slot);
    ratios[trial] = jacobians[slot].weight_of(values[slot]) / maxima[cubes[trial]];
  }
};

}  // namespace

Trials::Trials(Evaluator& evaluator, Grid const& grid, TrialSettings const& settings)
    : evaluator_{&evaluator},
      map_{evaluator.device(), grid.components, grid.map},
      cubes_{evaluator.device(), grid.components, grid.maxima.bits},
      staying_before_{evaluator.device()},
      pooled_before_{evaluator.device()},
      maxima_{evaluator.device()},
      screen_coefficients_{evaluator.device()},
      ratios_{evaluator.device()},
      chosen_cubes_{evaluator.device()},
      keys_{evaluator.device()},
      jacobians_{evaluator.device()},
      partition_{evaluator.device()} {
  auto const& masses = grid.maxima.masses;
  std::vector<double> maxima;
  for (std::size_t component = 0; component < grid.components.size(); ++component) {
    for (std::uint32_t cube = cubes_.first(component); cube < cubes_.first(component + 1); ++cube) {
      maxima.push_back(masses[cube] * cubes_.count(component));
    }
  }
  total_mass_ = std::accumulate(masses.begin(), masses.end(), 0.0);
  CubeOdds const odds = cube_odds(grid.maxima, settings.trials_a_cube > 0);
  staying_before_.assign(odds.staying_before);
  pooled_before_.assign(odds.pooled_before);
  maxima_.assign(maxima);
  view_ = {map_.view(),           cubes_.view(),  staying_before_.data(),
           pooled_before_.data(), odds.staying,   maxima_.data(),
           settings.seed,         settings.stage, settings.spare_stage,
           settings.trials_a_cube};
  if (grid.learned_map.width > 0) {
    learned_ = std::make_unique<LearnedMap>(evaluator.device(), grid.components, map_,
                                            grid.learned_map, grid.seed);
    view_.map = learned_->identity();
  }

  // Maxima that suit a screen are high enough without it, for an integrand with other features.
  int const features = evaluator.feature_count();
  auto const& coefficients = grid.maxima.screen_coefficients;
  if (features > 0 && coefficients.size() == grid.components.size() * (features + 1)) {
    screen_coefficients_.assign(coefficients);
    screen_ = {screen_coefficients_.data(), features};
    if (grid.maxima.screen_network.width > 0) {
      surrogate_ = std::make_unique<Surrogate>(evaluator.device(), grid.components, features,
                                               grid.maxima, grid.seed);
    }
  }
}

Trials::~Trials() = default;

void Trials::complete(PointWriter const& points, std::size_t count) {
  if (!learned_) return;
  jacobians_.resize(count);
  partition_.group({points.components, count}, view_.cubes.components);
  learned_->draw(points, segments_of(partition_), jacobians_.data(), partition_.slots().data());
  learned_->place(points, count, jacobians_.data());
}

double const* Trials::weigh(TrialRange const& range) {
  ratios_.resize(range.size);
  if (FusedKernels const* const fused = learned_ ? nullptr : evaluator_->fused()) {
    fused->weigh_trials(evaluator_->device(), view_, range, ratios_.data());
    return ratios_.data();
  }
  auto const segments = draw_batch(range);
  set_ratios(screen_.features > 0 ? evaluate_screened(range, segments)
                                  : evaluator_->evaluate(segments, view_.seed, view_.spare_stage));
  return ratios_.data();
}

DescribedTrials Trials::describe(TrialRange const& range) {
  ratios_.resize(range.size);
  FeaturesView const features =
      evaluator_->describe(draw_batch(range), view_.seed, view_.spare_stage);
  ResultsView const results = evaluator_->evaluate_live(view_.seed, view_.spare_stage);
  set_ratios(results);
  return {ratios_.data(), order(),
          evaluator_->points().view(view_.seed, view_.spare_stage).components, results.values,
          features};
}

std::uint32_t const* Trials::order() const {
  return view_.cubes.components > 1 ? partition_.slots().data() : nullptr;
}

std::vector<Segment> Trials::draw_batch(TrialRange const& range) {
  Device const& device = evaluator_->device();
  chosen_cubes_.resize(range.size);
  keys_.resize(range.size);
  jacobians_.resize(range.size);
  launch(device, range.size, ChooseCube{view_, range, chosen_cubes_.data(), keys_.data()});

  std::vector<Segment> segments{{0, 0, range.size}};
  if (view_.cubes.components > 1) {
    partition_.group(keys_.span(), view_.cubes.components);
    segments = segments_of(partition_);
  }
  PointWriter const points = evaluator_->points().reset(range.size);
  launch(
      device, range.size,
      DrawTrial{
          view_, range, {order()}, chosen_cubes_.data(), keys_.data(), points, jacobians_.data()});
  if (learned_) {
    learned_->draw(points, segments, jacobians_.data());
    learned_->place(points, range.size, jacobians_.data());
  }
  return segments;
}

ResultsView Trials::evaluate_screened(TrialRange const& range, std::span<Segment const> segments) {
  FeaturesView const features = evaluator_->describe(segments, view_.seed, view_.spare_stage);
  launch(evaluator_->device(), range.size,
         ScreenTrial{view_,
                     screen_,
                     evaluator_->points().view(view_.seed, view_.spare_stage),
                     features,
                     surrogate_ ? surrogate_->corrections(segments, features) : nullptr,
                     {order()},
                     chosen_cubes_.data(),
                     jacobians_.data()});
  return evaluator_->evaluate_live(view_.seed, view_.spare_stage);
}

void Trials::set_ratios(ResultsView const& results) {
  launch(evaluator_->device(), ratios_.size(),
         SetRatio{{order()},
                  chosen_cubes_.data(),
                  maxima_.data(),
                  results.values,
                  jacobians_.data(),
                  ratios_.data()});
}

}  // namespace wellspring::bases::detail
