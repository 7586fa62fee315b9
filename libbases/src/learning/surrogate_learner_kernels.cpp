#include <algorithm>
#include <cmath>
#include <iterator>

#include "surrogate_learner.hpp"
#include "wellspring/core/launch.hpp"

namespace wellspring::bases::detail {
namespace {

/// In units of the mean.
constexpr double largest_weight = 16;
/// The points from which one lesson is drawn. Batches hold whole groups.
constexpr std::size_t group = 4;

/// By the roots of their weights, as too few points would carry the fit otherwise.
struct Weigh {
  Jacobian const* jacobians;
  double const* values;
  double* weights;

  WS_HOST_DEVICE void operator()(std::size_t slot) const {
    weights[slot] = std::sqrt(std::abs(jacobians[slot].weight_of(values[slot])));
  }
};

struct Guess {
  PointsView points;
  ScreenView linear;
  FeaturesView described;
  float const* corrections;
  double* guesses;

  WS_HOST_DEVICE void operator()(std::size_t slot) const {
    guesses[slot] = described.is_live[slot] != 0
                        ? std::exp(linear.log_guess(points.component(slot), described, slot) +
                                   corrections[slot])
                        : 0;
  }
};

/// How a lesson was guessed before it was learnt.
struct Miss {
  float weight, logarithm;
};

/// Leaves one point of each group live, drawn by its guessed weight, so that calls go where the
/// integral is. Sets the group's mean weight for each of its guess.
struct DrawLesson {
  PointsView points;
  Jacobian const* jacobians;
  FeaturesView described;
  double const* guesses;
  std::uint32_t* drawn;
  double* factors;

  WS_HOST_DEVICE void operator()(std::size_t lesson) const {
    std::size_t const first = lesson * group;
    auto const weight = [&](std::size_t slot) {
      double const own = std::abs(jacobians[slot].weight_of(guesses[slot]));
      return is_finite(own) ? own : 0;
    };
    double total = 0;
    for (std::size_t slot = first; slot < first + group; ++slot) total += weight(slot);
    Rng rng{points.seed, Stage::cell_choice, points.ids[first].index, ~0U};
    double rest = rng.uniform() * total;
    std::size_t chosen = first;
    while (chosen + 1 < first + group && (rest -= weight(chosen)) >= 0) ++chosen;
    for (std::size_t slot = first; slot < first + group; ++slot) {
      if (slot != chosen) described.is_live[slot] = 0;
    }
    drawn[lesson] = static_cast<std::uint32_t>(chosen);
    factors[lesson] = total / group / guesses[chosen];
  }
};

struct ShelveLesson {
  struct Place {
    /// From a lesson's place in the draw to that on the shelves.
    std::ptrdiff_t shift;
    double size;
  };

  DrawLesson draw;
  int features;
  double const* values;
  std::size_t first;
  Place const* places;
  LessonsView lessons;
  Miss* misses;

  WS_HOST_DEVICE void operator()(std::size_t index) const {
    std::size_t const slot = draw.drawn[index];
    Place const place = places[draw.points.component(slot)];
    std::size_t const lesson = first + index + place.shift;
    double const size = std::abs(values[slot]);
    double const weight = size * draw.factors[index] / place.size;
    double const miss = std::log(size / draw.guesses[slot]);
    misses[first + index] = {0, 0};
    if (!(weight > 0 && is_finite(weight) && is_finite(miss))) return;
    for (int i = 0; i < features; ++i)
      lessons.described.feature(lesson, i) = draw.described.feature(slot, i);
    lessons.log_sizes[lesson] = static_cast<float>(std::log(size));
    lessons.weights[lesson] = static_cast<float>(smaller(weight, largest_weight));
    misses[first + index] = {lessons.weights[lesson], static_cast<float>(miss)};
  }
};

/// Huber's loss on the logarithm.
struct SurrogateTask {
  LessonsView lessons;
  FeatureInputs features;
  ScreenView linear;

