#pragma once

#include <cstddef>

#include "table.hpp"
#include "vertices.hpp"
#include "wellspring/core/detail/block.hpp"
#include "wellspring/physics/four_vector.hpp"

namespace wellspring::processes {

template <class Real>
struct alignas(2 * sizeof(Real)) Pair {
  Real first, second;
};

/// Of a Workspace whose numbers have `real_bytes`.
inline std::size_t bytes_an_event(PlanShape const& shape, std::size_t real_bytes) {
  return 4 * shape.slot_count * real_bytes +
         larger(3 * shape.amplitude_count * real_bytes, shape.legs * sizeof(physics::FourVector));
}

/// One event's momenta in a block's fast memory, as two planes of pairs.
struct StagedMomenta {
  /// The memory later holds Reals.
  struct [[gnu::may_alias]] alignas(16) Half {
    double first, second;
  };

  Half* first;
  int stride;

  WS_INLINE physics::FourVector operator[](int leg) const {
    Half const low = first[2 * leg * stride], high = first[(2 * leg + 1) * stride];
    return {low.first, low.second, high.first, high.second};
  }
  WS_INLINE void set(int leg, physics::FourVector const& p) const {
    first[2 * leg * stride] = {p.e, p.x};
    first[(2 * leg + 1) * stride] = {p.y, p.z};
  }
};

/// A block's fast memory, holding the currents of 2^lane_bits Reals' worth of events.
///
/// The halves of a slot lie in two planes, with the lanes side by side, so that threads next to
/// each other read a pair each from different banks.
template <class Real>
class Workspace {
 public:
  // NOLINTNEXTLINE(bugprone-sizeof-expression): it is 1 where Real is no vector
  static constexpr int events_a_lane = sizeof(Real) / sizeof(Scalar<Real>);

  WS_INLINE Workspace(Block const& block, PlanShape const& shape, int lane_bits)
      : lane_bits_{lane_bits},
        low_{block.shared<Pair<Real>>()},
        high_{low_ + (shape.slot_count << lane_bits)},
        amplitudes_{high_ + (shape.slot_count << lane_bits)},
        squares_{reinterpret_cast<Real*>(amplitudes_ + (shape.amplitude_count << lane_bits))} {}

  WS_INLINE Quad<Real> load(int slot, int lane) const {
    Pair<Real> const low = low_[at(slot, lane)];
    Pair<Real> const high = high_[at(slot, lane)];
    return {{low.first, low.second, high.first, high.second}};
  }

  WS_INLINE void store(int slot, int lane, Quad<Real> const& value) const {
    low_[at(slot, lane)] = {value[0], value[1]};
    high_[at(slot, lane)] = {value[2], value[3]};
  }

  /// Stores for one of the block's events.
  WS_INLINE void store_event(int slot, int event, Quad<double> const& exact) const {
    Quad<Scalar<Real>> value{};
    WS_UNROLL
    for (int i = 0; i < 4; ++i) value[i] = static_cast<Scalar<Real>>(exact[i]);
    if constexpr (events_a_lane == 1) {
      store(slot, event, value);
    } else {
      int const index = at(slot, event / events_a_lane);
      int const element = event % events_a_lane;
      low_[index].first[element] = value[0];
      low_[index].second[element] = value[1];
      high_[index].first[element] = value[2];
      high_[index].second[element] = value[3];
    }
  }

  /// They lie where the amplitudes and their squares will, and hold until the leaves are computed.
  WS_INLINE StagedMomenta momenta(int event) const {
    return {reinterpret_cast<StagedMomenta::Half*>(amplitudes_) + event,
            events_a_lane << lane_bits_};
  }

  WS_INLINE Pair<Real>& amplitude(int index, int lane) const {
    return amplitudes_[at(index, lane)];
  }
  /// Each amplitude's share of the colour sum, added up over the passes.
  WS_INLINE Real& square(int index, int lane) const { return squares_[at(index, lane)]; }

  WS_INLINE double square_of_event(int index, int event) const {
    if constexpr (events_a_lane == 1) {
      return square(index, event);
    } else {
      return square(index, event / events_a_lane)[event % events_a_lane];
    }
  }

 private:
  WS_INLINE int at(int index, int lane) const { return (index << lane_bits_) + lane; }

  int lane_bits_;
  Pair<Real>* low_;
  Pair<Real>* high_;
  Pair<Real>* amplitudes_;
  Real* squares_;
};

}  // namespace wellspring::processes
