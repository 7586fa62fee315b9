#include "wellspring/spring/generator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "unweighter.hpp"
#include "wellspring/bases/detail/probes.hpp"
#include "wellspring/bases/integrate.hpp"

namespace wellspring::spring {
namespace {

/// With fewer events, their estimate is too far from normal to be compared with the grid's.
constexpr std::uint64_t events_to_compare = 100;

bases::detail::Evaluator& checked(bases::detail::Evaluator& evaluator, bases::Grid const& grid) {
  if (grid.result.nonzero_calls == 0) {
    throw InputError(
        "no events can be made: the integrand was zero at every point of the grid's result");
  }
  if (grid.maxima.bits.empty()) {
    throw InputError("no events can be made: the grid has no maxima; integrate with Goal::events");
  }
  bases::detail::check_probes(evaluator, grid);
  return evaluator;
}

void check_numbers(std::uint64_t first, std::uint64_t count) {
  if (count > 0 && count - 1 > std::numeric_limits<std::uint64_t>::max() - first) {
    throw InputError(fmt::format("{} events from number {} go beyond 2^64 - 1", count, first));
  }
}

Statistics statistics_of(EventSums const& sums, double unit_weight) {
  if (sums.events == 0) return {};
  auto const events = static_cast<double>(sums.events);
  auto const trials = static_cast<double>(sums.trials);
  double const weights = events - 2 * static_cast<double>(sums.negative) + sums.signed_excess;
  double const squares = events + 2 * sums.excess + sums.squared_excess;
  double const mean = weights / trials;
  // Events that stay in their hypercubes have trials that vary more than geometrically.
  double const wider = std::max(0.0, sums.squared_trials - trials * (2 * trials / events - 1));
  // One more trial's worth of variance keeps the error from being 0 when all were accepted.
  double const error =
      std::sqrt(std::max(0.0, squares - weights * mean) + square(mean) * (wider + 1)) / trials;
  return {.events = sums.events,
          .trials = sums.trials,
          .calls = sums.calls,
          .overweight_events = sums.overweight,
          .negative_events = sums.negative,
          .failures = sums.failures,
          .sum_of_weights = weights * unit_weight,
          .integral = {mean * unit_weight, error * unit_weight},
          .efficiency = events / trials,
          .overweight_share = sums.excess / (events + sums.excess),
          .largest_overweight = 1 + sums.largest_excess,
          .effective_fraction = square(events + sums.excess) / (squares * events)};
}

void add_warnings(Statistics& statistics, bases::Estimate const& grid) {
  bases::Estimate const& own = statistics.integral;
  double const pull = std::abs(own.value - grid.value) / std::hypot(own.error, grid.error);
  if (statistics.events >= events_to_compare && pull > 4) {
    statistics.warnings.push_back(fmt::format(
        "the trials give the integral {:.6g} +- {:.2g}, which is {:.1f} standard deviations from "
        "the grid's {:.6g} +- {:.2g}",
        own.value, own.error, pull, grid.value, grid.error));
  }
  if (statistics.overweight_share > 0.01) {
    statistics.warnings.push_back(fmt::format(
        "{:.1f}% of the integral lies above the maxima, in {} events of up to {:.3g} times the "
        "usual weight; use the events' weights, or make the grid with more calls",
        100 * statistics.overweight_share, statistics.overweight_events,
        statistics.largest_overweight));
  }
  if (statistics.failures > 0) {
    statistics.warnings.push_back(
        fmt::format("{} times, an event reached the retry limit and drew another hypercube",
                    statistics.failures));
  }
}

}  // namespace

class Generator::Implementation {
 public:
  Implementation(Device const& device, bases::Integrand& integrand, bases::Grid const& grid,
                 Options const& options)
      : evaluator{device, integrand, options.batch},
        unweighter{checked(evaluator, grid), grid, options},
        grid_integral{grid.result.integral},
        events_a_batch{options.batch > 0 ? options.batch
                                         : std::min<std::size_t>(evaluator.capacity(), 1 << 20)} {}

  bases::detail::Evaluator evaluator;
  Unweighter unweighter;
  bases::Estimate grid_integral;
  std::size_t events_a_batch;
};

Generator::Generator(Device const& device, bases::Integrand& integrand, bases::Grid const& grid,
                     Options const& options)
    : implementation_{std::make_unique<Implementation>(device, integrand, grid, options)} {}
Generator::Generator(Generator&&) noexcept = default;
Generator& Generator::operator=(Generator&&) noexcept = default;
Generator::~Generator() = default;

double Generator::unit_weight() const { return implementation_->unweighter.unit_weight(); }

EventsView Generator::generate(std::uint64_t first, std::size_t count) {
  check_numbers(first, count);
  if (count > bases::max_batch) {
    throw InputError(
        fmt::format("{} events were asked for at once; the limit is {}", count, bases::max_batch));
  }
  return implementation_->unweighter.generate(first, static_cast<std::uint32_t>(count));
}

EventsView Generator::generate_some(std::uint64_t first, Span<std::uint32_t const> offsets) {
  WS_EXPECT(offsets.size() <= bases::max_batch);
  return implementation_->unweighter.generate(first, static_cast<std::uint32_t>(offsets.size()),
                                              offsets.data());
}

void Generator::generate(std::uint64_t first, std::uint64_t count,
                         std::function<void(EventsView const&)> const& take) {
  check_numbers(first, count);
  for (std::uint64_t done = 0; done < count;) {
    std::size_t const size = std::min(count - done, implementation_->events_a_batch);
    take(generate(first + done, size));
    done += size;
  }
}

void Generator::visit_totals(TotalsVisitor const& visit) {
  implementation_->unweighter.visit_totals(visit);
}

Statistics Generator::statistics() const {
  Statistics statistics = statistics_of(implementation_->unweighter.sums(), unit_weight());
  add_warnings(statistics, implementation_->grid_integral);
  return statistics;
}

}  // namespace wellspring::spring
