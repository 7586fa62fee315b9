#pragma once

#include <complex>
#include <string>
#include <vector>

#include "wellspring/processes/generated_process.hpp"
#include "wellspring/processes/settings.hpp"

namespace wellspring::processes::generated {

/// A generated process's parameters in one run.
struct ModelValues {
  /// Throws InputError for settings that are not for this process, and for values that are missing
  /// or make no sense.
  ModelValues(GeneratedProcess const& process, ProcessSettings const& settings);

  std::vector<double> inputs;
  std::vector<std::complex<double>> constants;
  bool has_spacelike_widths;
  std::vector<std::string> warnings;

  /// Without the sign that a Majorana fermion's may have.
  double mass(Species const& species) const { return std::abs(constants[species.mass].real()); }
  double width(Species const& species) const { return constants[species.width].real(); }
};

}  // namespace wellspring::processes::generated
