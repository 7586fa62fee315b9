#pragma once

#include "history.hpp"
#include "wellspring/shower/detail/parameters.hpp"

namespace wellspring::shower {

/// The couplings and PDFs that the shower would have given an event along its history.
class HistoryWeight {
 public:
  /// Below `lowest_pdf_scale`, in GeV^2, the PDFs are frozen.
  WS_INLINE HistoryWeight(Parameters const& shower, double lowest_pdf_scale, History const& history)
      : shower_{shower}, lowest_pdf_scale_{lowest_pdf_scale}, history_{history} {}

  /// One for each further jet. Those of an incomplete history's core are at the core's scale.
  WS_INLINE double couplings(Coupling const& alpha_s) const {
    double product = 1;
    for (int i = 0; i < history_.states[0].further_jets(); ++i) {
      product *= alpha_s(std::log(coupling_scale(i)), shower_.pdf.alpha_s);
    }
    return product;
  }

  /// The PDF's coupling, for each power that the Born process has. The factor is on its scale.
  WS_INLINE double born_couplings(physics::PdfView const& pdf,
                                  double renormalisation_factor) const {
    if (history_.core().born_order() == 0) return 1;
    return square(pdf.alpha_s(square(renormalisation_factor) * history_.scales[history_.steps]));
  }

  /// In GeV^2.
  WS_INLINE double coupling_scale(int jet) const {
    int const step = smaller(jet, history_.steps);
    double const factor = history_.is_initial[step] ? std::exp(shower_.log_initial_factor) : 1;
    return factor * larger(history_.scales[step], shower_.cutoff.t);
  }

  /// What takes the place of the hard event's two densities. The factor is on the core's scale.
  WS_HOST_DEVICE double densities(physics::PdfView const& pdf, double factorisation_factor) const {
    double product = 1;
    for (int i = 0; i <= history_.steps; ++i) {
      double const factor = i == history_.steps ? square(factorisation_factor) : 1;
      double const upper = larger(factor * history_.scales[i], lowest_pdf_scale_);
      double const lower = i > 0 ? larger(history_.scales[i - 1], lowest_pdf_scale_) : 0;
      if (upper == lower) continue;
      double const below = i > 0 ? luminosity(pdf, i, lower) : 1;
      if (!(below > 0)) return 0;
      product *= luminosity(pdf, i, upper) / below;
    }
    return product;
  }

  /// The product of x f of a state's incoming partons, at a scale in GeV^2; 1 for lepton beams.
  WS_HOST_DEVICE double luminosity(physics::PdfView const& pdf, int which, double q2) const {
    PartonState const& state = history_.states[which];
    if (state.incoming == 0) return 1;
    physics::PdfScale const scale = pdf.locate_q2(q2);
    double product = 1;
    for (int i = 0; i < 2; ++i) {
      int const beam = state.momenta[i].z > 0 ? 0 : 1;
      double const x = smaller(state.momenta[i].e / shower_.beams.energy[beam], 1.0);
      product *=
          pdf.xf(shower_.beams.flavour_in_proton(beam, state.flavours[i]), pdf.locate_x(x), scale);
    }
    return product;
  }

 private:
  Parameters const& shower_;
  double lowest_pdf_scale_;
  History const& history_;
};

}  // namespace wellspring::shower
