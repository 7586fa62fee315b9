#pragma once

#include "process_view.hpp"

namespace wellspring::processes {

/// A point that has passed the cuts, with what the later kernels all ask of it.
struct LivePoint {
  ProcessView const& process;
  GroupView const& group;
  HardPoint hard;
  PointState state;
  /// With the card's factors.
  HardScales scales;
  double const* square_terms;
  double const* bias_variable;

  WS_INLINE LivePoint(ProcessView const& of, BatchView const& batch, std::size_t slot)
      : process{of},
        group{of.groups[batch.hard.components[slot]]},
        hard{batch.hard.point(slot)},
        state{batch.states[slot]},
        scales{batch.hard.scales[slot].renormalisation * of.scale_factors.renormalisation,
               batch.hard.scales[slot].factorisation * of.scale_factors.factorisation},
        square_terms{batch.squares + slot * batch.most_terms},
        bias_variable{batch.bias_variables != nullptr ? batch.bias_variables + slot : nullptr} {}

  WS_INLINE double bias() const { return bias_of(process.bias, hard, bias_variable); }

  /// The first incoming leg that comes from a hadron, if there is one.
  WS_INLINE int first_parton() const { return process.beams.is_hadron(0) ? 0 : 1; }
  /// The beam of an incoming leg; and equally, the leg of a beam.
  WS_INLINE int beam_of(int leg) const { return state.swapped ? 1 - leg : leg; }
  WS_INLINE double momentum_fraction(int leg) const {
    return hard.momenta[leg].e / process.beams.energy[beam_of(leg)];
  }
  WS_INLINE int flavour_in_proton(SubprocessView const& subprocess, int leg) const {
    return process.beams.flavour_in_proton(beam_of(leg), subprocess.ids[leg]);
  }
  /// alpha_s to the group's power.
  WS_INLINE double strong_factor(physics::PdfView const& pdf, double scale) const {
    double factor = 1;
    double const alpha_s = group.strong_power > 0 ? process.alpha_s(pdf, scale) : 1;
    for (int i = 0; i < group.strong_power; ++i) factor *= alpha_s;
    return factor;
  }
  /// The squared amplitude over `strong_factor`.
  WS_INLINE double square_at(physics::PdfView const& pdf, double scale) const {
    double sum = square_terms[group.strong_terms - 1];
    double const root = group.strong_terms > 1 ? std::sqrt(process.alpha_s(pdf, scale)) : 1;
    for (int i = group.strong_terms - 2; i >= 0; --i) sum = sum * root + square_terms[i];
    return sum;
  }
};

/// The spare stream from where the phase space has finished with it.
WS_INLINE Rng choice_stream(bases::PointsView const& points, std::size_t slot) {
  constexpr int phase_space_blocks = 64;
  Rng stream = points.spare(slot);
  stream.skip_blocks(phase_space_blocks);
  return stream;
}

/// The terms coupling x f x f of the subprocesses that a point can be.
class Luminosities {
 public:
  WS_INLINE explicit Luminosities(LivePoint const& point)
      : point_{point},
        first_{point.group.subprocesses[point.state.swapped ? 1 : 0]},
        end_{point.group.subprocesses[point.state.swapped ? 2 : 1]} {
    if (point.process.beams.has_hadron()) interpolate();
    for (int i = first_; i < end_; ++i) total_ += std::abs(term(i));
  }

  WS_INLINE int first() const { return first_; }
  WS_INLINE int count() const { return end_ - first_; }
  /// The sum of the terms' sizes. With the sign of a chosen term, its mean is their plain sum,
  /// also where a PDF is negative.
  WS_INLINE double total() const { return total_; }

  WS_INLINE double term(int index) const {
    SubprocessView const& subprocess = point_.process.subprocesses[index];
    if (!point_.process.beams.has_hadron()) return subprocess.coupling;
    double const first =
        point_.first_parton() == 0 ? densities_[0][point_.flavour_in_proton(subprocess, 0)] : 1;
    return subprocess.coupling * first * densities_[1][point_.flavour_in_proton(subprocess, 1)];
  }

  /// A subprocess, in proportion to the size of its term.
  WS_INLINE int choose(double u) const {
    int chosen = first_;
    double sum = std::abs(term(first_));
    while (sum < u * total_ && chosen + 1 < end_) sum += std::abs(term(++chosen));
    return chosen;
  }

 private:
  /// Only the flavours that the group has.
  WS_INLINE void interpolate() {
    ProcessView const& process = point_.process;
    auto const scale = process.pdf.locate_q2(square(point_.scales.factorisation));
    for (int leg = 0; leg < 2; ++leg) {
      if (leg < point_.first_parton()) continue;
      auto const x = process.pdf.locate_x(point_.momentum_fraction(leg));
      unsigned known = 0;
      for (int i = first_; i < end_; ++i) {
        int const id = point_.flavour_in_proton(process.subprocesses[i], leg);
        int const place = physics::pdf_slot(id);
        if ((known >> place & 1) == 0)
          densities_[leg].by_slot[place] = process.pdf.xf(id, x, scale);
        known |= 1U << place;
      }
    }
  }

  LivePoint const& point_;
  int first_;
  int end_;
  double total_ = 0;
  physics::PartonDensities densities_[2];
};

}  // namespace wellspring::processes
