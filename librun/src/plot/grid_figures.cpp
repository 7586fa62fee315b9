#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "chart.hpp"
#include "figures.hpp"
#include "wellspring/bases/detail/probes.hpp"
#include "wellspring/bases/detail/trials.hpp"
#include "wellspring/core/detail/text_output.hpp"

namespace wellspring::run {
namespace {

using Kind = Series::Kind;

std::string convergence(bases::Result const& result) {
  Series so_far{Kind::band, 2, "accumulated so far", {0.5}};
  Series adaptation{Kind::points, 1, "adaptation"}, accumulation{Kind::points, 0, "accumulation"};
  Series errors{Kind::steps, 6, "", {0.5}};
  for (auto const& row : result.iterations) {
    bool const adapts = row.phase == bases::Phase::adaptation;
    double const place = so_far.x.back() + 0.5;
    Series& points = adapts ? adaptation : accumulation;
    points.x.push_back(place);
    points.y.push_back(row.estimate.value);
    points.low.push_back(row.estimate.value - row.estimate.error);
    points.high.push_back(row.estimate.value + row.estimate.error);
    so_far.x.push_back(place + 0.5);
    so_far.low.push_back(adapts ? NAN : row.cumulative.value - row.cumulative.error);
    so_far.high.push_back(row.cumulative.value + row.cumulative.error);
    errors.y.push_back(std::abs(row.cumulative.error / row.cumulative.value));
  }
  errors.x = so_far.x;
  return figure_of(
      {.title = "Convergence",
       .label = "iteration",
       .has_whole_numbers = true,
       .panels = {{.label = "integral",
                   .mark = result.integral.value,
                   .series = {so_far, adaptation, accumulation}},
                  {.label = "relative error", .is_logarithmic = true, .series = {errors}}},
       .caption = fmt::format("{:.7g} ± {:.2g} from {} calls, with χ²/dof = {:.2f}. The "
                              "adaptation's iterations are not part of the result.",
                              result.integral.value, result.integral.error, result.calls,
                              result.chi2_per_dof)});
}

/// Fresh trials' weights over their maxima.
std::vector<double> trial_ratios(StoredGrid const& stored, Device const& device) {
  std::size_t const count = device.is_gpu() ? 1 << 19 : 1 << 16;
  bases::detail::Evaluator evaluator{device, stored.hard->process(), count};
  bases::detail::check_probes(evaluator, stored.grid);
  bases::detail::Trials trials{
      evaluator, stored.grid, {stored.grid.seed, Stage::trial, Stage::trial_spare}};
  std::vector<double> ratios(std::min(count, evaluator.capacity()));
  device.copy_to_host(ratios.data(),
                      trials.weigh({.size = static_cast<std::uint32_t>(ratios.size())}),
                      ratios.size() * sizeof(double));
  return ratios;
}

/// Each ratio stands for so many trials.
Chart weight_chart(std::vector<double> const& ratios, std::vector<double> const& trials) {
  constexpr int bins_a_decade = 10, lowest_decade = -4, decades = 5, bins = decades * bins_a_decade;
  Series of_trials{Kind::steps, 0, "fraction of the trials",
                   Axis::logarithmic(bins, std::pow(10.0, lowest_decade),
                                     std::pow(10.0, lowest_decade + decades))
                       .edges,
                   std::vector<double>(bins)};
  Series of_integral{Kind::steps, 1, "fraction of the integral", of_trials.x, of_trials.y};
  double all_trials = 0, integral = 0, zero = 0, negative = 0;
  for (std::size_t i = 0; i < ratios.size(); ++i) {
    double const size = std::isfinite(ratios[i]) ? std::abs(ratios[i]) : 0;
    all_trials += trials[i];
    integral += trials[i] * size;
    zero += size == 0 ? trials[i] : 0;
    negative += ratios[i] < 0 ? trials[i] : 0;
    if (size == 0) continue;
    auto const bin = static_cast<std::size_t>(
        std::clamp<double>((std::log10(size) - lowest_decade) * bins_a_decade, 0, bins - 1));
    of_trials.y[bin] += trials[i];
    of_integral.y[bin] += trials[i] * size;
  }
  for (double& share : of_trials.y) share /= all_trials;
  for (double& share : of_integral.y) share /= integral;
  return {.title = "Weight distribution",
          .label = "|weight| / maximum",
          .is_logarithmic = true,
          .panels = {{.label = "share in a bin",
                      .is_logarithmic = true,
                      .series = {of_trials, of_integral}}},
          .caption = fmt::format(
              "{:.3g}% are zero, cut or screened out, and {:.3g}% negative. The end bins take what "
              "lies beyond them.",
              100 * zero / all_trials, 100 * negative / all_trials)};
}

std::string weight_distribution(StoredGrid const& stored, Device const& device) {
  bases::Maxima const& maxima = stored.grid.maxima;
  if (maxima.bits.empty()) return "";
  std::vector<double> ratios;
  if (stored.hard) {
    ratios = trial_ratios(stored, device);
  } else {
    std::ranges::transform(maxima.integrals, maxima.masses, std::back_inserter(ratios),
                           std::divides{});
  }
  Chart chart =
      weight_chart(ratios, stored.hard ? std::vector<double>(ratios.size(), 1) : maxima.masses);
  chart.caption = fmt::format(
      "{} {} The unweighting accepts {:.3g}% of trials, and {:.2g}% of the integral lies above the "
      "maxima.",
      stored.hard ? fmt::format("Of {} fresh trials.", ratios.size())
                  : "Of the hypercubes' mean weights, since the integrand is not at hand.",
      chart.caption, 100 * maxima.efficiency, 100 * maxima.overweight_share);
  return figure_of(chart);
}

std::string shares(processes::CrossSections const& found) {
  constexpr std::size_t most_rows = 14;
  auto parts = found.subprocesses;
  auto const size = [](auto const& part) { return std::abs(part.cross_section.value); };
  std::ranges::sort(parts, std::greater{}, size);
  if (parts.size() > most_rows) {
    processes::SubprocessCrossSection rest{fmt::format("{} others", parts.size() - most_rows + 1)};
    for (; parts.size() >= most_rows; parts.pop_back()) {
      rest.cross_section.value += parts.back().cross_section.value;
    }
    parts.push_back(rest);
  }
  double largest = 0;
  for (auto const& part : parts) largest = std::max(largest, size(part));
  std::string rows;
  for (auto const& part : parts) {
    double const value = part.cross_section.value;
    rows += fmt::format(
        "<tr><td>{}</td><td class=\"bar\"><i style=\"width:{:.1f}%;background:{}\"></i></td>"
        "<td class=\"number\">{:.1f}%</td><td class=\"number\">{:.4g}</td></tr>\n",
        markup_escaped(part.name), largest > 0 ? 100 * size(part) / largest : 0,
        colour_of(value < 0 ? 1 : 0), found.total.value != 0 ? 100 * value / found.total.value : 0,
        value);
  }
  return "<figure><h3>Subprocess shares</h3><table class=\"shares\">\n" + rows +
         "</table><figcaption><p>The last column is the integral: for a collider process, in "
         "pb.</p></figcaption></figure>\n";
}

/// A bin is sampled as often as any other, so the density is the inverse of its width.
Series density_along(double const* edges, std::size_t bins, int axis) {
  constexpr std::size_t most_steps = 128;
  Series series{Kind::steps, static_cast<std::size_t>(axis), fmt::format("x{}", axis), {edges[0]}};
  std::size_t const step = (bins + most_steps - 1) / most_steps;
  for (std::size_t bin = 0; bin < bins; bin += step) {
    std::size_t const end = std::min(bins, bin + step);
    series.x.push_back(edges[end]);
    series.y.push_back(static_cast<double>(end - bin) / static_cast<double>(bins) /
                       (edges[end] - edges[bin]));
  }
  return series;
}

std::string maps(bases::Grid const& grid) {
  constexpr std::size_t most_components = 3;
  constexpr int palette_size = 8, most_axes = 32;
  auto const bins = static_cast<std::size_t>(grid.map.bins);
  std::vector<std::size_t> first_axis{0}, by_size(grid.components.size());
  for (auto const& part : grid.components) first_axis.push_back(first_axis.back() + part.dimension);
  std::iota(by_size.begin(), by_size.end(), 0);
  std::ranges::sort(by_size, std::greater{},
                    [&](std::size_t i) { return std::abs(grid.result.components[i].value); });
  by_size.resize(std::min(by_size.size(), most_components));

  std::string figures;
  for (std::size_t rank = 0; rank < by_size.size(); ++rank) {
    auto const& component = grid.components[by_size[rank]];
    int const axes = std::min(component.dimension, most_axes);
    int const count = (axes + palette_size - 1) / palette_size;
    int const axes_a_figure = (axes + count - 1) / std::max(count, 1);
    for (int first = 0; first < axes; first += axes_a_figure) {
      Panel panel{.label = "density of points", .is_logarithmic = true, .mark = 1};
      for (int axis = first; axis < std::min(axes, first + axes_a_figure); ++axis) {
        std::size_t const start = (first_axis[by_size[rank]] + axis) * (bins + 1);
        panel.series.push_back(density_along(&grid.map.edges.at(start), bins, axis));
      }
      figures += figure_of(
          {.title = component.name.empty() ? "The grid's map" : "The grid's map: " + component.name,
           .label = "coordinate in the unit cube",
           .panels = {panel},
           .caption = fmt::format("Number {} by size of {} components; it has {} axes. A flat line "
                                  "means that there was nothing to learn along an axis.",
                                  rank + 1, grid.components.size(), component.dimension)});
    }
  }
  return figures;
}

}  // namespace

std::string grid_figures(StoredGrid const& stored, Device const& device) {
  return convergence(stored.grid.result) + weight_distribution(stored, device) +
         shares(stored.cross_sections) + maps(stored.grid);
}

}  // namespace wellspring::run
