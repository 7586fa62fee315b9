#pragma once

#include <vector>

#include "built_in/subprocesses.hpp"
#include "common/cuts.hpp"
#include "common/mapping.hpp"

namespace wellspring::processes {

/// The orders of a group's jets that a mapping chooses among.
std::vector<JetOrder> jet_orders(SubprocessGroup const& group, Mapping mapping);

/// All but its orders. Throws InputError if the cuts leave no phase space.
Channel make_channel(SubprocessGroup const& group, ProcessLine const& line, Order order,
                     Model const& model, Cuts const& cuts, double sqrt_s);

}  // namespace wellspring::processes
