#pragma once

#include <vector>

#include "common/cuts.hpp"
#include "common/mapping.hpp"

namespace wellspring::processes {

/// The orders of a group's jets that a mapping chooses among.
std::vector<JetOrder> jet_orders(SubprocessGroup const& group, Mapping mapping);

/// The range of the boson's mass that the cuts leave. Throws InputError if they leave none.
LineShape boson_line_shape(SubprocessGroup const& group, Order order, Model const& model,
                           Cuts const& cuts, double sqrt_s);

}  // namespace wellspring::processes
