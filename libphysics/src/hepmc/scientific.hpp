#pragma once

namespace wellspring::physics::hepmc {

/// Writes what printf's " %.16e" does, which is at most 25 bytes, and returns their end.
char* put_scientific(char* out, double value);

}  // namespace wellspring::physics::hepmc
