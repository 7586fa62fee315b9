#include "wellspring/bases/integrate.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <iterator>
#include <optional>
#include <utility>

#include "checks.hpp"
#include "fit_maxima.hpp"
#include "learning/learning.hpp"
#include "map_trainer.hpp"
#include "peaks/by_peaks.hpp"
#include "precision.hpp"
#include "quasi_schedule.hpp"
#include "schedule.hpp"
#include "singular_limits.hpp"
#include "survey.hpp"
#include "warnings.hpp"
#include "wellspring/bases/detail/probes.hpp"
#include "wellspring/core/detail/checksum.hpp"
#include "wellspring/core/version.hpp"

namespace wellspring::bases {
namespace {

using namespace detail;

/// Smoothing keeps fine bins from learning noise, so they cost only time and file size.
int choose_bins(Options const& options, std::size_t axes) {
  if (options.bins > 0) return options.bins;
  std::size_t bins = options.goal == Goal::events ? 256 : 1024;
  if (axes > 64) bins /= 2;
  std::uint64_t const calls = options.adapt_calls > 0 ? options.adapt_calls : options.calls;
  // An outermost bin is mostly wasted on a peak. Finer ones pay once there are points to train
  // them, and while the map fits a cache.
  if (options.goal == Goal::integral && calls >= 1 << 21 && axes <= 10) bins = max_bins;
  if (options.method == Method::quasi_monte_carlo) {
    // Each bin needs its points in every scramble, so a rough result is cheaper with few.
    std::size_t const rough = options.precision >= 1e-4 ? 256 : 1024;
    bins = std::min(bins, options.calls > 0
                              ? std::bit_floor(options.calls / QuasiSchedule::calls_a_bin)
                              : rough);
    bins = std::max<std::size_t>(bins, 32);
  }
  if (calls > 0 && bins > 64) bins = std::clamp<std::size_t>(std::bit_floor(calls / 32), 64, bins);
  return static_cast<int>(bins);
}

Map first_map(Options const& options, std::vector<Component> const& components) {
  check_options(options, components);
  if (options.start != nullptr) return options.start->map;
  std::size_t const axes = count_axes(components);
  Map map{choose_bins(options, axes), {}};
  for (std::size_t axis = 0; axis < axes; ++axis) {
    for (int i = 0; i <= map.bins; ++i) map.edges.push_back(static_cast<double>(i) / map.bins);
  }
  return map;
}

/// A step of expectation maximisation, towards the mixture of channels that is most like the
/// integrand. The floor lets a channel recover from an iteration that has missed its peak.
void adapt_channel_weights(std::vector<double>& weights, Outcome const& outcome) {
  constexpr double floor = 0.01;
  if (outcome.nonzero < least_nonzero || outcome.absolute_integral == 0) return;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    double const share = outcome.components[i].absolute_integral / outcome.absolute_integral;
    weights[i] = (1 - floor) * share + floor / static_cast<double>(weights.size());
  }
}

class Integration {
 public:
  Integration(Device const& device, Integrand& integrand, Options const& options)
      : integrand_{integrand},
        options_{options},
        adapting_options_{adapting_for_quasi(options)},
        histograms_{integrand.histograms()},
        evaluator_{device, integrand, options.batch},
        map_{device, components(), first_map(options, components())},
        schedule_{adapting_options_, components()},
        trainer_{std::in_place, device, components(), options_},
        average_{options.method},
        pilot_{options.method},
        grid_{.version = version(),
              .seed = options.seed,
              .skip_non_finite = options.skip_non_finite,
              .components = components()} {
    auto& weights = evaluator_.channel_weights();
    if (options.start != nullptr && options.start->channel_weights.size() == weights.size()) {
      weights = options.start->channel_weights;
    }
    if (options.sampler == Sampling::learned) {
      check_learnable(components(), evaluator_.value_count());
    }
    if (options.start != nullptr && options.adapt_iterations == 0 &&
        options.sampler != Sampling::vegas) {
      grid_.learned_map = options.start->learned_map;
      for (std::size_t i = 0; i < components().size(); ++i)
        grid_.components[i].choices = options.start->components[i].choices;
    }
    may_learn_ = options.sampler != Sampling::vegas && options.adapt_iterations > 0 &&
                 is_learnable(components(), evaluator_.value_count());
    make_sampler();
    if (!options.checkpoint) return;
    between_batches_ = [this] { options_.checkpoint([this](State& state) { transfer(state); }); };
  }
  Integration(Integration const&) = delete;
  Integration& operator=(Integration const&) = delete;

