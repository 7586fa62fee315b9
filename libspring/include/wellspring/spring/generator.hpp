#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "wellspring/bases/grid.hpp"
#include "wellspring/bases/integrand.hpp"
#include "wellspring/core/device.hpp"
#include "wellspring/core/span.hpp"
#include "wellspring/core/totals.hpp"

namespace wellspring::spring {

enum class CellChoice {
  /// Each trial draws a hypercube in proportion to its maximum. Exact for any positive maxima.
  maximum,
  /// The classic SPRING: an event draws a hypercube by its integral, and retries there. This
  /// freezes the grid's noise into every sample.
  integral,
};

struct Options {
  std::uint64_t seed = 1;
  CellChoice cell_choice = CellChoice::maximum;
  /// With CellChoice::integral, an event that has made this many trials in one hypercube counts a
  /// failure and draws another. 0 takes 1000 times the mean trials of an event.
  std::uint32_t retry_limit = 0;
  /// The maximum number of trials evaluated at once, and of events handed out at once; 0 chooses.
  std::size_t batch = 0;
  /// Called after each round of trials with the events made so far. It may throw to stop the run.
  std::function<void(std::uint64_t events)> progress = {};
};

/// Events in the order of their numbers, in the device's memory.
struct EventsView {
  /// The accepted points, not sorted by component. `points.size` is the number of events.
  bases::PointsView points;
  std::uint64_t first_number = 0;
  /// The sign, times the integral of the maxima, times max(1, weight / maximum). The integral is
  /// the sum of the weights over the sum of the trials.
  double const* weights = nullptr;
  /// The number of the trial that was accepted, from 1.
  std::uint32_t const* trials = nullptr;

  WS_INLINE std::size_t size() const { return points.size; }
  WS_INLINE std::uint64_t number(std::size_t slot) const { return first_number + slot; }
};

/// Of all the events that a generator has made.
struct Statistics {
  std::uint64_t events = 0;
  /// The sum of the events' trials.
  std::uint64_t trials = 0;
  /// Trials evaluated, with those that came after an event's accepted one. Depends on the batch.
  std::uint64_t calls = 0;
  std::uint64_t overweight_events = 0;
  std::uint64_t negative_events = 0;
  /// Hypercubes given up at the retry limit.
  std::uint64_t failures = 0;
  double sum_of_weights = 0;
  /// The trials' own estimate, independent of the grid's.
  bases::Estimate integral;
  /// Events over trials.
  double efficiency = 0;
  /// The part of the absolute integral that lies above the maxima.
  double overweight_share = 0;
  /// The largest weight in units of the usual one.
  double largest_overweight = 0;
  /// The effective sample size over the number of events, ignoring signs.
  double effective_fraction = 0;
  std::vector<std::string> warnings;
};

/// Draws unweighted events. Event k depends on the grid, the seed, the cell choice and k alone.
class Generator {
 public:
  /// The integrand must outlive the generator; the grid need not. Throws InputError if the grid
  /// cannot make events, or if its probe points show that it belongs to another integrand.
  Generator(Device const& device, bases::Integrand& integrand, bases::Grid const& grid,
            Options const& options = {});
  Generator(Generator&&) noexcept;
  Generator& operator=(Generator&&) noexcept;
  ~Generator();

  /// The weight of a positive event that is not overweight: the integral of the maxima.
  double unit_weight() const;

  /// Events `first` to `first + count - 1`, at most bases::max_batch of them. Memory grows with
  /// `count`. The view holds until the next call.
  EventsView generate(std::uint64_t first, std::size_t count);
  /// The events with the numbers `first` + `offsets[i]`, in that order. The offsets are in the
  /// device's memory. The view's `number` does not hold.
  EventsView generate_some(std::uint64_t first, Span<std::uint32_t const> offsets);
  /// Any number of events, handed to `take` a batch at a time, in order.
  void generate(std::uint64_t first, std::uint64_t count,
                std::function<void(EventsView const&)> const& take);

  Statistics statistics() const;
  /// Offers the counters behind the statistics to MPI reduction and to checkpoints.
  void visit_totals(TotalsVisitor const& visit);

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

/// Events copied to the host.
struct Sample {
  /// The largest dimension of any component.
  int dimension = 0;
  /// Of each event in turn; 0 along the axes that its component lacks.
  std::vector<double> coordinates;
  std::vector<std::uint32_t> components;
  std::vector<double> weights;
  std::vector<std::uint32_t> trials;
  Statistics statistics;

  std::size_t size() const { return weights.size(); }
  double x(std::size_t event, int axis) const { return coordinates[event * dimension + axis]; }
};

/// The first `count` events of a new generator.
Sample sample(Device const& device, bases::Integrand& integrand, bases::Grid const& grid,
              std::size_t count, Options const& options = {});

}  // namespace wellspring::spring
