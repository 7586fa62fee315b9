#pragma once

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

  WS_INLINE void update(double log_t, physics::DipoleType type, double probability,
                        bool is_accepted) const {
    if (parameters.variations.empty() || !(probability > 0)) return;
    double const argument = parameters.coupling_argument(log_t, type);
    double const nominal = parameters.alpha_s(argument, parameters.pdf.alpha_s);
    for (std::size_t i = 0; i < parameters.variations.size(); ++i) {
      if (log_t < parameters.variations[i].log_lowest) continue;
      double const ratio = parameters.variations[i](argument, parameters.pdf.alpha_s) / nominal;
      factors[i] *= is_accepted ? ratio : (1 - probability * ratio) / (1 - probability);
    }
  }
};

}  // namespace wellspring::shower
