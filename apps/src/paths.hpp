#pragma once

#include <string>
#include <vector>

#include "command_line.hpp"

namespace wellspring::apps {

std::vector<std::string> outputs_of(Arguments const& arguments);
/// The one that was given, or else beside the first output that is a file. Empty if there is none,
/// or if the events go to a pipe.
std::string checkpoint_of(Arguments const& arguments);
/// Refuses an output that is also an input, or another output.
void check_paths(Arguments const& arguments);

}  // namespace wellspring::apps
