#include "sampler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

#include "learning/learned_map.hpp"
#include "wellspring/bases/detail/fused_kernels.hpp"

namespace wellspring::bases::detail {
namespace {

/// Long tails make the variances of small hypercubes mere noise.
Strata::Settings strata_for(Goal goal) {
  return goal == Goal::events ? Strata::Settings{32, 0.75} : Strata::Settings{5, 0.9};
}

/// New units for the integrands, for their blend, and for the sums of that.
constexpr int most_passes = 6;

/// Along a single axis, one cell would hold a step or a singularity, and one pair all its variance.
std::uint32_t count_cell_axes(Component const& component) {
  int const axes = count_stratified(component);
  return axes > 1 ? axes : 0;
}

/// A small iteration is over sooner on a GPU if it has more threads, with less to do.
std::uint32_t choose_chunk(std::vector<std::uint64_t> const& pairs) {
  std::uint64_t const total = std::accumulate(pairs.begin(), pairs.end(), std::uint64_t{0});
  return std::bit_floor(std::clamp<std::uint64_t>(total / 2048, 4, most_pairs_a_chunk));
}

std::uint32_t copies_of_sums(std::size_t components) {
  return std::bit_floor(std::clamp<std::size_t>(1024 / components, 1, 64));
}

ComponentOutcome outcome_of(double const* sum, Tally const& tally, std::uint64_t calls,
                            double unit) {
  auto const count = static_cast<double>(calls);
  double const variance = sum[Sum::variance];
  double const boosted = sum[Sum::boosted_variance];
  ComponentOutcome outcome;
  outcome.calls = calls;
  outcome.nonzero = tally.nonzero;
  outcome.integral = {sum[Sum::weights] / count * unit, std::sqrt(variance) / count * unit};
  outcome.absolute_integral = sum[Sum::absolute_weights] / count * unit;
  outcome.largest_weight = from_bits(tally.largest_weight);
  outcome.largest_term = outcome.largest_weight / count;
  outcome.peak_error = std::sqrt(std::sqrt(sum[Sum::squared_variance])) / count * unit;
  outcome.spread = std::sqrt(2 * sum[Sum::even_variance] / count) * unit;
  if (variance > 0) outcome.variance_over_even = variance / sum[Sum::even_variance];
  // The variance's derivative by the uneven part of the pairs is proportional to this.
  outcome.gain_from_uneven = variance > 0 ? (variance - boosted) / (variance + boosted) : 0;
  return outcome;
}

}  // namespace

Sampler::Sampler(Evaluator& evaluator, DeviceMap const& map, LearnedMap* learned,
                 std::vector<HistogramSpec> histograms, Options const& options,
                 std::uint32_t iterations)
    : evaluator_{&evaluator},
      map_{&map},
      learned_{learned},
      options_{&options},
      number_{iterations},
      strata_{evaluator.device(), evaluator.components(), strata_for(options.goal)},
      shares_on_device_{evaluator.device()},
      copies_{copies_of_sums(evaluator.components().size())},
      sums_{evaluator.device(), evaluator.components().size() * copies_ * Sum::count},
      tallies_{evaluator.device(), evaluator.components().size() * copies_},
      records_{evaluator.device()},
      histograms_{evaluator.device(), std::move(histograms), 1, Moments::weights_only},
      pairs_{evaluator.device()},
      jacobians_{evaluator.device()} {
  for (auto const& spec : histograms_.specs()) observables_ += spec.y.edges.empty() ? 1 : 2;
  if (evaluator.value_count() > 1) value_sums_.emplace(evaluator.device(), evaluator.value_count());
  if (evaluator.has_histogram_factors()) {
    factor_column_ = observables_;
    observables_ += static_cast<int>(histograms_.specs().size());
  }
}

void Sampler::use_quasi_points() {
  sobol_.emplace(evaluator_->device(), evaluator_->components());
  strata_ = Strata{evaluator_->device(), evaluator_->components(), {max_calls_an_iteration, 1}};
}

Outcome Sampler::run(std::vector<std::uint64_t> const& pairs, Phase phase,
                     std::function<void()> const& between_batches) {
  if (!is_restored_) {
    ++number_;
    component_pairs_ = pairs;
    phase_ = phase;
    passes_ = 0;
  }
  std::vector<Tally> tallies;
  for (bool is_usable = false; !is_usable; ++passes_) {
    if (passes_ == most_passes)
      throw Error("the integrand gives other values each time that it is called at a point");
    if (!std::exchange(is_restored_, false)) begin_pass();
    sample(between_batches);
    options_->team.join_totals(*this);
    tallies = read_tallies();
    if (!options_->skip_non_finite) refuse_non_finite(tallies);
    is_usable = (!value_sums_ || value_sums_->finish(trains())) && !rescale(tallies);
  }
  Outcome outcome = read_outcome(tallies);
  outcome.passes = passes_;
  // The first of several integrands must not draw the points away from the others.
  if (trains() || !value_sums_) strata_.learn(outcome, phase_ == Phase::adaptation ? 0.1 : 0.6);
  return outcome;
}

void Sampler::begin_pass() {
  if (sobol_) sobol_view_ = sobol_->scramble(options_->seed, number_);
  lay_out(phase_ == Phase::adaptation ? trains() : options_->goal == Goal::events);
  sums_.reset();
  tallies_.zero();
  if (fills()) histograms_.reset();
  if (value_sums_) value_sums_->reset();
  next_chunk_ = 0;
}

void Sampler::lay_out(bool records) {
  auto const& pairs = component_pairs_;
  strata_.allocate(pairs);
  std::uint32_t const pairs_a_chunk = choose_chunk(pairs);
  shares_.assign(pairs.size() + 1, Share{});
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    shares_[i].pairs_a_cube = static_cast<double>(pairs[i]) / strata_.cubes().count(i);
    if (strata_.spread(i) > 0)
      shares_[i].inverse_spread = std::min(unit_ / strata_.spread(i), 1e200);
    shares_[i].cell_axes = sobol_ ? 0 : count_cell_axes(evaluator_->components()[i]);
    shares_[i + 1].first_pair = shares_[i].first_pair + pairs[i];
    shares_[i + 1].first_chunk = shares_[i].first_chunk + divide_up(pairs[i], pairs_a_chunk);
  }
  shares_on_device_.assign(shares_);

