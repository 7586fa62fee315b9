#include "event_lines.hpp"
#include "flavour_terms.hpp"
#include "wellspring/core/launch.hpp"

namespace wellspring::processes::nlo {
namespace {

/// A slot of a batch. Weighing it and building its event draw the same random numbers.
struct Slot {
  MatchedView const& process;
  Contribution const& contribution;
  Rng spare;
  MatchedPoint point;

  WS_INLINE Slot(MatchedView const& of, bases::PointsView const& points, std::size_t slot)
      : process{of},
        contribution{of.contributions[points.component(slot) - of.first_component]},
        spare{points.spare(slot)},
        point{of, contribution, {points, slot}, spare} {}

  WS_INLINE Span<Flavours const> flavours() const {
    return {process.flavours + contribution.first,
            static_cast<std::size_t>(contribution.end - contribution.first)};
  }
  WS_INLINE void compute_nominal(FlavourTerms& terms) const {
    terms.compute(process.born, contribution, point, flavours(), process.born.pdf);
  }
};

struct WeighPoints {
  [[maybe_unused]] static constexpr int max_threads = 128;
  [[maybe_unused]] static constexpr int min_blocks = 3;

  MatchedView process;
  bases::PointsView points;
  bases::ResultsView results;

  WS_HOST_DEVICE void operator()(std::size_t index) const {
    Slot slot{process, points, index};
    if (slot.point.weight == 0) return;
    FlavourTerms terms;
    slot.compute_nominal(terms);
    double const total = terms.total();
    double const chosen = terms[terms.choose(slot.spare.uniform() * total)];
    results.values[index] = slot.point.weight * std::copysign(total, chosen);
    if (results.wants_observables() && results.columns > 0) {
      results.observable(index, 0) = slot.point.boson_mass;
    }
  }
};

struct WeighScalesOutside {
  [[maybe_unused]] static constexpr int max_threads = 128;
  [[maybe_unused]] static constexpr int min_blocks = 3;

  MatchedView process;
  bases::PointsView points;
  ScaleRange range;
  bases::ResultsView results;

  WS_HOST_DEVICE void operator()(std::size_t index) const {
    Slot slot{process, points, index};
    if (slot.point.weight == 0) return;
    bool is_outside = false;
    for (int i = 0; i < slot.point.piece_count; ++i) {
      if (range.clamp(slot.point.pieces[i].scales)) is_outside = true;
    }
    FlavourTerms terms;
    slot.compute_nominal(terms);
    double const size = slot.point.weight * terms.total();
    results.value(index, 0) = size;
    results.value(index, 1) = is_outside ? size : 0;
  }
};

struct BuildEvents {
  [[maybe_unused]] static constexpr int max_threads = 128;
  [[maybe_unused]] static constexpr int min_blocks = 3;

  MatchedView process;
  AcceptedPoints accepted;
  int most_lines;
  Span<Variation const> variations;
  physics::PdfView const* members;
  physics::EventsView events;

  WS_HOST_DEVICE void operator()(std::size_t index) const {
    ProcessView const& born = process.born;
    Slot slot{process, accepted.points, index};
    FlavourTerms terms;
    slot.compute_nominal(terms);
    std::size_t const chosen = terms.choose(slot.spare.uniform() * terms.total());
    double const nominal = terms[chosen];
    Span<Flavours const> const flavours = slot.flavours().subspan(chosen, 1);

    physics::EventHeader header = accepted.header(index, most_lines);
    header.particle_count = write_lines(born.beams, slot.contribution, slot.point, flavours[0],
                                        slot.spare, &events.pool[header.first_particle]);
    header.process = slot.contribution.line + 1;
    header.scale = slot.point.start;
    header.factorisation_scale = slot.point.scales.factorisation;
    header.renormalisation_scale = slot.point.scales.renormalisation;
    header.alpha_qed = born.alpha_qed;
    header.alpha_qcd = born.alpha_s(born.pdf, slot.point.scales.renormalisation);
    events.headers[index] = header;

    Span<double> const weights = events.weights(index);
    weights[0] = accepted.weights[index];
    for (std::size_t i = 0; i < variations.size(); ++i) {
      Variation const& variation = variations[i];
      terms.compute(born, slot.contribution, slot.point, flavours,
                    variation.member < 0 ? born.pdf : members[variation.member], variation.factors);
      weights[i + 1] = weights[0] * (terms[0] / nominal);
    }
  }
};

}  // namespace

void weigh_points(Device const& device, MatchedView const& process, bases::PointsView const& points,
                  bases::ResultsView const& results) {
  launch(device, points.size, WeighPoints{process, points, results});
}

void weigh_scales_outside(Device const& device, MatchedView const& process,
                          bases::PointsView const& points, ScaleRange const& range,
                          bases::ResultsView const& results) {
  launch(device, points.size, WeighScalesOutside{process, points, range, results});
}

void build_events(Device const& device, MatchedView const& process, AcceptedPoints const& accepted,
                  int most_lines, Span<Variation const> variations, physics::PdfView const* members,
                  physics::EventsView const& events) {
  launch(device, accepted.size(),
         BuildEvents{process, accepted, most_lines, variations, members, events});
}

}  // namespace wellspring::processes::nlo
