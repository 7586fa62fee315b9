#pragma once

#include <vector>

#include "built_in/subprocesses.hpp"
#include "common/cuts.hpp"
#include "common/mapping.hpp"

namespace wellspring::processes {

/// The orders of a group's jets that a mapping chooses among.
std::vector<JetOrder> jet_orders(SubprocessGroup const& group, Mapping mapping);

/// A top that decays, and with MadGraph's inputs its W, is within so many widths of its mass. That
/// is MadEvent's default.
inline constexpr double decay_window = 15;

/// All but its orders. Throws InputError if the cuts leave no phase space.
Channel make_channel(SubprocessGroup const& group, ProcessLine const& line, Order order,
                     Model const& model, Cuts const& cuts, double sqrt_s);

}  // namespace wellspring::processes
