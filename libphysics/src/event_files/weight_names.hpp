#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace wellspring::physics {

/// What a weight's name or description states.
struct StatedVariation {
  /// Factors on the two scales.
  std::optional<double> renormalisation, factorisation;
  /// LHAPDF's number.
  std::optional<double> pdf;
  /// MadGraph's number for another choice of the central scale, and its factor on the scales of
  /// emissions in MLM merging.
  std::optional<double> dynamic_scale, emission_factor;

  bool is_empty() const { return !renormalisation && !factorisation && !pdf && !dynamic_scale; }
  /// Such as MUR=2__MUF=1__LHAPDF=10042.
  std::string standard_name() const;
};

/// Finds settings such as MUR0.5, muR=0.5E+00, renscfact=2d0 or PDF="247001" in a text.
StatedVariation stated_variation(std::string_view text);

}  // namespace wellspring::physics
