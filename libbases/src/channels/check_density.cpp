#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "domain.hpp"

namespace wellspring::bases::detail {
namespace {

/// Points on the host, laid out as on a device.
struct HostPoints {
  std::size_t size;
  std::vector<double> coordinates;

  HostPoints(std::size_t count, std::size_t dimension)
      : size{count}, coordinates(count * dimension) {}
  CoordinatesView view() { return {coordinates.data(), size, size}; }
  double& x(std::size_t slot, std::size_t axis) { return coordinates[axis * size + slot]; }
};

/// By Gaussian elimination, for a square matrix of any size of entries.
double log_determinant(std::vector<std::vector<double>> rows) {
  double logarithm = 0;
  for (auto row = rows.begin(); row != rows.end(); ++row) {
    auto const column = row - rows.begin();
    std::iter_swap(row, std::ranges::max_element(row, rows.end(), {}, [&](auto const& other) {
                     return std::abs(other[column]);
                   }));
    double const pivot = (*row)[column];
    logarithm += std::log(std::abs(pivot));
    if (pivot == 0) break;
    for (auto below = row + 1; below != rows.end(); ++below) {
      double const factor = (*below)[column] / pivot;
      for (std::size_t i = column; i < rows.size(); ++i) (*below)[i] -= factor * (*row)[i];
    }
  }
  return logarithm;
}

class DensityCheck {
 public:
  DensityCheck(Device const& device, Mapping& mapping, std::vector<DomainAxis> const& domain,
               std::size_t channel)
      : device_{device}, mapping_{mapping}, domain_{domain}, channel_{channel} {}

  /// Sharp where the mapping reaches. Most points must pass, and not all, since it may have kinks.
  void compare_with_jacobian() {
    constexpr std::size_t centres = 32;
    constexpr double step = 1e-4;
    constexpr double tolerance = 1e-4;
    std::size_t const dimension = domain_.size();
    std::size_t const each = 2 * dimension + 1;
    HostPoints points{centres * each, dimension};
    for (std::size_t slot = 0; slot < points.size; ++slot) {
      Rng rng{0, Stage::probe, slot / each};
      for (std::size_t axis = 0; axis < dimension; ++axis)
        points.x(slot, axis) = 0.1 + 0.8 * rng.uniform();
      std::size_t const shift = slot % each;
      if (shift < 2 * dimension) points.x(slot, shift / 2) += shift % 2 == 0 ? step : -step;
    }
    map(points);
    auto const densities = densities_inside(points);

    std::vector<double> logarithms;
    for (std::size_t first = 0; first < points.size; first += each) {
      if (flat(points, first + each - 1) < 0) continue;
      std::vector<std::vector<double>> jacobian(dimension, std::vector<double>(dimension));
      for (std::size_t by = 0; by < dimension; ++by) {
        for (std::size_t axis = 0; axis < dimension; ++axis) {
          jacobian[by][axis] =
              (points.x(first + 2 * by, axis) - points.x(first + 2 * by + 1, axis)) / (2 * step);
        }
      }
      double const logarithm =
          log_determinant(std::move(jacobian)) + std::log(densities[first + each - 1]);
      if (!std::isnan(logarithm)) logarithms.push_back(logarithm);
    }
    std::size_t const compared = logarithms.size();
    std::erase_if(logarithms, [&](double x) {
      return std::abs(x) <= tolerance * static_cast<double>(dimension);
    });
    if (logarithms.size() <= std::max<std::size_t>(1, compared / 4)) return;
    refuse(fmt::format("times |det dx/du| it is not 1 at {} of {} points, but for instance {:.6g}",
                       logarithms.size(), compared, std::exp(logarithms.front())));
  }

  /// Finds a density that is not 0 beyond the mapping's reach. With g for it and h for the flat
  /// one, the integral of g h / (g + h) is taken with the points of each.
  void compare_with_flat_channel() {
    constexpr std::size_t count = 8192;
    HostPoints points{count, domain_.size()};
    double means[2] = {};
    double variance = 4;
    for (int const is_flat : {0, 1}) {
      for (std::size_t slot = 0; slot < count; ++slot) {
        Rng rng{1, Stage::probe, slot, static_cast<std::uint32_t>(is_flat)};
        for (std::size_t axis = 0; axis < domain_.size(); ++axis) {
          points.x(slot, axis) = is_flat != 0 ? domain_[axis].at(rng.uniform()) : rng.uniform();
        }
      }
      if (is_flat == 0) map(points);
      auto const densities = densities_inside(points);
      for (std::size_t slot = 0; slot < count; ++slot) {
        double const other = flat(points, slot);
        if (other <= 0) continue;
        double const share = other / (other + densities[slot]);
        double const term = is_flat != 0 ? 1 - share : share;
        means[is_flat] += term / count;
        variance += square(term);
      }
      variance -= square(means[is_flat]) * count;
    }
    if (std::abs(means[0] - means[1]) <= 6 * std::sqrt(variance) / count) return;
    refuse(
        fmt::format("one integral is {:.3g} with its points and {:.3g} with uniform ones; it must "
                    "be 0 wherever "
                    "the mapping does not reach",
                    means[0], means[1]));
  }

 private:
  double flat(HostPoints& points, std::size_t slot) const {
    return flat_density({domain_.data(), domain_.size()}, points.view(), slot);
  }

  void map(HostPoints& points) {
    Buffer<double> on_device{device_, points.coordinates};
    mapping_.map(device_, {on_device.data(), points.size, points.size});
    points.coordinates = on_device.to_host();
    if (std::ranges::any_of(points.coordinates, [](double x) { return std::isnan(x); })) {
      throw InputError(fmt::format("the mapping of channel {} gives NaN", channel_));
    }
  }

  /// Those of points outside of the box mean nothing.
  std::vector<double> densities_inside(HostPoints points) {
    for (std::size_t slot = 0; slot < points.size; ++slot) {
      if (flat(points, slot) >= 0) continue;
      for (std::size_t axis = 0; axis < domain_.size(); ++axis)
        points.x(slot, axis) = domain_[axis].at(stand_in);
    }
    Buffer<double> on_device{device_, points.coordinates};
    Buffer<double> found{device_, points.size};
    mapping_.density(device_, {on_device.data(), points.size, points.size}, found.data());
    auto densities = found.to_host();
    for (std::size_t slot = 0; slot < points.size; ++slot) {
      if (densities[slot] >= 0) continue;
      std::vector<double> x(domain_.size());
      for (std::size_t axis = 0; axis < x.size(); ++axis) x[axis] = points.x(slot, axis);
      throw InputError(fmt::format(
          "the density of channel {} is {} at x = ({}); it must be 0 or more in the whole box",
          channel_, densities[slot], fmt::join(x, ", ")));
    }
    return densities;
  }

  [[noreturn]] void refuse(std::string const& cause) const {
    throw InputError(
        fmt::format("the density of channel {} is not that of its mapping: {}. If it is right, as "
                    "for a mapping "
                    "that is not one to one, turn check_densities off",
                    channel_, cause));
  }

  Device const& device_;
  Mapping& mapping_;
  std::vector<DomainAxis> const& domain_;
  std::size_t channel_;
};

}  // namespace

void check_density(Device const& device, Mapping& mapping, std::vector<DomainAxis> const& domain,
                   std::size_t channel) {
  constexpr std::size_t most_axes_for_determinants = 128;
  DensityCheck check{device, mapping, domain, channel};
  if (domain.size() <= most_axes_for_determinants) check.compare_with_jacobian();
  check.compare_with_flat_channel();
}

}  // namespace wellspring::bases::detail
