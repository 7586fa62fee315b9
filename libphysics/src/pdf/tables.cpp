#include "pdf/tables.hpp"

#include <array>
#include <bit>
#include <cmath>

namespace wellspring::physics {
namespace {

template <class T>
void point(T const*& pointer, std::byte const* address) {
  pointer = reinterpret_cast<T const*>(address);
}

bool is_cubic(PdfMetadata const& metadata) {
  std::string const name = metadata.word("Interpolator", "logcubic");
  if (name != "logcubic" && name != "log") {
    metadata.reject("Interpolator", "only logcubic and log are supported");
  }
  return name == "logcubic";
}

PdfExtrapolation extrapolation_of(PdfMetadata const& metadata) {
  std::string const name = metadata.word("Extrapolator", "continuation");
  if (name == "continuation") return PdfExtrapolation::continuation;
  if (name == "nearest") return PdfExtrapolation::nearest;
  metadata.reject("Extrapolator", "only continuation and nearest are supported");
}

}  // namespace

void NumberHash::add(double number) {
  // Adding 0 turns -0 into +0. The rotation lets high bits reach low ones.
  state_ = std::rotl(fnv_step(state_, std::bit_cast<std::uint64_t>(number + 0.0)), 29);
}

void NumberHash::add(std::vector<double> const& numbers) {
  add(static_cast<double>(numbers.size()));
  for (double const number : numbers) add(number);
}

std::vector<double> logarithms(std::vector<double> const& numbers, int power) {
  std::vector<double> logs = numbers;
  for (double& number : logs) number = std::log(power == 2 ? square(number) : number);
  return logs;
}

Cubic hermite_cubic(std::vector<double> const& knots, std::vector<double> const& values,
                    std::size_t i) {
  double const width = knots[i + 1] - knots[i];
  double const rise = values[i + 1] - values[i];
  auto const slope_towards = [&](std::size_t neighbour, bool exists) {
    if (!exists || knots[neighbour + 1] == knots[neighbour]) return rise;
    double const secant =
        (values[neighbour + 1] - values[neighbour]) / (knots[neighbour + 1] - knots[neighbour]);
    return (rise + secant * width) / 2;
  };
  double const low = slope_towards(i - 1, i > 0);
  double const high = slope_towards(i + 1, i + 2 < knots.size());
  return {values[i], low, 3 * rise - 2 * low - high, low + high - 2 * rise};
}

PdfTables::PdfTables(MemberGrid const& grid, PdfMetadata const& metadata) {
  bool const cubic = is_cubic(metadata);
  int const positivity = metadata.integer("ForcePositive", 0, 0, 2);
  view_.lowest_value = std::array{-infinity, 0.0, 1e-10}.at(positivity);
  view_.extrapolation = extrapolation_of(metadata);
  view_.present_slots = grid.present_slots;

  hash_.add(grid.x);
  hash_.add(grid.q);
  hash_.add(grid.values);
  hash_.add({view_.lowest_value, cubic ? 1.0 : 0.0, static_cast<double>(view_.extrapolation),
             static_cast<double>(view_.present_slots)});
  for (int id = 1; id <= 6; ++id) {
    hash_.add(metadata.quark_mass(id));
    hash_.add(metadata.real(quark_key("Threshold", id), metadata.quark_mass(id)));
  }

  std::string const coupling = metadata.word("AlphaS_Type", "analytic");
  if (coupling == "ipol") {
    add_interpolated_coupling(metadata);
  } else if (coupling == "analytic") {
    add_analytic_coupling(metadata);
  } else {
    metadata.reject("AlphaS_Type", "only ipol and analytic are supported");
  }
  add_knots(grid, cubic);
  add_cubics(grid, cubic);
}

PdfView PdfTables::view_at(std::byte const* copy) const {
  PdfView view = view_;
  point(view.grid.cubics, copy + offsets_.cubics);
  point(view.grid.x_knots, copy + offsets_.x_knots);
  point(view.grid.scale_knots, copy + offsets_.scale_knots);
  point(view.grid.x_index.first_interval, copy + offsets_.x_index);
  point(view.grid.scale_index.first_interval, copy + offsets_.scale_index);
  point(view.alpha_s.intervals, copy + offsets_.coupling_intervals);
  point(view.alpha_s.index.first_interval, copy + offsets_.coupling_index);
  point(view.alpha_s.ranges, copy + offsets_.coupling_ranges);
  return view;
}

std::size_t PdfTables::add_index(std::vector<double> const& log_knots, KnotIndex& index) {
  constexpr int bins_an_interval = 16;
  // Keeps the first interval at or below the wanted one, whatever the rounding of a logarithm.
  constexpr double margin = 1e-9;
  int const intervals = static_cast<int>(log_knots.size()) - 1;
  int const bins = bins_an_interval * intervals;
  index = {.log_front = log_knots.front(),
           .bins_per_log = bins / (log_knots.back() - log_knots.front()),
           .last_bin = bins - 1,
           .last_interval = intervals - 1};
  std::vector<std::uint16_t> first_interval;
  int interval = 0;
  for (int bin = 0; bin < bins; ++bin) {
    double const start = index.log_front + bin / index.bins_per_log - margin;
    while (interval < index.last_interval && log_knots[interval + 1] <= start) ++interval;
    first_interval.push_back(static_cast<std::uint16_t>(interval));
  }
  return append(first_interval);
}

void PdfTables::add_knots(MemberGrid const& grid, bool cubic) {
  auto const log_x = logarithms(grid.x, 1);
  std::vector<PdfGrid::XKnot> x_knots;
  for (std::size_t i = 0; i + 1 < log_x.size(); ++i) {
    x_knots.push_back({log_x[i], 1 / (log_x[i + 1] - log_x[i])});
  }

  auto const log_q2 = logarithms(grid.q, 2);
  auto const width_of = [&](std::size_t i) { return log_q2[i + 1] - log_q2[i]; };
  std::vector<PdfGrid::ScaleKnot> scale_knots;
  for (std::size_t i = 0; i + 1 < log_q2.size(); ++i) {
    double const width = width_of(i);
    auto const half_ratio = [&](std::size_t neighbour, bool exists) {
      return cubic && exists && width_of(neighbour) > 0 ? width / width_of(neighbour) / 2 : 0;
    };
    scale_knots.push_back({square(grid.q[i]), log_q2[i], width > 0 ? 1 / width : 0,
                           half_ratio(i - 1, i > 0), half_ratio(i + 1, i + 2 < log_q2.size())});
  }

  offsets_.x_knots = append(x_knots);
  offsets_.scale_knots = append(scale_knots);
  offsets_.x_index = add_index(log_x, view_.grid.x_index);
  offsets_.scale_index = add_index(log_q2, view_.grid.scale_index);
  view_.grid.log_x_back = log_x.back();
  view_.grid.q2_front = square(grid.q.front());
  view_.grid.q2_back = square(grid.q.back());
  view_.grid.log_q2_back = log_q2.back();
}

void PdfTables::add_cubics(MemberGrid const& grid, bool cubic) {
  auto const log_x = logarithms(grid.x, 1);
  auto const& q = grid.q;
  auto const has_interval_above = [&](std::size_t k) {
    return k + 1 < q.size() && q[k + 1] > q[k];
  };
  auto const has_interval_below = [&](std::size_t k) { return k > 0 && q[k - 1] < q[k]; };

  std::vector<Cubic> cubics((log_x.size() - 1) * pdf_flavour_count * q.size() + 2);
  std::vector<double> values(log_x.size());
  for (std::size_t k = 0; k < q.size(); ++k) {
    // LHAPDF is bilinear, in x too, in a subgrid of only two scales.
    bool const has_three_scales = has_interval_above(k)
                                      ? has_interval_below(k) || has_interval_above(k + 1)
                                      : has_interval_below(k - 1);
    for (int slot = 0; slot < pdf_flavour_count; ++slot) {
      for (std::size_t i = 0; i < values.size(); ++i) values[i] = grid.value(i, k, slot);
      for (std::size_t i = 0; i + 1 < values.size(); ++i) {
        cubics[1 + (i * pdf_flavour_count + slot) * q.size() + k] =
            cubic && has_three_scales ? hermite_cubic(log_x, values, i)
                                      : Cubic{values[i], values[i + 1] - values[i]};
      }
    }
  }
  offsets_.cubics = append(cubics);
}

}  // namespace wellspring::physics
