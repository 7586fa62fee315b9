#pragma once

#include <string>

namespace wellspring::run {

/// Removes the `.partial-` files that killed runs have left of an output. It spares those of a run
/// that may be alive, and those that a checkpoint refers to, this run's or another's.
void remove_leftovers(std::string const& output, std::string const& checkpoint = {});

/// Where a run saves its work, unless it is told another place.
std::string default_checkpoint(std::string const& output);

/// Leaves a link beside the output to a checkpoint that lies in another place, so that any later
/// run can tell that the output's `.partial-` file is still needed.
void link_to_checkpoint(std::string const& output, std::string const& checkpoint);

}  // namespace wellspring::run