  Grid run() {
    if (options_.resume != nullptr) transfer(*options_.resume);
    if (step_ == Step::peaks) return integrate_by_peaks(options_.resume);
    if (step_ == Step::adaptation && may_learn_) adapt_until_learning();
    if (step_ == Step::peaks) return integrate_by_peaks(nullptr);
    if (step_ == Step::learning) learn();
    if (step_ == Step::trial_of_learning) try_learned_map();
    if (step_ == Step::adaptation) {
      while (!learned_ && schedule_.keeps_adapting()) adapt();
      trainer_.reset();
      if (is_quasi()) {
        use_scrambles();
      } else {
        schedule_.freeze();
      }
      step_ = Step::accumulation;
    }
    if (step_ == Step::accumulation) {
      if (is_quasi()) {
        accumulate_scrambles();
      } else {
        accumulate();
      }
      sampler_.reset();
      summarise();
      step_ = Step::maxima;
    }
    if (!grid_.maxima.bits.empty()) {
      if (!fit_) fit_.emplace(evaluator_, grid_, options_);
      fit_->run(between_batches_);
      grid_.probes = make_probes(evaluator_, grid_);
      require_agreement(grid_.maxima.masses);
      require_agreement(grid_.maxima.screen_coefficients);
    }
    return std::move(grid_);
  }

 private:
  enum class Step : std::uint8_t {
    adaptation,
    peaks,
    learning,
    trial_of_learning,
    accumulation,
    maxima
  };

  std::vector<Component> const& components() const { return evaluator_.components(); }
  bool is_quasi() const { return options_.method == Method::quasi_monte_carlo; }

  /// Between two batches. Each loop below can be entered again from there.
  void transfer(State& state) {
    state(step_, evaluator_.channel_weights());
    bases::transfer(state, grid_);
    if (step_ == Step::peaks) {
      state(map_, peaks_, vegas_);
      return;
    }
    if (step_ == Step::maxima) {
      sampler_.reset();
      if (!fit_) fit_.emplace(evaluator_, grid_, options_);
      state(*fit_);
      return;
    }
    bool has_survey = survey_.has_value();
    state(map_, schedule_, average_, pilot_, has_survey, may_learn_, plan_, vegas_);
    if (step_ == Step::learning) {
      if (!learning_) learning_.emplace(evaluator_, map_, options_, plan_, vegas_);
      state(*learning_);
      return;
    }
    if (state.is_restoring()) make_sampler();
    if (step_ == Step::adaptation) state(*trainer_);
    if (step_ == Step::accumulation && is_quasi()) {
      if (!quasi_schedule_) use_scrambles();
      state(*quasi_schedule_);
    }
    if (has_survey) {
      if (!survey_)
        survey_.emplace(evaluator_.device(), components(),
                        std::vector<double>(components().size()));
      state(*survey_);
    }
    state(*sampler_);
  }

  /// Each rank works the map out for itself, from the sums of all.
  void require_agreement(std::vector<double> const& values) const {
    if (options_.team.is_alone() || options_.team.agree_on(bytes_of(values))) return;
    throw Error("the ranks round differently; run them on one model of device");
  }

  Outcome iterate(std::vector<std::uint64_t> const& pairs, Phase phase) {
    if (!options_.team.is_alone()) require_agreement(map_.to_host().edges);
    Outcome outcome = sampler_->run(pairs, phase, between_batches_);
    result_.calls += outcome.calls * outcome.passes;
    result_.skipped_calls += outcome.skipped;
    return outcome;
  }

  /// For the grid's learned map, if it has one.
  void make_sampler() {
    sampler_.reset();
    learned_.reset();
    if (grid_.learned_map.width > 0) {
      learned_.emplace(evaluator_.device(), grid_.components, map_, grid_.learned_map, grid_.seed);
    }
    sampler_.emplace(evaluator_, map_, learned_ ? &*learned_ : nullptr, histograms_, options_,
                     result_.iterations.size());
  }

  void adapt() {
    Outcome const outcome = iterate(schedule_.pairs(), Phase::adaptation);
    trainer_->refine(map_, sampler_->recording(), outcome);
    adapt_channel_weights(evaluator_.channel_weights(), outcome);
    schedule_.adapted(outcome);
    report_dropped(outcome);
  }

