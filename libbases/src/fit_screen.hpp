#pragma once

#include <cstddef>
#include <vector>

#include "wellspring/bases/detail/evaluator.hpp"
#include "wellspring/bases/integrate.hpp"

namespace wellspring::bases::detail {

/// Gives a grid with maxima its screen, from fresh trials, unless that would let most of them pass.
/// Returns the share of the live trials that pass.
double fit_screen(Evaluator& evaluator, Grid& grid, Options const& options);

/// Multiplies every guess of a screen, if there is one.
void scale_guesses(std::vector<double>& coefficients, std::size_t components, double factor);

}  // namespace wellspring::bases::detail
