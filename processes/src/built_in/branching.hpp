#pragma once

#include "subprocesses.hpp"

namespace wellspring::processes {

/// The factor that makes the group's top decays add up to their branching ratios. Without it, the
/// tree-level partial widths would be divided by measured total ones, and the tails beyond the
/// tops' mass window would be lost. It is 1 with MadGraph's inputs.
double branching_factor(SubprocessGroup const& group, Model const& model);

}  // namespace wellspring::processes