  void adapt_until_learning() {
    while (schedule_.keeps_adapting() && !schedule_.is_roughly_adapted()) adapt();
    may_learn_ = false;
    vegas_ = schedule_.last();
    peaks_ = peaks_worth_maps(evaluator_, map_, options_, vegas_, schedule_.planned_calls(),
                              result_.calls);
    if (!peaks_.empty()) {
      step_ = Step::peaks;
      return;
    }
    auto const plan =
        plan_learning(options_, {components(), evaluator_.feature_count(), evaluator_.cost(),
                                 schedule_.last(), schedule_.planned_calls()});
    if (!plan) return;
    plan_ = *plan;
    Map smooth = smoothed(map_.to_host(), components(), vegas_);
    Buffer<double> edges{evaluator_.device(), smooth.edges};
    map_.swap_edges(edges);
    step_ = Step::learning;
  }

  /// The rest of the work is an integration with a component for each peak. Their maps start from
  /// this one's, which is also what the grid keeps.
  Grid integrate_by_peaks(State* resume) {
    sampler_.reset();
    trainer_.reset();
    ByPeaks parts{integrand_, peaks_};
    Grid start{.components = parts.components(), .map = {map_.bins(), {}}};
    start.result.components.resize(peaks_.size());
    auto const edges = map_.to_host().edges;
    for (std::size_t i = 0; i < peaks_.size(); ++i)
      start.map.edges.insert(start.map.edges.end(), edges.begin(), edges.end());

    Options options = options_for_peaks(options_, vegas_, peaks_.size());
    options.start = &start;
    if (options_.checkpoint) {
      options.checkpoint = [this](StateSaver const& save) {
        options_.checkpoint([&](State& state) {
          transfer(state);
          save(state);
        });
      };
    }
    options.resume = resume;
    // Its adaptation is a part of the search for peaks, and has no rows in the table.
    auto const is_dropped = [](Iteration const& row) { return row.phase == Phase::adaptation; };
    if (options_.progress) {
      options.progress = [&](Iteration const& row) {
        if (!is_dropped(row)) options_.progress(row);
      };
    }
    Result found = integrate(evaluator_.device(), parts, options).result;
    std::erase_if(found.iterations, is_dropped);
    found.iterations.insert(found.iterations.begin(), result_.iterations.begin(),
                            result_.iterations.end());
    found.calls += result_.calls;
    found.skipped_calls += result_.skipped_calls;
    found.components = {found.integral};
    result_ = std::move(found);
    grid_.map = map_.to_host();
    return std::move(grid_);
  }

  void learn() try {
    sampler_.reset();
    if (!learning_) learning_.emplace(evaluator_, map_, options_, plan_, vegas_);
    learning_->run(between_batches_);
    learning_->finish(grid_);
    learning_.reset();
    make_sampler();
    step_ = Step::trial_of_learning;
  } catch (OutOfMemory const& error) {
    throw OutOfMemory(std::string{error.what()} +
                      ". Training a learned sampler takes up to 1.5 GB, and less for fewer events; "
                      "the sampler vegas needs no training");
  }

  /// One iteration shows whether to keep the learned map, and how to share out the calls.
  void try_learned_map() {
    double const calls = least_calls(plan_, components().size());
    Outcome const outcome = iterate(schedule_.pairs_of(calls), Phase::adaptation);
    schedule_ = {adapting_options_, components(), calls};
    schedule_.adapted(outcome);
    report_dropped(outcome);
    step_ = Step::adaptation;
    if (is_worth_keeping(options_, plan_, evaluator_.cost(), vegas_, outcome)) return;
    grid_.learned_map = {};
    grid_.maxima = {};
    make_sampler();
    trainer_.emplace(evaluator_.device(), components(), options_);
    schedule_ = {adapting_options_, components()};
  }

  void accumulate() {
    while (schedule_.keeps_accumulating(average_)) {
      Outcome const outcome = iterate(schedule_.pairs(), Phase::accumulation);
      keep(outcome, schedule_.planned_iterations());
      schedule_.accumulated(outcome, average_);
    }
  }

  void use_scrambles() {
    sampler_->use_quasi_points();
    quasi_schedule_.emplace(options_, schedule_.shares(Phase::accumulation), map_.bins());
  }

