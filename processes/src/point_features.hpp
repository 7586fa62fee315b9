#pragma once

#include <vector>

#include "process_view.hpp"

// What the unweighting's screen is told of a point: the logarithms of its invariants and momentum
// fractions. Its weight is roughly a product of their powers.
namespace wellspring::processes {

/// 0 where the amplitudes cost little more than the features would.
int feature_count_for(std::vector<GroupView> const& groups);

void describe_points(Device const& device, ProcessView const& process, BatchView const& batch,
                     int feature_count, bases::FeaturesView const& features);

}  // namespace wellspring::processes
