#pragma once

#include "common/process_tables.hpp"

namespace wellspring::processes {

/// Throws InputError for an expression that needs a flavour which is chosen only after the cuts,
/// for a cut that rounding would decide, and for a scale that no point of a subprocess has. Warns
/// of objects that the process lacks.
void check_expressions(ProcessTables& tables);

/// Whether the bias variable, which is an expression, is above 0 at some point.
bool has_bias_variable(ProcessTables const& tables);

}  // namespace wellspring::processes
