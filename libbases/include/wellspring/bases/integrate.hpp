#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "wellspring/bases/grid.hpp"
#include "wellspring/bases/integrand.hpp"
#include "wellspring/core/device.hpp"
#include "wellspring/core/state.hpp"
#include "wellspring/core/team.hpp"

namespace wellspring::bases {

inline constexpr std::uint64_t min_calls_a_component = 64;
inline constexpr std::uint64_t max_calls_an_iteration = std::uint64_t{1} << 40;
inline constexpr std::uint64_t max_calls_a_scramble = std::uint64_t{1} << 32;
inline constexpr int max_iterations = 100'000;
inline constexpr std::size_t max_batch = std::size_t{1} << 26;

enum class Goal {
  events,    ///< train the map against the largest weights, and find maxima for spring
  integral,  ///< the smallest error for the calls; the grid cannot make events
};

/// The points of the accumulation.
enum class Method {
  monte_carlo,        ///< stratified random ones
  quasi_monte_carlo,  ///< Sobol's, with a new scramble in each iteration
};

/// How the points come to follow the integrand.
enum class Sampling {
  automatic,  ///< `learned` where that is expected to shorten the job, and else `vegas`
  vegas,      ///< a map for each axis
  learned,    ///< before those, a network that draws each axis given the earlier ones
};

/// Every setting before `batch` decides the result; the device does not.
struct Options {
  std::uint64_t seed = 1;
  Goal goal = Goal::events;
  Method method = Method::monte_carlo;
  Sampling sampler = Sampling::automatic;
  /// How many events the grid is for, which decides how much training pays. 0 means a few.
  std::uint64_t events = 0;

  /// The accumulation stops once its error is within either of these. With both at 0, both phases
  /// run to their iteration limits.
  double precision = 1e-3;
  double absolute_precision = 0;
  /// The maximum number of iterations of the accumulation.
  int iterations = 100;
  /// Calls in each iteration of the accumulation, rounded down to even, or for quasi-Monte Carlo
  /// to a power of two in each component. 0 sizes them as needed.
  std::uint64_t calls = 0;

  /// The adaptation stops when one iteration reaches this relative error. With 0, it stops when it
  /// has cost a fair part of what the accumulation will.
  double adapt_precision = 0;
  int adapt_iterations = 50;
  /// 0 takes `calls`; if that is 0 too, iterations start small and grow.
  std::uint64_t adapt_calls = 0;
  /// Bins of the map along each axis; 0 chooses.
  int bins = 0;
  /// A grid of the same shape whose map to start from. It must outlive the call.
  Grid const* start = nullptr;

  /// The maximum fraction of the integral that may lie above the maxima.
  double overweight_share = 1e-3;
  /// Takes NaN and infinite values as zero, and counts them. Otherwise they are an error.
  bool skip_non_finite = false;

  /// The size of a batch, rounded down to a multiple of 32 and at least 32. 0 chooses.
  std::size_t batch = 0;
  /// Called after each iteration. It may throw to stop the run.
  std::function<void(Iteration const&)> progress = {};
  /// Called before each batch. It may throw to stop the run, as on Ctrl-C.
  std::function<void()> interrupt = {};

  /// Ranks that share the batches. All make the same call, on one model of device, and get the
  /// grid.
  Team team = {};
  /// Called on every rank between batches. It may throw to stop the run, and may first call its
  /// argument, on all ranks or on none, to save the work so far.
  std::function<void(StateSaver const&)> checkpoint = {};
  /// What was saved, to go on from: with the same integrand and settings, and any number of ranks.
  State* resume = nullptr;
};

/// Adapts a map to the integrand, freezes it, and accumulates the integral, as BASES does
/// (S. Kawabata, Comput. Phys. Commun. 88 (1995) 309).
///
/// Throws InputError for bad options or components, and Error for a value that is not finite.
Grid integrate(Device const& device, Integrand& integrand, Options const& options = {});

}  // namespace wellspring::bases
