#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "unweighter.hpp"
#include "wellspring/core/launch.hpp"

namespace wellspring::spring {
namespace {

using bases::PointId;
using bases::detail::is_finite;
using bases::detail::TrialRange;
using bases::detail::TrialView;

constexpr std::uint32_t no_winner = 0xFFFFFFFF;
constexpr std::size_t events_a_run = 32;

struct Count {
  enum : int { trials, overweight, negative, failures, largest_excess, non_finite, count };
};
struct Sum {
  enum : int { squared_trials, excess, squared_excess, signed_excess, count };
};

struct OpenEvent {
  std::uint32_t* winners;

  WS_HOST_DEVICE void operator()(std::size_t event) const { winners[event] = no_winner; }
};

/// A value that is not finite wins too, so that it is an error for every batch size or for none.
struct JudgeTrial {
  TrialView trials;
  TrialRange range;
  double const* ratios;
  bool skip_non_finite;
  std::uint32_t* winners;

  WS_HOST_DEVICE void operator()(std::size_t slot) const {
    double const ratio = std::abs(ratios[slot]);
    if (ratio == 0) return;
    PointId const id = range.id(slot);
    if (is_finite(ratio) ? ratio > trials.threshold(id) : !skip_non_finite) {
      atomic_min(winners + range.event(slot), id.sub_index);
    }
  }
};

struct KeepWinner {
  TrialRange range;
  double const* ratios;
  std::uint32_t const* winners;
  double* event_ratios;

  WS_HOST_DEVICE void operator()(std::size_t slot) const {
    std::uint32_t const event = range.event(slot);
    if (winners[event] == range.id(slot).sub_index) event_ratios[event] = ratios[slot];
  }
};

/// Lists the events that have no winner yet, in any order.
struct ListOpen {
  std::uint32_t const* open;  // null for all
  std::size_t count;
  std::uint32_t const* winners;
  std::uint32_t* still_open;
  std::uint32_t* still_open_count;

  WS_HOST_DEVICE void operator()(std::size_t run) const {
    std::size_t const begin = run * events_a_run;
    std::size_t const end = smaller(count, begin + events_a_run);
    auto const event = [&](std::size_t i) { return open != nullptr ? open[i] : i; };
    std::uint32_t found = 0;
    for (std::size_t i = begin; i < end; ++i) found += winners[event(i)] == no_winner;
    if (found == 0) return;
    std::uint32_t place = atomic_add(still_open_count, found);
    for (std::size_t i = begin; i < end; ++i) {
      if (winners[event(i)] == no_winner) still_open[place++] = event(i);
    }
  }
};

struct BuildEvent {
  TrialView trials;
  TrialRange range;
  std::uint32_t const* winners;
  double const* ratios;
  double unit_weight;
  bases::detail::PointWriter points;
  double* weights;

  WS_HOST_DEVICE void operator()(std::size_t event) const {
    PointId const id{range.number(event), winners[event]};
    std::uint32_t const cube = trials.cube(id);
    std::uint32_t const component = trials.cubes.component_of(cube);
    points.ids[event] = id;
    points.components[event] = component;
    trials.draw(id, component, cube, trials.cubes.axes[component].count,
                [&](int axis) -> double& { return points.x(event, axis); });
    weights[event] =
        std::copysign(unit_weight * larger(1.0, std::abs(ratios[event])), ratios[event]);
  }
};

struct CountEvents {
  Span<std::uint32_t const> winners;
  double const* ratios;
  std::uint32_t trials_a_cube;
  std::uint64_t* counts;
  SumArrayView sums;

