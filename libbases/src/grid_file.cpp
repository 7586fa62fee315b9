#include <fmt/core.h>

#include <algorithm>

#include "checks.hpp"
#include "grid_archive.hpp"
#include "wellspring/bases/grid.hpp"
#include "wellspring/core/detail/atomic_file.hpp"

namespace wellspring::bases {
namespace {

using detail::GridReader;
using detail::GridWriter;

constexpr char const* format_name = "wellspring grid";
constexpr std::uint32_t format_version = 3;
constexpr std::uint32_t first_format_version = 2;

// One description of the layout serves to write and to read. `Object` is const for writing.

template <class Archive, class Object>
void transfer_estimates(Archive& file, std::string const& group, Object& rows, auto const& pick) {
  file.column(group + "/value", rows, [&](auto& row) -> auto& { return pick(row).value; });
  file.column(group + "/error", rows, [&](auto& row) -> auto& { return pick(row).error; });
}

template <class Archive, class Object>
void transfer_components(Archive& file, Object& components) {
  file.rows("/components/count", components);
  file.column("/components/dimension", components, &Component::dimension);
  file.column("/components/single_precision", components, &Component::single_precision);
  file.lists("/components/name", components, &Component::name);
  file.lists("/components/stratified", components, &Component::stratified);
  file.lists("/components/lower", components, &Component::box, &Interval::lower);
  file.lists("/components/upper", components, &Component::box, &Interval::upper);
}

template <class Archive, class Object>
void transfer_iterations(Archive& file, Object& rows) {
  file.rows("/iterations/count", rows);
  file.column("/iterations/phase", rows, &Iteration::phase);
  file.column("/iterations/number", rows, &Iteration::number);
  file.column("/iterations/calls", rows, &Iteration::calls);
  file.column("/iterations/nonzero_calls", rows, &Iteration::nonzero_calls);
  file.column("/iterations/chi2_per_dof", rows, &Iteration::chi2_per_dof);
  transfer_estimates(file, "/iterations/estimate", rows, std::mem_fn(&Iteration::estimate));
  transfer_estimates(file, "/iterations/cumulative", rows, std::mem_fn(&Iteration::cumulative));
}

template <class Archive, class Object>
void transfer_histograms(Archive& file, Object& rows) {
  file.rows("/histograms/count", rows);
  file.lists("/histograms/name", rows, [](auto& row) -> auto& { return row.spec.name; });
  file.lists("/histograms/x_edges", rows, [](auto& row) -> auto& { return row.spec.x.edges; });
  file.lists("/histograms/y_edges", rows, [](auto& row) -> auto& { return row.spec.y.edges; });
  file.lists("/histograms/value", rows, &Distribution::cells, &Estimate::value);
  file.lists("/histograms/error", rows, &Distribution::cells, &Estimate::error);
}

template <class Archive, class Object>
void transfer_result(Archive& file, Object& result) {
  file.number("/result/value", result.integral.value);
  file.number("/result/error", result.integral.error);
  file.number("/result/chi2_per_dof", result.chi2_per_dof);
  file.number("/result/calls", result.calls);
  file.number("/result/nonzero_calls", result.nonzero_calls);
  file.number("/result/skipped_calls", result.skipped_calls);
  file.rows("/result/integrals/count", result.integrals);
  transfer_estimates(file, "/result/integrals", result.integrals, std::identity{});
  file.array("/result/correlations", result.correlations);
  file.rows("/result/components/count", result.components);
  transfer_estimates(file, "/result/components", result.components, std::identity{});
  file.rows("/result/warnings/count", result.warnings);
  file.lists("/result/warnings/text", result.warnings, std::identity{});
  transfer_iterations(file, result.iterations);
  transfer_histograms(file, result.histograms);
}

template <class Archive, class Object>
void transfer_network(Archive& file, std::string const& group, Object& network) {
  file.number(group + "/width", network.width);
  file.array(group + "/weights", network.weights);
}

template <class Archive, class Object>
void transfer(Archive& file, Object& grid, std::uint32_t version = format_version) {
  file.text("/settings", grid.settings);
  file.text("/version", grid.version);
  file.number("/seed", grid.seed);
  file.number("/skip_non_finite", grid.skip_non_finite);
  transfer_components(file, grid.components);
  transfer_result(file, grid.result);
  file.number("/map/bins", grid.map.bins);
  file.array("/map/edges", grid.map.edges);
  file.array("/channel_weights", grid.channel_weights);
  file.array("/maxima/bits", grid.maxima.bits);
  file.array("/maxima/masses", grid.maxima.masses);
  file.array("/maxima/integrals", grid.maxima.integrals);
  file.number("/maxima/calls", grid.maxima.calls);
  file.number("/maxima/efficiency", grid.maxima.efficiency);
  file.number("/maxima/overweight_share", grid.maxima.overweight_share);
  file.array("/probes/components", grid.probes.components);
  file.array("/probes/indices", grid.probes.indices);
  file.array("/probes/coordinates", grid.probes.coordinates);
  file.array("/probes/values", grid.probes.values);
  file.array("/maxima/screen_coefficients", grid.maxima.screen_coefficients);
  if (version < 3) return;
  file.lists("/components/choices", grid.components, &Component::choices);
  transfer_network(file, "/learned_map", grid.learned_map);
  transfer_network(file, "/maxima/screen_network", grid.maxima.screen_network);
  file.array("/maxima/feature_scales", grid.maxima.feature_scales);
}

/// Returns the version.
std::uint32_t check_format(Hdf5File const& file) {
  if (!file.contains("/format") || file.read_text("/format") != format_name) {
    throw InputError(fmt::format("'{}' is an HDF5 file, but not a grid", file.name()));
  }
  auto const version = file.read<std::uint32_t>("/format_version");
  if (version.size() == 1 && version[0] > format_version) {
    throw InputError(fmt::format(
        "the grid '{}' has the newer format version {}; this program reads up to version {}",
        file.name(), version[0], format_version));
  }
  if (version.size() == 1 && version[0] < first_format_version) {
    throw InputError(fmt::format(
        "the grid '{}' has format version {}, which no release has written: make it again",
        file.name(), version[0]));
  }
  return version.size() == 1 ? version[0] : format_version;
}

}  // namespace

void save_grid(Grid const& grid, std::string const& path) {
  detail::check_grid(grid);
  if (grid.settings.find('\0') != std::string::npos) {
    throw InputError("a grid's settings must be text, but hold a null character");
  }
  AtomicFile target{path};
  auto file = Hdf5File::create(target.temporary_path(), path);
  file.write_text("/format", format_name);
  file.write("/format_version", std::vector{format_version});
  GridWriter writer{file};
  transfer(writer, grid);
  file.write("/checksum", std::vector{writer.checksum()});
  file.close();
  if (!target.is_direct()) Hdf5File::seal(target.temporary_path(), path);
  target.commit();
}

void transfer(State& state, Grid& grid) {
  detail::GridState archive{state};
  transfer(archive, grid);
}

Grid load_grid(std::string const& path) {
  auto const file = Hdf5File::open(path);
  std::uint32_t const version = check_format(file);
  try {
    Grid grid;
    GridReader reader{file};
    transfer(reader, grid, version);
    if (file.read<std::uint32_t>("/checksum") != std::vector{reader.checksum()}) {
      throw InputError("its contents do not match their checksum");
    }
    detail::check_grid(grid);
    return grid;
  } catch (InputError const& error) {
    throw InputError(fmt::format("the grid '{}' is damaged: {}", path, error.what()));
  }
}

}  // namespace wellspring::bases
