#pragma once

#include <string>
#include <vector>

#include "supervisor.hpp"

namespace wellspring::run {

/// Whether a run with these outputs can be made again, or go on later: what went into a pipe, or to
/// a user's function, cannot be taken back.
bool can_be_repeated(Outputs const& outputs);

/// For a run that makes or showers events. `settings` and `input` identify its card and its file.
Supervisor supervise(std::string const& command, std::string const& settings,
                     std::string const& input, EventRange range, Outputs const& outputs,
                     Options const& options, Summary& summary);

}  // namespace wellspring::run
