#pragma once

#include "wellspring/core/detail/lane_group.hpp"
#include "wellspring/shower/detail/parameters.hpp"

namespace wellspring::shower {

/// The factors by which one event also stands for showers with other couplings: each trial's
/// outcome has its probability there over its probability here.
struct VariationWeights {
  /// A rejection of a trial that was nearly sure to pass would have a huge factor. With the
  /// overestimate raised by this much, there is none.
  static constexpr double headroom = 2;

  Parameters const& parameters;
  double* factors;

  WS_INLINE void reset() const {
    for (std::size_t i = 0; i < parameters.variations.size(); ++i) factors[i] = 1;
  }

  /// With `by_warp`, each thread of a warp has a trial of this event, in the order of their ranks.
  WS_INLINE void update(double log_t, physics::DipoleType type, double probability,
                        bool is_accepted, bool by_warp) const {
    bool const counts = probability > 0;
    if (parameters.variations.empty() || !(counts || by_warp)) return;
    double const argument = parameters.coupling_argument(log_t, type);
    double const nominal = counts ? parameters.alpha_s(argument, parameters.pdf.alpha_s) : 1;
    // The outcome's probability is linear in the coupling.
    double const slope =
        (is_accepted ? 1 : probability) / ((is_accepted ? 1 : probability - 1) * nominal);
    Warp const warp;
    for (std::size_t i = 0; i < parameters.variations.size(); ++i) {
      Coupling const& varied = parameters.variations[i];
      double product = factors[i];
      double const factor = counts && log_t >= varied.log_lowest
                                ? 1 + slope * (varied(argument, parameters.pdf.alpha_s) - nominal)
                                : 1;
      for (int rank = 0; rank < (by_warp ? warp.size() : 1); ++rank) {
        product *= by_warp ? warp.from(rank, factor) : factor;
      }
      if (!by_warp || warp.rank() == 0) factors[i] = product;
    }
  }
};

}  // namespace wellspring::shower
