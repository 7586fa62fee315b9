#pragma once

#include <cstddef>
#include <cstdint>

#include "wellspring/core/random.hpp"

// What an integrand's kernels read and write.
namespace wellspring::bases {

/// The argument of a function object.
template <int Dimension, class Real = double>
struct Point {
  Real x[Dimension];

  WS_INLINE Real operator[](int axis) const { return x[axis]; }
};

/// What a function object returns to have several integrands at once.
template <int Count>
struct Values {
  static_assert(Count > 1, "return a double for one integrand");

  double value[Count];

  WS_INLINE double& operator[](int integrand) { return value[integrand]; }
  WS_INLINE double operator[](int integrand) const { return value[integrand]; }
};

/// With the seed and the stage, this names a point and decides all its random numbers.
struct PointId {
  std::uint64_t index;
  std::uint32_t sub_index;
};

/// A batch of points in a device's memory, for kernels.
struct PointsView {
  std::size_t size = 0;
  /// Axis a of a slot is `coordinates[a * stride + slot]`, for the axes that its component has.
  double const* coordinates = nullptr;
  std::size_t stride = 0;
  std::uint32_t const* components = nullptr;
  PointId const* ids = nullptr;
  std::uint64_t seed = 0;
  Stage spare_stage = Stage::user;

  WS_INLINE double x(std::size_t slot, int axis) const { return coordinates[axis * stride + slot]; }
  WS_INLINE std::uint32_t component(std::size_t slot) const { return components[slot]; }
  /// A stream for discrete choices, from its start. A point that is seen again, as an accepted
  /// event is, has the same stream.
  WS_INLINE Rng spare(std::size_t slot) const {
    return {seed, spare_stage, ids[slot].index, ids[slot].sub_index};
  }
};

/// Where an integrand describes its points to the screen: see Integrand::feature_count.
struct FeaturesView {
  /// One a slot, and 0 to begin with. Set it to 1 unless the value is known to be zero.
  std::uint8_t* is_live = nullptr;
  float* features = nullptr;
  std::size_t stride = 0;

  /// All those of a live slot must be set.
  WS_INLINE float& feature(std::size_t slot, int index) const {
    return features[index * stride + slot];
  }
};

/// Where an integrand writes, in the device's memory.
struct ResultsView {
  /// Of the first integrand, one a slot. All values are zero to begin with.
  double* values = nullptr;
  /// Null unless histograms are being filled. Slots whose value is zero need no observables.
  double* observables = nullptr;
  std::size_t stride = 0;
  int columns = 0;

  /// For several integrands at once: see Integrand::value_count.
  WS_INLINE double& value(std::size_t slot, int integrand) const {
    return values[integrand * stride + slot];
  }

  WS_INLINE bool wants_observables() const { return observables != nullptr; }
  /// Columns follow Integrand::histograms(): one for a 1-D histogram, and two for a 2-D one.
  WS_INLINE double& observable(std::size_t slot, int column) const {
    return observables[column * stride + slot];
  }
};

}  // namespace wellspring::bases
