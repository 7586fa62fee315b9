#include "flavour_choice.hpp"
#include "weigh_points.hpp"
#include "wellspring/core/launch.hpp"

namespace wellspring::processes {
namespace {

struct WeighPoints {
  [[maybe_unused]] static constexpr int max_threads = 128;
  [[maybe_unused]] static constexpr int min_blocks = 4;

  ProcessView process;
  BatchView batch;
  Span<std::uint32_t const> live_slots;
  Observables observables;
  bases::ResultsView results;

  WS_HOST_DEVICE void operator()(std::size_t index) const {
    std::size_t const slot = live_slots[index];
    LivePoint const point{process, batch, slot};
    Luminosities const luminosities{point};
    Rng choices = choice_stream(batch.points, slot);
    int const chosen = luminosities.choose(choices.uniform());
    double const luminosity = std::copysign(luminosities.total(), luminosities.term(chosen));
    double const bias = point.bias();
    double const scale = point.scales.renormalisation;
    results.values[slot] = point.state.weight * point.square_at(process.pdf, scale) * luminosity *
                           bias * point.strong_factor(process.pdf, scale);
    if (!results.wants_observables() || luminosity == 0) return;

    // Half of the points count towards a subprocess drawn evenly, so that rare ones are measured.
    double const u = 2 * choices.uniform();
    int const counted =
        u < 1 ? luminosities.first() + choose_part(u, luminosities.count()) : chosen;
    double const share = luminosities.term(counted) / luminosity;
    double const chance = (std::abs(share) + 1.0 / luminosities.count()) / 2;

    for (int column = 0; column < observables.count; ++column) {
      Observable const kind = observables.kinds[column];
      bool const is_subprocess = kind == Observable::subprocess;
      results.observable(slot, column) = is_subprocess               ? counted
                                         : kind == Observable::group ? batch.hard.components[slot]
                                                                     : measure(kind, point.hard);
      results.observable(slot, observables.count + column) =
          (is_subprocess ? share / chance : 1) / bias;
    }
  }
};

}  // namespace

void weigh_points(Device const& device, ProcessView const& process, BatchView const& batch,
                  Span<std::uint32_t const> live_slots, Observables const& observables,
                  bases::ResultsView const& results) {
  launch(device, live_slots.size(), WeighPoints{process, batch, live_slots, observables, results});
}

}  // namespace wellspring::processes
