#pragma once

#include <functional>

#include "wellspring/core/team.hpp"

namespace wellspring::test {

/// Calls `work` on so many threads, each a rank of one team. The ranks must fail together, if at
/// all; the root's exception is thrown again.
void run_on_ranks(int ranks, std::function<void(Team const&)> const& work);

}  // namespace wellspring::test
