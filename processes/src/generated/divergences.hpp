#pragma once

#include "bounds.hpp"

namespace wellspring::processes::generated {

/// Throws InputError, naming the cut or the width that is needed, if a propagator of the group can
/// reach its pole.
void require_finite(Group const& group, Bounds const& bounds);

}  // namespace wellspring::processes::generated
