#pragma once

#include <optional>

#include "wellspring/core/math.hpp"
#include "wellspring/processes/hard_point.hpp"
#include "wellspring/processes/process.hpp"
#include "wellspring/processes/settings.hpp"

namespace wellspring::processes {

struct ProcessTables;

/// The scales, with the card's factors, at which the PDF set is not extrapolated. A scale that the
/// process does not use has no limits.
struct ScaleRange {
  HardScales low{0, 0};
  HardScales high{infinity, infinity};

  /// Moves the scales into the range. Returns whether they were outside.
  WS_INLINE bool clamp(HardScales& scales) const {
    HardScales const given = scales;
    scales = {smaller(larger(given.renormalisation, low.renormalisation), high.renormalisation),
              smaller(larger(given.factorisation, low.factorisation), high.factorisation)};
    return scales.renormalisation != given.renormalisation ||
           scales.factorisation != given.factorisation;
  }
};

/// It leaves room for the scale variations, if there are any. Throws InputError for a fixed scale
/// outside it.
ScaleRange find_scale_range(ProcessTables const& tables, ProcessSettings const& settings);

/// The check of that range, less its `evaluate`; nothing if the process uses no PDF set.
///
/// Points outside must be weighed at the range's edge: extrapolated densities fall to 0, which
/// would hide how much is lost.
std::optional<ResultCheck> scale_range_check(ProcessTables const& tables);

}  // namespace wellspring::processes
