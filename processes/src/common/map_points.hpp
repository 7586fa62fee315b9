#pragma once

#include "process_view.hpp"
#include "scales.hpp"

namespace wellspring::processes {

/// How many coordinates `MapPoints` takes before those of the phase space.
inline int beam_order_dimension(ProcessView const& process, GroupView const& group) {
  return group.has_both_beam_orders() && !process.has_like_beams() ? 1 : 0;
}

/// Turns coordinates into momenta, as mapping.hpp describes them, and applies the cuts and scales.
template <class PhaseSpace>
struct MapPoints {
  [[maybe_unused]] static constexpr int max_threads = 128;
  [[maybe_unused]] static constexpr int min_blocks = 4;

  ProcessView process;
  PhaseSpace phase_space;
  BatchView batch;

  WS_HOST_DEVICE void operator()(std::size_t slot) const {
    batch.hard.drop(slot);
    Coordinates coordinates{batch.points, slot};
    Rng spare = batch.points.spare(slot);
    std::uint32_t const channel = phase_space.choose_channel(batch.points.component(slot), spare);
    std::uint32_t const index = phase_space.group_of(channel);
    GroupView const& group = process.groups[index];

    PointState state{pb_gev2, group.subprocesses[0] == group.subprocesses[1], channel};
    if (group.has_both_beam_orders()) {
      state.weight *= 2;
      state.swapped = (process.has_like_beams() ? spare.uniform() : coordinates.next()) < 0.5;
    }
    physics::FourVector momenta[max_legs];
    state.weight *= phase_space(channel, group, coordinates, spare, momenta);
    if (state.weight == 0) return;
    to_laboratory(momenta, group.legs(), state.swapped);

    HardPoint const point{batch.hard.final_states[index], momenta};
    if (!process.cuts.pass(point)) return;
    // The flux, and for hadrons the 1 / (x1 x2) that turns x f into f.
    state.weight /= 2 * point.shat() * point.shat() / process.beams.s();

    batch.hard.components[slot] = index;
    batch.hard.scales[slot] = {scale_of(process.renormalisation, point),
                               scale_of(process.factorisation, point)};
    batch.states[slot] = state;
    for (int leg = 0; leg < group.legs(); ++leg) {
      batch.hard.momenta[slot * batch.hard.legs + leg] = momenta[leg];
    }
  }

  WS_INLINE void to_laboratory(physics::FourVector* momenta, int legs, bool swapped) const {
    double const factor = std::sqrt(process.beams.energy[0] / process.beams.energy[1]);
    for (int leg = 0; leg < legs; ++leg) {
      physics::FourVector& p = momenta[leg];
      if (swapped) p = upside_down(p);
      if (factor != 1) p = boost_along_z(p, factor);
    }
  }
};

}  // namespace wellspring::processes
