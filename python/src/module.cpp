#include <nanobind/stl/string.h>

#include <cstdint>
#include <cstring>

#include "bindings.hpp"
#include "wellspring/core/device.hpp"
#include "wellspring/core/error.hpp"
#include "wellspring/core/version.hpp"

namespace wellspring::python {
namespace {

/// A message may quote bytes of a file that are not UTF-8.
void raise(char const* type, char const* message) {
  auto const size = static_cast<Py_ssize_t>(std::strlen(message));
  auto const text = nb::steal(PyUnicode_DecodeUTF8(message, size, "replace"));
  PyErr_SetObject(nb::module_::import_("wellspring._errors").attr(type).ptr(), text.ptr());
}

void translate(std::exception_ptr const& exception, void* /*payload*/) {
  try {
    std::rethrow_exception(exception);
  } catch (InputError const& error) {
    raise("InputError", error.what());
  } catch (Error const& error) {
    raise("Error", error.what());
  }
}

void bind_device(nb::module_& module) {
  nb::class_<Device>(module, "Device")
      .def_static("cpu", &Device::cpu)
      .def_static("gpu", &Device::gpu)
      .def_static("gpu_available", &Device::gpu_available)
      .def_prop_ro("is_gpu", &Device::is_gpu)
      .def_prop_ro("name", &Device::name)
      .def_prop_ro("stream", [](Device const& device) {
        return reinterpret_cast<std::uintptr_t>(device.stream());
      });
}

}  // namespace
}  // namespace wellspring::python

NB_MODULE(_core, module) {
  using namespace wellspring::python;
  // A user's function that is alive at exit may hold our objects, which is no leak.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  module.attr("version") = wellspring::version();
  bind_device(module);
  bind_integrator(module);
  bind_chain(module);
  bind_streams(module);
}
