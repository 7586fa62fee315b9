#pragma once

#include "wellspring/physics/detail/pdf_coupling.hpp"
#include "wellspring/shower/settings.hpp"

namespace wellspring::shower {

/// The shower's alpha_s, as a function of ln(t / GeV^2).
struct Coupling {
  /// Scales with one number of flavours, in which the two-loop solution is expanded about a point.
  struct Range {
    double log_origin = 0, at_origin = 0;
    /// The second is 0 for one loop.
    double b0 = 0, b1_over_b0 = 0;
    /// K / (2 pi) of the CMW scheme, or 0.
    double cmw = 0;

    WS_INLINE double operator()(double log_mu2) const {
      double const w = 1 + b0 * at_origin * (log_mu2 - log_origin);
      double const one_loop = at_origin / w;
      return one_loop * (1 - b1_over_b0 * one_loop * std::log(w));
    }
    double log_pole() const { return log_origin - 1 / (b0 * at_origin); }
  };

  /// With five, four and three flavours; the last two begin at their origins.
  Range ranges[3];
  /// Of the square of the scale factor.
  double log_factor = 0;
  bool is_from_pdf = false;
  /// As a variation, it leaves the emissions below this ln(t / GeV^2) as they are.
  double log_lowest = -infinity;

  WS_INLINE double operator()(double log_t, physics::PdfCoupling const& of_pdf) const {
    double const log_mu2 = log_t + log_factor;
    Range const& range = range_at(log_mu2);
    double const value = is_from_pdf ? of_pdf(std::exp(log_mu2), log_mu2) : range(log_mu2);
    return value * (1 + range.cmw * value);
  }

  WS_INLINE Range const& range_at(double log_mu2) const {
    return ranges[(log_mu2 < ranges[1].log_origin ? 1 : 0) +
                  (log_mu2 < ranges[2].log_origin ? 1 : 0)];
  }
};

Coupling make_coupling(Settings const& settings);

/// The settings that each variation weight stands for, in their order.
std::vector<Settings> varied_settings(Settings const& settings);

}  // namespace wellspring::shower