  std::uint64_t const last_pair = shares_.back().first_pair - 1;
  auto const thinning = static_cast<int>(std::bit_width(last_pair / (max_recorded_calls / 2)));
  records_.resize(records ? (last_pair >> thinning) + 1 : 0);
  records_.zero();
  view_ = {.map = learned_ != nullptr ? learned_->identity() : map_->view(),
           .cubes = strata_.cubes().view(),
           .shares = shares_on_device_.data(),
           .first_pair = strata_.first_pair(),
           .seed = options_->seed,
           .number = number_,
           .pairs_a_chunk = pairs_a_chunk,
           .inverse_unit = 1 / unit_,
           .copies = copies_,
           .tallies = tallies_.data(),
           .spreads = strata_.spreads(),
           .records = records ? records_.data() : nullptr,
           .thinning = thinning};
}

void Sampler::sample(std::function<void()> const& between_batches) {
  FusedKernels const* const fused = sobol_ || learned_ != nullptr ? nullptr : evaluator_->fused();
  std::size_t const capacity =
      fused != nullptr ? evaluator_->fused_capacity() : evaluator_->capacity();
  std::uint64_t const step = capacity / view_.pairs_a_chunk / 2;
  std::uint64_t const total = shares_.back().first_chunk;
  while (next_chunk_ < total) {
    if (options_->interrupt) options_->interrupt();
    auto const [first, chunks, end] = options_->team.next_round(next_chunk_, total, step);
    view_.sums = sums_.view(chunks);
    if (fills()) view_.histograms = histograms_.view(chunks * view_.pairs_a_chunk);
    if (chunks > 0 && fused != nullptr) {
      fused->accumulate(evaluator_->device(), view_, first, chunks);
    } else if (chunks > 0) {
      sample_batch(first, chunks);
    }
    next_chunk_ = end;
    // Or a GPU's queue would run far ahead of the clock.
    if (end < total && (options_->interrupt || between_batches)) evaluator_->device().synchronize();
    if (between_batches) between_batches();
  }
}

void Sampler::visit_totals(TotalsVisitor const& visit) {
  sums_.visit_totals(visit);
  visit_tallies(tallies_, visit);
  strata_.visit_totals(visit);
  if (fills()) histograms_.visit_totals(visit);
  if (value_sums_) value_sums_->visit_totals(visit);
}

