#pragma once

#include <cstddef>
#include <cstdint>

#include "wellspring/core/math.hpp"
#include "wellspring/core/random.hpp"

// A point is drawn as y, uniformly in a part of the unit cube, and the map takes y to x.
namespace wellspring::bases::detail {

/// The last i below `count` with `start(i) <= value`, for starts that do not fall.
template <class Value, class Start>
WS_INLINE std::uint32_t find_range(std::uint32_t count, Value value, Start const& start) {
  std::uint32_t found = 0;
  while (count > 1) {
    std::uint32_t const half = count / 2;
    if (start(found + half) <= value) found += half;
    count -= half;
  }
  return found;
}

/// A component's place in the list of all components' axes.
struct Axes {
  std::uint32_t first;
  int count;
};

/// One axis cut into 2^bits equal slices. A hypercube's number holds its slice as a bit field.
struct alignas(16) Slicing {
  static constexpr std::uint32_t never = 0xFFFF;

  std::uint32_t shift = 0;
  std::uint32_t bits = 0;
  /// The axis's place in the order in which a hypercube is halved further: see Cell.
  std::uint32_t turn = never;
  std::uint32_t is_stratified = 0;

  WS_INLINE std::uint32_t last() const { return (1U << bits) - 1; }
  WS_INLINE std::uint32_t slice(std::uint32_t cube) const { return cube >> shift & last(); }
  /// This axis's part of the number of the hypercube that holds y.
  WS_INLINE std::uint32_t field(double y) const {
    return smaller(static_cast<std::uint32_t>(y * (1U << bits)), last()) << shift;
  }
};

/// The hypercubes of all components, numbered in one sequence.
struct HypercubesView {
  std::uint32_t components;
  Axes const* axes;
  Slicing const* slicings;
  /// Each component's first hypercube, and last their total.
  std::uint32_t const* first;

  WS_INLINE std::uint32_t count(std::uint32_t component) const {
    return first[component + 1] - first[component];
  }
  WS_INLINE std::uint32_t component_of(std::uint32_t cube) const {
    return find_range(components, cube, [&](std::uint32_t i) { return first[i]; });
  }

  /// Calls `take(axis, y)` for each axis of one point. A `dimension` that is known when compiling
  /// unrolls the loop.
  template <class Take>
  WS_INLINE void draw(std::uint32_t component, std::uint32_t cube, Rng rng, int dimension,
                      Take const& take) const {
    Slicing const* const slicing = slicings + axes[component].first;
    std::uint32_t const local = cube - first[component];
    auto const y = [&](int axis, std::uint32_t high, std::uint32_t low) {
      Slicing const along = slicing[axis];
      return (along.slice(local) + to_uniform(high, low)) * power_of_two(-int(along.bits));
    };
    WS_UNROLL
    for (int axis = 0; axis < dimension; axis += 2) {
      RandomBits const random = rng.bits();
      take(axis, y(axis, random.word[0], random.word[1]));
      if (axis + 1 < dimension) take(axis + 1, y(axis + 1, random.word[2], random.word[3]));
    }
  }
};

/// An axis with an infinite limit is mapped as t, from -1 or 0 to 0 or 1, and then stretched to
/// x = origin + scale t / (1 - |t|).
struct Stretch {
  double origin = 0;
  /// 0 for an axis that is not stretched.
  double scale = 0;

  /// Turns t into x, and returns dx / dt.
  WS_INLINE double apply(double& x) const {
    if (scale == 0) return 1;
    double const factor = 1 / (1 - std::abs(x));
    x = origin + scale * x * factor;
    return scale * square(factor);
  }
};

/// dx / dy. The integrand that the map is trained on has the stretch in it.
struct Jacobian {
  double map = 1;
  double stretch = 1;

  /// A box without volume has weight 0, whatever the integrand is on it.
  WS_INLINE double weight_of(double value) const {
    return map == 0 || value == 0 ? 0 : value * stretch * map;
  }
};

/// The importance map (G. P. Lepage, J. Comput. Phys. 27 (1978) 192), with edges in the
/// integrand's own coordinates.
struct MapView {
  double const* edges;
  int bins;
  /// One an axis; null if no limit is infinite.
  Stretch const* stretches;

  WS_INLINE int bin(double y) const { return smaller(static_cast<int>(y * bins), bins - 1); }

  /// The part of the map that begins with an axis.
  WS_INLINE MapView from(std::uint32_t axis) const {
    return {edges + std::size_t{axis} * (bins + 1), bins,
            stretches != nullptr ? stretches + axis : nullptr};
  }

  WS_INLINE double place(int axis, double y, Jacobian& jacobian) const {
    int const index = bin(y);
    double const* const edge = edges + (axis * (bins + 1) + index);
    double const width = edge[1] - edge[0];
    jacobian.map *= width * bins;
    return edge[0] + width * (y * bins - index);
  }

  /// Ends a point whose axes have all been placed. `x(axis)` is a reference to a coordinate.
  template <class Coordinate>
  WS_INLINE void stretch(int dimension, Coordinate const& x, Jacobian& jacobian) const {
    if (stretches == nullptr) return;
    WS_UNROLL
    for (int axis = 0; axis < dimension; ++axis) jacobian.stretch *= stretches[axis].apply(x(axis));
  }
};

WS_HOST_DEVICE inline bool is_finite(double value) { return std::abs(value) < infinity; }

}  // namespace wellspring::bases::detail
