#pragma once

#include <nanobind/nanobind.h>

#include <string>

// The extension `wellspring._core`. It is private: the package checks arguments, and shapes
// results.
namespace wellspring::python {

namespace nb = nanobind;

void bind_integrator(nb::module_& module);
void bind_chain(nb::module_& module);
void bind_streams(nb::module_& module);

/// Lets Python's signal handlers run, and throws what they raise. It takes the GIL.
inline void check_signals() {
  nb::gil_scoped_acquire const gil;
  if (PyErr_CheckSignals() != 0) throw nb::python_error{};
}

/// File names come as bytes, since they need not be UTF-8.
inline std::string string_of(nb::bytes const& bytes) { return {bytes.c_str(), bytes.size()}; }

}  // namespace wellspring::python
