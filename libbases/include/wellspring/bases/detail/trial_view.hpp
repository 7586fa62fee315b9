#pragma once

#include <cstddef>
#include <cstdint>

#include "wellspring/bases/detail/sampling.hpp"
#include "wellspring/bases/points.hpp"

namespace wellspring::bases::detail {

/// A run of slots in a list that has `copies` consecutive trials of each of some events.
struct TrialRange {
  std::uint64_t first_number = 0;
  /// Each event's number less `first_number`; null for 0, 1, 2 and so on.
  std::uint32_t const* offsets = nullptr;
  /// The events that make trials; null for all.
  std::uint32_t const* events = nullptr;
  std::uint32_t first_trial = 1;
  std::uint32_t copies = 1;
  std::uint32_t first_slot = 0;
  std::uint32_t size = 0;

  WS_INLINE std::uint32_t event(std::uint32_t slot) const {
    std::uint32_t const place = (first_slot + slot) / copies;
    return events != nullptr ? events[place] : place;
  }
  WS_INLINE std::uint64_t number(std::size_t event) const {
    return first_number + (offsets != nullptr ? offsets[event] : event);
  }
  WS_INLINE PointId id(std::uint32_t slot) const {
    return {number(event(slot)), first_trial + (first_slot + slot) % copies};
  }
};

/// Makes a trial from its id: the event's number, and the trial's number within the event.
struct TrialView {
  MapView map;
  HypercubesView cubes;
  /// An event either stays in one hypercube, or draws each trial's afresh from a pool. These are
  /// the probabilities of the hypercubes before each one, in the two cases.
  double const* staying_before;
  double const* pooled_before;
  /// The probability that an event stays.
  double staying;
  double const* maxima;
  std::uint64_t seed;
  Stage stage;
  Stage spare_stage;
  /// The trials that an event makes in one hypercube; 0 draws one afresh for every trial.
  std::uint32_t trials_a_cube;

  /// The first block of a trial's stream picks the hypercube and decides the verdict.
  WS_INLINE std::uint32_t cube(PointId id) const {
    std::uint32_t const count = cubes.first[cubes.components];
    if (trials_a_cube > 0) {
      Rng choice{seed, Stage::cell_choice, id.index, (id.sub_index - 1) / trials_a_cube};
      double const u = choice.uniform();
      if (u < staying)
        return find_range(count, u, [&](std::uint32_t i) { return staying_before[i]; });
    }
    return find_range(count, Rng{seed, stage, id.index, id.sub_index}.uniform(),
                      [&](std::uint32_t i) { return pooled_before[i]; });
  }

  /// The trial is accepted if its absolute weight over the maximum is above this.
  WS_INLINE double threshold(PointId id) const {
    RandomBits const random = Rng{seed, stage, id.index, id.sub_index}.bits();
    return to_uniform(random.word[2], random.word[3]);
  }

  /// The trial passes a screen whose chance is above this. It is from the stream's last block.
  WS_INLINE double screen_threshold(PointId id) const {
    Rng rng{seed, stage, id.index, id.sub_index};
    rng.skip_blocks((1U << 24) - 1);
    return rng.uniform();
  }

  /// Sets the coordinates, to which `x(axis)` gives references.
  template <class Coordinate>
  WS_INLINE Jacobian draw(PointId id, std::uint32_t component, std::uint32_t chosen_cube,
                          int dimension, Coordinate const& x) const {
    Rng rng{seed, stage, id.index, id.sub_index};
    rng.skip_blocks(1);
    MapView const own = map.from(cubes.axes[component].first);
    Jacobian jacobian;
    cubes.draw(component, chosen_cube, rng, dimension,
               [&](int axis, double y) { x(axis) = own.place(axis, y, jacobian); });
    own.stretch(dimension, x, jacobian);
    return jacobian;
  }
};

}  // namespace wellspring::bases::detail
