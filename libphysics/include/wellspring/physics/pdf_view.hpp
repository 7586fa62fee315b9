#pragma once

#include "wellspring/core/portability.hpp"
#include "wellspring/physics/detail/pdf_coupling.hpp"
#include "wellspring/physics/detail/pdf_extrapolation.hpp"
#include "wellspring/physics/pdf_grid.hpp"

namespace wellspring::physics {

/// The place among the 11 flavours of a PDG id: -5 to 5, with 21 or 0 for the gluon.
WS_HOST_DEVICE constexpr int pdf_slot(int id) { return (id == 21 ? 0 : id) + 5; }

/// x f(x, Q^2) of all flavours at one point.
struct PartonDensities {
  double by_slot[pdf_flavour_count] = {};

  WS_HOST_DEVICE double operator[](int id) const { return by_slot[pdf_slot(id)]; }
};

/// One member of a PDF set, for kernels. It owns nothing: see `Pdf` and `DevicePdf`.
///
/// Scales are Q^2 in GeV^2, and values are x f. They are LHAPDF's, except that x above the grid
/// gives 0, not an error. To evaluate several values, locate each x and scale once:
///
///     PdfScale const scale = pdf.locate_q2(t);
///     double const ratio =
///         pdf.xf(21, pdf.locate_x(eta / x), scale) / pdf.xf(2, pdf.locate_x(eta), scale);
struct PdfView {
  PdfGrid grid;
  PdfCoupling alpha_s;  ///< alpha_s(q2), or alpha_s(q2, log_q2).
  PdfExtrapolation extrapolation = PdfExtrapolation::continuation;
  unsigned present_slots = 0;  ///< A bit for each flavour that the set has.
  double lowest_value = 0;     ///< From `ForcePositive`: -infinity, 0 or 1e-10.

  WS_HOST_DEVICE PdfX locate_x(double x) const { return grid.locate_x(x); }
  WS_HOST_DEVICE PdfX locate_log_x(double log_x) const { return grid.locate_log_x(log_x); }
  WS_HOST_DEVICE PdfScale locate_q2(double q2) const { return grid.locate_q2(q2); }
  WS_HOST_DEVICE PdfScale locate_q2(double q2, double log_q2) const {
    return grid.locate_q2(q2, log_q2);
  }
  WS_HOST_DEVICE PdfScale locate_log_q2(double log_q2) const { return grid.locate_log_q2(log_q2); }

  /// 0 for a flavour that the set lacks, and for any id but the gluon's and five quarks'.
  WS_HOST_DEVICE double xf(int id, PdfX const& x, PdfScale const& scale) const {
    int const slot = pdf_slot(id);
    if (slot < 0 || slot >= pdf_flavour_count) return 0;
    if (x.interval >= 0 && scale.interval >= 0) {
      return restricted(slot, grid.interpolate(slot, x, scale));
    }
    return restricted(slot, detail::extrapolate(grid, extrapolation, slot, x, scale));
  }

  WS_HOST_DEVICE double xf(int id, double x, double q2) const {
    return xf(id, locate_x(x), locate_q2(q2));
  }

  WS_HOST_DEVICE PartonDensities xf_all(PdfX const& x, PdfScale const& scale) const {
    PartonDensities result;
    WS_UNROLL
    for (int slot = 0; slot < pdf_flavour_count; ++slot) {
      result.by_slot[slot] = xf(slot - 5, x, scale);
    }
    return result;
  }

  WS_HOST_DEVICE PartonDensities xf_all(double x, double q2) const {
    return xf_all(locate_x(x), locate_q2(q2));
  }

 private:
  WS_HOST_DEVICE double restricted(int slot, double value) const {
    if (((present_slots >> slot) & 1U) == 0) return 0;
    return value < lowest_value ? lowest_value : value;
  }
};

}  // namespace wellspring::physics
