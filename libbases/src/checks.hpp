#pragma once

#include <cstddef>
#include <vector>

#include "wellspring/bases/integrate.hpp"

// Each check throws InputError with the cause.
namespace wellspring::bases::detail {

inline constexpr int max_bins = 2048;

std::size_t count_axes(std::vector<Component> const& components);

/// These two return the count.
double check_cost(double cost);
int check_value_count(int count);
int check_feature_count(int count);
void check_batch(std::size_t batch);
void check_components(std::vector<Component> const& components);
void check_options(Options const& options, std::vector<Component> const& components);
/// That all its arrays fit each other, so that no kernel reads beyond one.
void check_grid(Grid const& grid);
/// That an integrand has the components that a grid was made for.
void check_same_components(Grid const& grid, std::vector<Component> const& components);

}  // namespace wellspring::bases::detail
