#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "shared_array.hpp"
#include "user_integrand.hpp"
#include "wellspring/bases/integrate.hpp"
#include "wellspring/core/detail/runtime_module.hpp"
#include "wellspring/spring/generator.hpp"

namespace wellspring::python {
namespace {

using Box = std::vector<std::pair<double, double>>;

/// The fields of wellspring.Iteration.
nb::dict fields_of(bases::Iteration const& row) {
  nb::dict fields;
  fields["phase"] = row.phase == bases::Phase::adaptation ? "adaptation" : "accumulation";
  fields["number"] = row.number;
  fields["calls"] = row.calls;
  fields["nonzero_calls"] = row.nonzero_calls;
  fields["value"] = row.estimate.value;
  fields["error"] = row.estimate.error;
  fields["cumulative_value"] = row.cumulative.value;
  fields["cumulative_error"] = row.cumulative.error;
  fields["chi2_per_dof"] = row.chi2_per_dof;
  return fields;
}

/// The fields of wellspring.Result.
nb::dict fields_of(bases::Result const& result) {
  nb::dict fields;
  fields["value"] = result.integral.value;
  fields["error"] = result.integral.error;
  fields["chi2_per_dof"] = result.chi2_per_dof;
  std::vector<double> values;
  std::vector<double> errors;
  for (auto const& integral : result.integrals) {
    values.push_back(integral.value);
    errors.push_back(integral.error);
  }
  fields["values"] = values;
  fields["errors"] = errors;
  fields["correlation"] = result.correlations;
  fields["calls"] = result.calls;
  fields["skipped_calls"] = result.skipped_calls;
  fields["warnings"] = result.warnings;
  nb::list iterations;
  for (auto const& row : result.iterations) iterations.append(fields_of(row));
  fields["iterations"] = iterations;
  return fields;
}

/// The fields of wellspring.Sample, but for its arrays.
nb::dict fields_of(spring::Statistics const& statistics) {
  nb::dict fields;
  fields["trials"] = statistics.trials;
  fields["value"] = statistics.integral.value;
  fields["error"] = statistics.integral.error;
  fields["efficiency"] = statistics.efficiency;
  fields["overweight_events"] = statistics.overweight_events;
  fields["overweight_share"] = statistics.overweight_share;
  fields["effective_fraction"] = statistics.effective_fraction;
  fields["warnings"] = statistics.warnings;
  return fields;
}

/// With channels, the first component has the box.
bases::Component const& only_component(bases::Grid const& grid) {
  if (grid.components.size() != 1 && grid.channel_weights.empty()) {
    throw InputError("the grid has " + std::to_string(grid.components.size()) +
                     " components; that of a function has one");
  }
  return grid.components.front();
}

Box box_of(bases::Grid const& grid) {
  auto const& component = only_component(grid);
  Box box(component.dimension, {0, 1});
  for (std::size_t axis = 0; axis < component.box.size(); ++axis) {
    box[axis] = {component.box[axis].lower, component.box[axis].upper};
  }
  return box;
}

bases::Grid integrate(Device const& device, nb::handle description, Box const& box,
                      std::vector<int> const& stratified, bases::Options options,
                      bases::Grid const* start, nb::handle progress) {
  bases::Component component{
      .name = "function",
      .dimension = static_cast<int>(box.size()),
      .stratified = stratified,
      .single_precision = nb::cast<bool>(description.attr("single_precision"))};
  for (auto const& [lower, upper] : box) component.box.push_back({lower, upper});
  UserIntegrand integrand{description, component};
  options.start = start;
  options.interrupt = check_signals;
  if (!progress.is_none()) {
    options.progress = [progress](bases::Iteration const& row) {
      nb::gil_scoped_acquire const gil;
      progress(fields_of(row));
    };
  }
  nb::gil_scoped_release const no_gil;
  return bases::integrate(device, integrand.get(), options);
}

nb::tuple sample(Device const& device, nb::handle description, bases::Grid const& grid,
                 std::uint64_t first, std::uint64_t count, std::uint64_t seed, std::size_t batch) {
  auto const& component = only_component(grid);
  UserIntegrand integrand{description, component};
  bool const on_host = nb::cast<bool>(description.attr("on_host"));
  SharedArray x{device, on_host, static_cast<std::size_t>(component.dimension), count};
  SharedArray weights{device, on_host, 1, count};
  spring::Statistics statistics;
  {
    nb::gil_scoped_release const no_gil;
    spring::Generator generator{
        device,
        integrand.get(),
        grid,
        {.seed = seed, .batch = batch, .progress = [](std::uint64_t) { check_signals(); }}};
    generator.generate(first, count, [&](spring::EventsView const& events) {
      std::size_t const done = events.first_number - first;
      x.copy_columns(done, events.size(), events.points.coordinates, events.points.stride);
      weights.copy_columns(done, events.size(), events.weights, 0);
    });
    statistics = generator.statistics();
  }
  return nb::make_tuple(std::move(x).release(), std::move(weights).release(),
                        fields_of(statistics));
}

void bind_options(nb::module_& module) {
  using bases::Goal;
  using bases::Method;
  using bases::Options;
  nb::class_<Options>(module, "Options")
      .def(nb::init<>())
      .def_prop_rw(
          "makes_events", [](Options const& options) { return options.goal == Goal::events; },
          [](Options& options, bool events) {
            options.goal = events ? Goal::events : Goal::integral;
          })
      .def_prop_rw(
          "quasi",
          [](Options const& options) { return options.method == Method::quasi_monte_carlo; },
          [](Options& options, bool quasi) {
            options.method = quasi ? Method::quasi_monte_carlo : Method::monte_carlo;
          })
      .def_prop_rw(
          "sampler", [](Options const& options) { return static_cast<int>(options.sampler); },
          [](Options& options, int index) {
            options.sampler = static_cast<bases::Sampling>(index);
          })
      .def_rw("events", &Options::events)
      .def_rw("seed", &Options::seed)
      .def_rw("precision", &Options::precision)
      .def_rw("absolute_precision", &Options::absolute_precision)
      .def_rw("iterations", &Options::iterations)
      .def_rw("calls", &Options::calls)
      .def_rw("adapt_precision", &Options::adapt_precision)
      .def_rw("adapt_iterations", &Options::adapt_iterations)
      .def_rw("adapt_calls", &Options::adapt_calls)
      .def_rw("bins", &Options::bins)
      .def_rw("overweight_share", &Options::overweight_share)
      .def_rw("skip_non_finite", &Options::skip_non_finite)
      .def_rw("batch", &Options::batch);
}

void bind_grid(nb::module_& module) {
  using bases::Grid;
  nb::class_<Grid>(module, "Grid")
      .def_static("load", [](nb::bytes const& path) { return bases::load_grid(string_of(path)); })
      .def("save",
           [](Grid const& grid, nb::bytes const& path) { save_grid(grid, string_of(path)); })
      .def("result", [](Grid const& grid) { return fields_of(grid.result); })
      .def_ro("seed", &Grid::seed)
      .def_ro("channel_weights", &Grid::channel_weights)
      .def_prop_ro("integrands", [](Grid const& grid) { return grid.result.integrals.size(); })
      .def_prop_ro("box", box_of)
      .def_prop_ro("makes_events", [](Grid const& grid) { return !grid.maxima.bits.empty(); })
      .def_prop_ro("all_zero", [](Grid const& grid) { return grid.result.nonzero_calls == 0; })
      .def_prop_ro("single_precision",
                   [](Grid const& grid) { return only_component(grid).single_precision; });
}

}  // namespace

void bind_integrator(nb::module_& module) {
  bind_options(module);
  bind_grid(module);
  module.def("integrate", integrate, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
             nb::arg().none(), nb::arg().none());
  module.def("sample", sample);
  module.def("add_nvrtc_folder",
             [](nb::bytes const& folder) { add_nvrtc_folder(string_of(folder)); });
  module.def("has_nvrtc", [] { return !nvrtc_obstacle(); });
}

}  // namespace wellspring::python
