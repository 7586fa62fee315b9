#pragma once

#include "integrated_terms.hpp"
#include "matched_point.hpp"

namespace wellspring::processes::nlo {

/// The collinear remainders of an S event, which has one piece: by leg and flavour.
using Remainders = physics::PartonDensities[2];

/// What a subprocess adds to the integrand through one piece of a point, without its phase space.
class PieceTerms {
 public:
  /// Only `flavours` may be asked for. `factors` multiply the scales. For an S event with hadron
  /// beams, this also adds to `remainders`.
  WS_HOST_DEVICE void compute(ProcessView const& born, Contribution const& contribution,
                              MatchedPoint const& point, Span<Flavours const> flavours,
                              physics::PdfView const& pdf, Piece const& piece, HardScales factors,
                              Remainders& remainders) {
    is_standard_ = contribution.part == Part::standard;
    is_hadronic_ = born.beams.are_hadrons();
    strong_ = born.alpha_s(pdf, piece.scales.renormalisation * factors.renormalisation) / (2 * pi);
    angular_ = &piece.angular;
    if (!is_hadronic_) return;

    double const factorisation = piece.scales.factorisation * factors.factorisation;
    physics::PdfScale const scale = pdf.locate_q2(square(factorisation));
    for (int leg = 0; leg < 2; ++leg) {
      Beam beam{born.beams, leg, pdf, scale};
      for (Flavours const& one : flavours) beam.quarks |= 1U << physics::pdf_slot(one.partons[leg]);
      bool const is_gluon =
          contribution.part == Part::incoming_gluon && leg == contribution.emitter;
      physics::PdfX const x = pdf.locate_x(point.fractions[leg]);
      double const gluon = is_gluon ? beam.density(physics::pdg::gluon, x) : 0;
      beam.for_quarks([&](int id, int slot) {
        densities_[leg].by_slot[slot] = is_gluon ? gluon : beam.density(id, x);
      });
      if (is_standard_)
        convolve(beam, point, {2 * std::log(point.boson_mass / factorisation)},
                 remainders[leg].by_slot);
    }
  }

  WS_INLINE double operator()(Flavours const& one, Angular const& couplings,
                              Remainders const& remainders) const {
    double const amplitude = one.squared_amplitude(couplings, *angular_);
    double const order = is_standard_ ? 1 + strong_ * virtual_and_dipoles : strong_;
    if (!is_hadronic_) return amplitude * order;
    double const first = densities_[0][one.partons[0]], second = densities_[1][one.partons[1]];
    double const collinear =
        remainders[0][one.partons[0]] * second + first * remainders[1][one.partons[1]];
    return amplitude * (order * first * second + strong_ * collinear);
  }

 private:
  /// The PDFs of one beam at the factorisation scale.
  struct Beam {
    physics::Beams const& beams;
    int leg;
    physics::PdfView const& pdf;
    physics::PdfScale const& scale;
    /// A bit for the slot of each quark and antiquark that is needed.
    unsigned quarks = 0;

    WS_INLINE double density(int id, physics::PdfX const& x) const {
      return pdf.xf(beams.flavour_in_proton(leg, id), x, scale);
    }
    template <class Action>
    WS_INLINE void for_quarks(Action const& act) const {
      for (int id = -physics::pdg::bottom; id <= physics::pdg::bottom; ++id) {
        if ((quarks >> physics::pdf_slot(id) & 1) != 0) act(id, physics::pdf_slot(id));
      }
    }
  };

  /// An unbiased estimate of the collinear remainders, from evenly spaced values of u in
  /// x = eta^(u^2). With a single value, S events would be negative where only its part of the
  /// integral is: this is the folding of arXiv:0709.2085.
  WS_HOST_DEVICE void convolve(Beam const& beam, MatchedPoint const& point,
                               CollinearRemainder const& remainder, double* sums) const {
    constexpr int folds = 4;
    double const log_eta = std::log(point.fractions[beam.leg]);
    double at_eta = remainder.endpoint(point.fractions[beam.leg]);
    for (int fold = 0; fold < folds; ++fold) {
      double const u = (fold + point.convolution) / folds;
      double const log_x = u * u * log_eta;
      double const dx = -2 * u * log_eta * std::exp(log_x) / folds;
      // Closer to 1, the pole's two terms cancel to nothing but rounding.
      if (log_x > -1e-12) continue;
      auto const kernels = remainder.at(log_x, -std::expm1(log_x));
      physics::PdfX const x = beam.pdf.locate_log_x(log_eta - log_x);
      double const from_gluon = kernels.gluon * beam.density(physics::pdg::gluon, x);
      beam.for_quarks([&](int id, int slot) {
        sums[slot] += dx * (kernels.quark * beam.density(id, x) + from_gluon);
      });
      at_eta -= dx * kernels.pole;
    }
    beam.for_quarks([&](int id, int slot) { sums[slot] += at_eta * densities_[beam.leg][id]; });
  }

  bool is_standard_ = false;
  bool is_hadronic_ = false;
  /// alpha_s / (2 pi).
  double strong_ = 0;
  Angular const* angular_ = nullptr;
  /// By the flavour of the Born process, also where a gluon takes its place.
  physics::PartonDensities densities_[2];
};

}  // namespace wellspring::processes::nlo
