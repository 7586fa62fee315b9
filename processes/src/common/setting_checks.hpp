#pragma once

#include <string_view>

#include "wellspring/processes/settings.hpp"

// Each function throws an InputError that names the card key, or returns the value.
namespace wellspring::processes {

/// Of a resonance's width over its mass. A narrower peak is lost in the rounding of its momentum.
inline constexpr double min_relative_width = 1e-9;

double require_positive(std::string_view key, double value);
double require_within(std::string_view key, double value, double low, double high);
double require_alpha_s(double value);

/// For a built-in process.
void refuse_generated_settings(ProcessSettings const& settings);

}  // namespace wellspring::processes
