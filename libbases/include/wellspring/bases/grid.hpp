#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "wellspring/bases/integrand.hpp"
#include "wellspring/bases/result.hpp"

namespace wellspring {
class State;
}

namespace wellspring::bases {

/// The VEGAS importance map: along each axis, bins that are sampled equally often.
struct Map {
  int bins = 0;
  /// For each axis of each component in turn, `bins` + 1 edges that rise strictly from 0 to 1.
  std::vector<double> edges;
};

/// A trained neural network, whose shape follows from its width and the grid's components.
struct Network {
  /// 0 if there is none.
  int width = 0;
  std::vector<float> weights;
};

/// What unweighting needs: a ceiling on the weight in each hypercube of the mapped space.
struct Maxima {
  /// Each component has 2^bits hypercubes. Empty if no events can be made.
  std::vector<std::int32_t> bits;
  /// For each hypercube of each component in turn, its maximum weight times its volume.
  std::vector<double> masses;
  /// Likewise, its integral of the integrand's absolute value.
  std::vector<double> integrals;
  /// Of the screen, for each component in turn: a constant, and one for each of the integrand's
  /// features. Empty if trials are not screened.
  std::vector<double> screen_coefficients;
  /// What a network adds to that linear guess, if there is a learned map. It sees each feature of
  /// each component less a centre and times a scale, which stand here in pairs.
  Network screen_network;
  std::vector<float> feature_scales;
  /// The trials that the common factor on the maxima was fitted to, and what they foretell.
  std::uint64_t calls = 0;
  double efficiency = 0;
  double overweight_share = 0;
};

/// Points with their values, by which a changed integrand is known. Sorted by component.
struct Probes {
  std::vector<std::uint32_t> components;
  /// The `PointId::index` of each.
  std::vector<std::uint64_t> indices;
  /// Of each point in turn.
  std::vector<double> coordinates;
  std::vector<double> values;
};

/// The outcome of an integration, and all that spring needs besides the integrand.
struct Grid {
  /// The caller's own text, such as a run card. It is stored and never read.
  std::string settings;
  /// Of the library that made the grid.
  std::string version;
  std::uint64_t seed = 0;
  bool skip_non_finite = false;
  std::vector<Component> components;
  Result result;
  Map map;
  /// Draws the points that `map` is given, which are uniform without it.
  Network learned_map;
  /// One a component, adding up to 1, if the integrand has channels.
  std::vector<double> channel_weights;
  Maxima maxima;
  Probes probes;
};

/// The file appears under its name only when it is complete.
void save_grid(Grid const& grid, std::string const& path);
/// Throws InputError for a file that is missing, damaged, not a grid, or of a newer format.
Grid load_grid(std::string const& path);
/// For a checkpoint.
void transfer(State& state, Grid& grid);

}  // namespace wellspring::bases
