#pragma once

#include "common/process_tables.hpp"

namespace wellspring::processes::nlo {

/// Throws InputError for a cut or scale of the card's expressions with which the subtraction or the
/// matching would be wrong. `born` is the Born process.
void require_safe_expressions(ProcessTables const& born);

}  // namespace wellspring::processes::nlo
