#pragma once

#include <optional>
#include <span>
#include <vector>

#include "matched_view.hpp"
#include "wellspring/physics/pdf.hpp"

namespace wellspring::processes::nlo {

/// The cross section of a line's S events over the Born one at the boson's mass: the nominal
/// ratio, and then one for each variation. It is good to about 0.2%. The view is on the host, so
/// that every device gets the same numbers.
std::vector<double> k_factors(MatchedView const& process,
                              std::span<Contribution const> contributions, int line,
                              std::span<Variation const> variations,
                              std::optional<physics::Pdf> const& pdf);

}  // namespace wellspring::processes::nlo