  void accumulate_scrambles() {
    QuasiSchedule& schedule = *quasi_schedule_;
    while (schedule.needs_pilot()) {
      while (pilot_.iterations() < QuasiSchedule::scrambles_a_pilot) {
        pilot_.add(iterate(schedule.pairs(), Phase::adaptation));
      }
      schedule.piloted(pilot_);
      report_dropped(pilot_.total());
      pilot_ = Average{options_.method};
    }
    while (schedule.keeps_accumulating(average_)) {
      keep(iterate(schedule.pairs(), Phase::accumulation), schedule.planned_iterations());
    }
  }

  void keep(Outcome const& outcome, int planned_iterations) {
    if (options_.goal == Goal::events && grid_.maxima.masses.empty()) {
      if (!survey_) {
        survey_.emplace(evaluator_.device(), components(),
                        expected_nonzero(outcome, planned_iterations));
      }
      survey_->add(sampler_->recording(), outcome);
    }
    average_.add(outcome);
    Finding const& first = outcome.values.front();
    bool const has_error = options_.method == Method::monte_carlo;
    report({.phase = Phase::accumulation,
            .number = average_.iterations(),
            .calls = outcome.calls,
            .nonzero_calls = first.nonzero,
            .estimate = {first.integral.value, has_error ? first.integral.error : 0},
            .cumulative = average_.integral(),
            .chi2_per_dof = average_.chi2_per_dof()});
  }

  static std::vector<double> expected_nonzero(Outcome const& first, int iterations) {
    double const recorded = std::min(1.0, max_recorded_calls / static_cast<double>(first.calls));
    std::vector<double> nonzero(first.components.size());
    for (std::size_t i = 0; i < nonzero.size(); ++i) {
      nonzero[i] = static_cast<double>(first.components[i].nonzero) * recorded * iterations;
    }
    return nonzero;
  }

  void report_dropped(Outcome const& outcome) {
    Finding const& first = outcome.values.front();
    report({.phase = Phase::adaptation,
            .number = static_cast<int>(result_.iterations.size()) + 1,
            .calls = outcome.calls,
            .nonzero_calls = first.nonzero,
            .estimate = first.integral,
            .cumulative = first.integral});
  }

  void report(Iteration const& row) {
    result_.iterations.push_back(row);
    if (options_.progress) options_.progress(row);
  }

  void summarise() {
    Outcome const& total = average_.total();
    result_.integral = average_.integral();
    for (std::size_t i = 0; i < total.values.size(); ++i)
      result_.integrals.push_back(average_.integral(i));
    result_.correlations = total.correlations;
    result_.chi2_per_dof = average_.chi2_per_dof();
    result_.nonzero_calls = total.values.front().nonzero;
    for (auto const& component : total.components) result_.components.push_back(component.integral);
    auto cell = total.cells.begin();
    for (auto const& spec : histograms_) {
      auto const end = cell + static_cast<std::ptrdiff_t>(spec.cells());
      result_.histograms.push_back({spec, {cell, end}});
      cell = end;
    }
    result_.warnings = find_warnings(options_, average_, result_);
    grid_.map = map_.to_host();
    grid_.channel_weights = evaluator_.channel_weights();
    if (survey_) {
      grid_.maxima = survey_->maxima();
    } else if (options_.goal == Goal::events && total.values.front().absolute_integral > 0) {
      complete_learned_maxima(total, grid_.maxima);
    } else {
      grid_.maxima = {};
    }
    std::ranges::move(find_singular_limits(evaluator_, grid_),
                      std::back_inserter(result_.warnings));
  }

  Integrand& integrand_;
  Options const& options_;
  Options adapting_options_;
  std::vector<HistogramSpec> histograms_;
  Evaluator evaluator_;
  DeviceMap map_;
  std::optional<LearnedMap> learned_;
  std::optional<Sampler> sampler_;
  Schedule schedule_;
  std::optional<QuasiSchedule> quasi_schedule_;
  std::optional<MapTrainer> trainer_;
  /// Whether it is still open if a map will be learned.
  bool may_learn_ = false;
  std::vector<Peak> peaks_;
  LearningPlan plan_;
  /// The last iteration with the one VEGAS map.
  Outcome vegas_;
  std::optional<Learning> learning_;
  Average average_;
  Average pilot_;
  std::optional<Survey> survey_;
  Grid grid_;
  Result& result_ = grid_.result;
  std::optional<MaximaFit> fit_;
  Step step_ = Step::adaptation;
  std::function<void()> between_batches_;
};

}  // namespace

Grid integrate(Device const& device, Integrand& integrand, Options const& options) {
  return Integration{device, integrand, options}.run();
}

}  // namespace wellspring::bases