  /// Light points count too, or the guess could grow where the map has no reason to go.
  WS_INLINE float weight(std::size_t lesson) const { return std::sqrt(lessons.weights[lesson]); }
  WS_INLINE void set_inputs(Column inputs, Position const& at, std::size_t lesson) const {
    features.set(inputs, at.step, at.component, lessons.described, lesson);
  }
  WS_INLINE static bool has_outputs(Position const& at) {
    return at.step + 1 == static_cast<int>(at.branch.steps);
  }
  WS_INLINE float judge(Column outputs, Position const& at, std::size_t lesson) const {
    auto const excess =
        static_cast<float>(linear.log_guess(at.component, lessons.described, lesson) + outputs[0] -
                           lessons.log_sizes[lesson]);
    for (int i = 0; i < step_outputs; ++i)
      outputs[i] = i == 0 ? smaller(1.0F, larger(-2.0F, excess)) : 0;
    return 0;
  }
  WS_INLINE static float factor(float /*sum*/, std::size_t /*lesson*/) { return 1; }
};

void add_scales(Lesson const& lesson, int features, std::vector<float>& scales) {
  auto const count = static_cast<double>(std::max<std::size_t>(lesson.size(), 1));
  for (int feature = 0; feature < features; ++feature) {
    double mean = 0, variance = 0;
    for (std::size_t i = 0; i < lesson.size(); ++i) mean += lesson.features_of(i)[feature] / count;
    for (std::size_t i = 0; i < lesson.size(); ++i)
      variance += square(lesson.features_of(i)[feature] - mean) / count;
    scales.push_back(static_cast<float>(mean));
    scales.push_back(variance > 1e-8 ? static_cast<float>(1 / std::sqrt(variance)) : 0);
  }
}

}  // namespace

SurrogateLearner::SurrogateLearner(FreshPoints& points, LearningPlan const& plan,
                                   std::uint64_t seed)
    : points_{&points},
      plan_{plan},
      seed_{seed},
      features_{points.evaluator().feature_count()},
      coefficients_{points.evaluator().device()},
      lesson_features_{points.evaluator().device()},
      log_sizes_{points.evaluator().device()},
      weights_{points.evaluator().device()},
      guesses_{points.evaluator().device()} {
  screen_.screen_network.width = plan.width;
}

LessonsView SurrogateLearner::lessons() {
  return {{nullptr, lesson_features_.data(), weights_.size()}, log_sizes_.data(), weights_.data()};
}

void SurrogateLearner::make_surrogate() {
  Evaluator const& evaluator = points_->evaluator();
  coefficients_.assign(screen_.screen_coefficients);
  surrogate_.emplace(evaluator.device(), evaluator.components(), features_, screen_, seed_);
  optimiser_.emplace(surrogate_->network(), plan_.tiles_a_step);
}

void SurrogateLearner::transfer(State& state) {
  state(calls_, screen_.screen_coefficients, screen_.feature_scales, shelves_, lesson_features_,
        log_sizes_, weights_);
  if (state.is_restoring()) make_surrogate();
  state(*optimiser_);
}

std::vector<Lesson> SurrogateLearner::first_lessons() {
  Evaluator& evaluator = points_->evaluator();
  std::vector<Lesson> lessons(evaluator.components().size());
  auto const take = [&](FreshPoints::Batch const& batch) {
    PointsView const& points = batch.points;
    FeaturesView const described =
        evaluator.describe(batch.segments, points.seed, points.spare_stage);
    double const* const values = evaluator.evaluate_live(points.seed, points.spare_stage).values;
    guesses_.resize(points.size);
    launch(evaluator.device(), points.size, Weigh{batch.jacobians, values, guesses_.data()});
    take_down(evaluator, {guesses_.data(), nullptr, points.components, values, described},
              points.size, lessons);
    calls_ += points.size;
  };
  // Each pass draws what the last have shown to be missing.
  constexpr double most_a_pass = 1 << 15;
  double const wanted = 10.0 * (features_ + 1);
  std::vector<double> drawn(lessons.size());
  for (int pass = 0; pass < 4; ++pass) {
    std::vector<std::size_t> counts(lessons.size());
    for (std::size_t i = 0; i < lessons.size(); ++i) {
      auto const live = static_cast<double>(lessons[i].size());
      counts[i] = static_cast<std::size_t>(
          std::clamp((wanted - live) * (drawn[i] + 1) / (live + 1), 0.0, most_a_pass));
      drawn[i] += static_cast<double>(counts[i]);
    }
    points_->draw(counts, {}, take);
  }
  return lessons;
}

void SurrogateLearner::begin(std::vector<double>& shares) {
  auto const first = first_lessons();
  for (std::size_t i = 0; i < first.size(); ++i) {
    auto fit = fit_linear(first[i], features_);
    if (first[i].size() == 0) {
      shares[i] = 0;
    } else if (fit.coefficients[0] == unscreened) {
      fit.coefficients[0] = std::ranges::max(first[i].log_sizes);
    }
    std::ranges::copy(fit.coefficients, std::back_inserter(screen_.screen_coefficients));
    add_scales(first[i], features_, screen_.feature_scales);
  }
  std::size_t size = 0;
  for (double const share : shares) {
    auto const each_round = static_cast<std::size_t>(
        std::ceil(share * static_cast<double>(plan_.lessons) / plan_.rounds));
    shelves_.push_back({.first = size, .each_round = each_round});
    size += each_round * plan_.rounds;
  }
  for (auto* buffer : {&log_sizes_, &weights_, &lesson_features_}) {
    buffer->resize(buffer == &lesson_features_ ? size * features_ : size);
    buffer->zero();
  }
  make_surrogate();
}

double const* SurrogateLearner::guess(FreshPoints::Batch const& batch) {
  Evaluator& evaluator = points_->evaluator();
  described_ = evaluator.describe(batch.segments, batch.points.seed, batch.points.spare_stage);
  guesses_.resize(batch.points.size);
  launch(evaluator.device(), guesses_.size(),
         Guess{batch.points, linear(), described_,
               surrogate_->corrections(batch.segments, described_), guesses_.data()});
  return guesses_.data();
}

void SurrogateLearner::add_lessons(std::vector<double> const& sizes, double memory) {
  std::vector<std::size_t> counts;
  std::vector<ShelveLesson::Place> places;
  std::size_t total = 0;
  for (std::size_t i = 0; i < shelves_.size(); ++i) {
    Shelf const& shelf = shelves_[i];
    counts.push_back(shelf.each_round * group);
    places.push_back({static_cast<std::ptrdiff_t>(shelf.first + shelf.filled - total), sizes[i]});
    total += shelf.each_round;
  }
  Evaluator& evaluator = points_->evaluator();
  Buffer<ShelveLesson::Place> const places_on_device{evaluator.device(), places};
  Buffer<Miss> misses{evaluator.device(), total};
  Buffer<std::uint32_t> drawn{evaluator.device(), total};
  Buffer<double> factors{evaluator.device(), total};
  points_->draw(counts, {}, [&](FreshPoints::Batch const& batch) {
    PointsView const& points = batch.points;
    std::size_t const count = points.size / group;
    double const* const guesses = guess(batch);
    DrawLesson const draw{points,  batch.jacobians, described_,
                          guesses, drawn.data(),    factors.data()};
    launch(evaluator.device(), count, draw);
    double const* const values = evaluator.evaluate_live(points.seed, points.spare_stage).values;
    launch(evaluator.device(), count,
           ShelveLesson{draw, features_, values, batch.first / group, places_on_device.data(),
                        lessons(), misses.data()});
  });
  calls_ += total;

  auto const all = misses.to_host();
  auto miss = all.begin();
  for (Shelf& shelf : shelves_) {
    shelf.filled += shelf.each_round;
    shelf.weights *= memory;
    shelf.misses *= memory;
    for (std::size_t i = 0; i < shelf.each_round; ++i, ++miss) {
      shelf.weights += miss->weight;
      shelf.misses += miss->weight * square(miss->logarithm);
    }
  }
}

void SurrogateLearner::run_round(std::uint32_t round, std::vector<double> const& sizes,
                                 std::vector<double> const& shares, double rate) {
  add_lessons(sizes, std::max(0.0, 1 - 16.0 / plan_.rounds));
  std::vector<Candidates> runs;
  for (std::uint64_t step = 0; step < LearningPlan::steps_a_round; ++step) {
    std::uint64_t const turn = round * std::uint64_t{LearningPlan::steps_a_round} + step;
    Rng rng{seed_, Stage::cell_choice, turn, ~1U};
    for (std::uint32_t const component : deal(shares, plan_.tiles_a_step, turn)) {
      Shelf const& shelf = shelves_[component];
      std::size_t const count = std::min<std::size_t>(shelf.filled, 3 * tile_points / 2);
      auto const skipped =
          static_cast<std::size_t>(rng.uniform() * static_cast<double>(shelf.filled - count + 1));
      runs.push_back({component, static_cast<std::uint32_t>(count), shelf.first + skipped});
    }
  }
  SurrogateTask const task{lessons(), surrogate_->inputs(), linear()};
  optimiser_->descend(std::move(runs), rate, [&](DescentView const& view, std::size_t tiles) {
    launch_blocks(weights_.device(), TrainTile<SurrogateTask>::shape(view.network.shape, tiles),
                  TrainTile<SurrogateTask>{task, view});
  });
}

void SurrogateLearner::finish(Maxima& maxima) {
  // Guesses are raised by this many standard deviations of their logarithm's error.
  constexpr double safety = 4;
  // A component with few lessons borrows the error of the others, with this weight.
  constexpr double borrowed = 10;
  double weights = 1e-9, misses = 0;
  for (Shelf const& shelf : shelves_) {
    weights += shelf.weights;
    misses += shelf.misses;
  }
  maxima.screen_coefficients = screen_.screen_coefficients;
  for (std::size_t i = 0; i < shelves_.size(); ++i) {
    Shelf const& shelf = shelves_[i];
    maxima.screen_coefficients[i * (features_ + 1)] +=
        safety *
        std::sqrt((shelf.misses + borrowed * misses / weights) / (shelf.weights + borrowed));
  }
  maxima.feature_scales = screen_.feature_scales;
  maxima.screen_network = surrogate_->network().to_host();
}

}  // namespace wellspring::bases::detail