  WS_HOST_DEVICE void operator()(std::size_t run) const {
    std::uint64_t trials = 0;
    std::uint64_t negative = 0;
    std::uint64_t failures = 0;
    std::size_t const end = smaller(winners.size(), (run + 1) * events_a_run);
    for (std::size_t event = run * events_a_run; event < end; ++event) {
      trials += winners[event];
      negative += ratios[event] < 0;
      if (trials_a_cube > 0) {
        failures += (winners[event] - 1) / trials_a_cube;
        sums.add(Sum::squared_trials, square(static_cast<double>(winners[event])));
      }
      double const excess = std::abs(ratios[event]) - 1;
      if (!is_finite(excess)) {
        atomic_max(counts + Count::non_finite, ~std::uint64_t{event});
      } else if (excess > 0) {
        atomic_add(counts + Count::overweight, 1);
        atomic_max(counts + Count::largest_excess, to_bits(excess));
        sums.add(Sum::excess, excess);
        sums.add(Sum::squared_excess, square(excess));
        sums.add(Sum::signed_excess, std::copysign(excess, ratios[event]));
      }
    }
    atomic_add(counts + Count::trials, trials);
    if (negative > 0) atomic_add(counts + Count::negative, negative);
    if (failures > 0) atomic_add(counts + Count::failures, failures);
  }
};

std::uint32_t trials_a_cube(Options const& options, double efficiency) {
  if (options.cell_choice == CellChoice::maximum) return 0;
  if (options.retry_limit > 0) return options.retry_limit;
  return static_cast<std::uint32_t>(std::min(1000 / efficiency, 1e9));
}

}  // namespace

Unweighter::Unweighter(bases::detail::Evaluator& evaluator, bases::Grid const& grid,
                       Options const& options)
    : evaluator_{&evaluator},
      efficiency_{grid.maxima.efficiency},
      skip_non_finite_{grid.skip_non_finite},
      progress_{options.progress},
      trials_{
          evaluator,
          grid,
          {options.seed, Stage::trial, Stage::trial_spare, trials_a_cube(options, efficiency_)}},
      winners_{evaluator.device()},
      ratios_{evaluator.device()},
      open_{evaluator.device()},
      still_open_{evaluator.device()},
      open_count_{evaluator.device(), 1},
      points_{evaluator.device(), evaluator.points().dimension()},
      weights_{evaluator.device()},
      counts_{evaluator.device(), Count::count},
      sums_{evaluator.device(), Sum::count} {
  counts_.zero();
}

/// With c copies at efficiency e, about c e / 2 of the trials come after their event's winner.
/// More copies than that makes cheap are taken only to fill a device that would else stand idle.
std::uint32_t Unweighter::copies_for(std::uint32_t open) const {
  Device const& device = evaluator_->device();
  auto const capacity = static_cast<double>(evaluator_->capacity());
  // Few points of a costly integrand are enough for that.
  double const each =
      (device.is_gpu() ? 2048 : 256) * std::clamp(2e6 / evaluator_->cost(), 1.0 / 32, 1.0);
  double const busy = std::min(capacity, each * device.concurrency());
  double const cheap = std::min(0.05 / efficiency_, capacity / open);
  double const useful = (device.is_gpu() ? 16 : 2) / efficiency_;
  return static_cast<std::uint32_t>(std::max({1.0, cheap, std::min(busy / open, useful)}));
}

std::uint32_t Unweighter::run_round(TrialRange range, std::uint32_t open) {
  Device const& device = evaluator_->device();
  std::uint32_t const slots = open * range.copies;
  for (; range.first_slot < slots; range.first_slot += range.size) {
    range.size = std::min<std::size_t>(slots - range.first_slot, evaluator_->capacity());
    double const* const ratios = trials_.weigh(range);
    launch(device, range.size,
           JudgeTrial{trials_.view(), range, ratios, skip_non_finite_, winners_.data()});
    launch(device, range.size, KeepWinner{range, ratios, winners_.data(), ratios_.data()});
  }
  calls_ += slots;
  open_count_.zero();
  launch(device, divide_up(open, events_a_run),
         ListOpen{range.events, open, winners_.data(), still_open_.data(), open_count_.data()});
  std::swap(open_, still_open_);
  return open_count_.read(0);
}

EventsView Unweighter::generate(std::uint64_t first, std::uint32_t count,
                                std::uint32_t const* offsets) {
  for (auto* buffer : {&winners_, &open_, &still_open_}) buffer->resize(count);
  ratios_.resize(count);
  launch(evaluator_->device(), count, OpenEvent{winners_.data()});

  double const most_trials = std::min(1e5 / efficiency_ + 1e7, 4e9);
  TrialRange range{.first_number = first, .offsets = offsets};
  for (std::uint32_t open = count; open > 0;) {
    if (range.first_trial > most_trials) {
      throw Error("an event has made " + std::to_string(range.first_trial) +
                  " trials without success; the grid is too poor to generate from");
    }
    range.copies = copies_for(open);
    open = run_round(range, open);
    range.events = open_.data();
    range.first_trial += range.copies;
    if (progress_) progress_(events_ + count - open);
  }
  return build_events(range, count);
}

EventsView Unweighter::build_events(TrialRange const& range, std::uint32_t count) {
  std::uint64_t const first = range.first_number;
  Device const& device = evaluator_->device();
  TrialView const& trials = trials_.view();
  weights_.resize(count);
  bases::detail::PointWriter const points = points_.reset(count);
  launch(device, count,
         BuildEvent{trials, range, winners_.data(), ratios_.data(), unit_weight(), points,
                    weights_.data()});
  trials_.complete(points, count);
  device.zero(counts_.data() + Count::non_finite, sizeof(std::uint64_t));
  launch(device, divide_up(count, events_a_run),
         CountEvents{winners_.span(), ratios_.data(), trials.trials_a_cube, counts_.data(),
                     sums_.view(count)});
  events_ += count;
  if (std::uint64_t const flag = counts_.read(Count::non_finite); flag != 0) {
    throw Error("the integrand is not finite in a trial of event " + std::to_string(first + ~flag) +
                ", at " + describe_point(evaluator_->components(), points_, ~flag) +
                "; a grid made with skip_non_finite takes such points as zero");
  }
  return {evaluator_->to_events(points_.view(trials.seed, trials.spare_stage)), first,
          weights_.data(), winners_.data()};
}

void Unweighter::visit_totals(TotalsVisitor const& visit) {
  auto counts = counts_.to_host();
  visit(std::span{counts}.first(Count::largest_excess), Combine::add);
  visit(std::span{counts}.subspan(Count::largest_excess, 1), Combine::maximum);
  counts_.assign(counts);
  wellspring::visit_totals({&events_, &calls_}, Combine::add, visit);
  sums_.visit_totals(visit);
}

EventSums Unweighter::sums() const {
  auto const counts = counts_.to_host();
  auto const totals = sums_.totals();
  return {.events = events_,
          .calls = calls_,
          .trials = counts[Count::trials],
          .overweight = counts[Count::overweight],
          .negative = counts[Count::negative],
          .failures = counts[Count::failures],
          .squared_trials = totals[Sum::squared_trials],
          .excess = totals[Sum::excess],
          .squared_excess = totals[Sum::squared_excess],
          .signed_excess = totals[Sum::signed_excess],
          .largest_excess = from_bits(counts[Count::largest_excess])};
}

}  // namespace wellspring::spring