void Sampler::transfer(State& state) {
  state(number_, unit_, component_pairs_, phase_, passes_, strata_);
  if (value_sums_) state(*value_sums_);
  if (state.is_restoring()) {
    begin_pass();
    is_restored_ = true;
  }
  state(next_chunk_);
  strata_.transfer_layout(state);
  visit_totals(state.totals(options_->team));
  transfer_records(state);
}

/// One rank has each record, and the others zeros, so they add up like totals.
void Sampler::transfer_records(State& state) {
  std::size_t const bytes = records_.size() * sizeof(Record);
  std::vector<std::uint64_t> words(bytes / sizeof(std::uint64_t));
  records_.device().copy_to_host(words.data(), records_.data(), bytes);
  state.totals(options_->team)(words, Combine::add);
  if (state.is_restoring()) records_.device().copy_to_device(records_.data(), words.data(), bytes);
}

std::vector<Tally> Sampler::read_tallies() const {
  auto const copies = tallies_.to_host();
  std::vector<Tally> tallies(copies.size() / copies_);
  for (std::size_t i = 0; i < copies.size(); ++i) {
    Tally& tally = tallies[i / copies_];
    tally.nonzero += copies[i].nonzero;
    tally.non_finite += copies[i].non_finite;
    tally.first_non_finite = std::max(tally.first_non_finite, copies[i].first_non_finite);
    tally.largest_weight = std::max(tally.largest_weight, copies[i].largest_weight);
  }
  return tallies;
}

/// Picks a new unit if the fourth powers of the weights may have left the range of a double.
bool Sampler::rescale(std::vector<Tally> const& tallies) {
  double const largest =
      from_bits(std::ranges::max(tallies, {}, &Tally::largest_weight).largest_weight);
  if (largest == 0 || std::abs(std::ilogb(largest) - std::ilogb(unit_)) < 150) return false;
  unit_ = std::ldexp(1.0, std::clamp(std::ilogb(largest), -1000, 1000));
  return true;
}

Outcome Sampler::read_outcome(std::vector<Tally> const& tallies) const {
  auto const totals = sums_.totals();
  Outcome outcome;
  for (std::size_t i = 0; i < tallies.size(); ++i) {
    double sum[Sum::count] = {};
    std::size_t const length = copies_ * Sum::count;
    for (std::size_t k = 0; k < length; ++k) sum[k % Sum::count] += totals[i * length + k];
    std::uint64_t const calls = 2 * (shares_[i + 1].first_pair - shares_[i].first_pair);
    auto const& found = outcome.components.emplace_back(outcome_of(sum, tallies[i], calls, unit_));
    outcome.calls += calls;
    outcome.add(found);
    outcome.skipped += tallies[i].non_finite;
  }
  outcome.values = value_sums_ ? value_sums_->findings() : std::vector<Finding>{outcome};
  outcome.correlations = value_sums_ ? value_sums_->correlations() : std::vector{1.0};
  for (auto const& found : outcome.values) {
    if (!std::isfinite(found.absolute_integral)) {
      throw Error("the integral is too large for double precision");
    }
  }
  if (!fills()) return outcome;
  auto const layers = histograms_.to_host();
  for (auto const& histogram : layers.front()) {
    for (auto const& cell : histogram.cells) {
      outcome.cells.push_back({cell.sum_w * unit_, std::sqrt(cell.sum_w2) * unit_});
    }
  }
  return outcome;
}

void Sampler::refuse_non_finite(std::vector<Tally> const& tallies) {
  auto const first =
      std::ranges::find_if(tallies, [](auto& tally) { return tally.non_finite > 0; });
  if (first == tallies.end()) return;
  std::uint64_t count = 0;
  for (auto const& tally : tallies) count += tally.non_finite;
  Share const& share = shares_[first - tallies.begin()];
  std::uint64_t const point = ~first->first_non_finite;
  std::uint64_t const first_pair =
      draw_batch(share.first_chunk + (point / 2 - share.first_pair) / view_.pairs_a_chunk, 1);
  throw Error(fmt::format(
      "the integrand is not finite at {} of an iteration's {} points, first at {}; the option "
      "skip_non_finite takes such points as zero",
      count, 2 * shares_.back().first_pair,
      describe_point(evaluator_->components(), evaluator_->points(), point - 2 * first_pair)));
}

}  // namespace wellspring::bases::detail
