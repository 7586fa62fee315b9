#pragma once

#include <string_view>

#include "wellspring/processes/settings.hpp"

// Each throws an InputError that names the card key, or returns the value.
namespace wellspring::processes {

double require_positive(std::string_view key, double value);
double require_within(std::string_view key, double value, double low, double high);
double require_alpha_s(double value);

/// For a built-in process.
void refuse_generated_settings(ProcessSettings const& settings);

}  // namespace wellspring::processes
