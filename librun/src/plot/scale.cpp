#include "scale.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace wellspring::run {
namespace {

std::string power_of_ten(int exponent) {
  if (exponent >= -3 && exponent <= 3) return fmt::format("{:g}", std::pow(10.0, exponent));
  return fmt::format(R"(10<tspan dy="-5" font-size="9">{}{}</tspan>)", exponent < 0 ? "−" : "",
                     std::abs(exponent));
}

/// 1, 2 or 5 times a power of ten.
double round_step(double least) {
  double const decade = std::pow(10.0, std::floor(std::log10(least)));
  for (double const factor : {1, 2, 5}) {
    if (factor * decade >= least) return factor * decade;
  }
  return 10 * decade;
}

}  // namespace

Scale::Scale(double low, double high, bool is_logarithmic, double start, double end)
    : is_logarithmic_{is_logarithmic},
      low_{is_logarithmic ? std::log10(low) : low},
      high_{is_logarithmic ? std::log10(high) : high},
      start_{start},
      end_{end} {
  if (!std::isfinite(high_ - low_)) low_ = high_ = 0;
  if (high_ - low_ > 1e-9 * std::abs(high_) + 1e-300) return;
  double const margin = std::abs(high_) < 1e-290 || is_logarithmic ? 1 : 1e-3 * std::abs(high_);
  low_ -= margin;
  high_ += margin;
}

double Scale::operator()(double value) const {
  constexpr double beyond = 0.05;
  if (is_logarithmic_) value = value > 0 ? std::log10(value) : -HUGE_VAL;
  return start_ +
         (end_ - start_) * std::clamp((value - low_) / (high_ - low_), -beyond, 1 + beyond);
}

std::vector<Scale::Tick> Scale::ticks(int count, double least_step) const {
  constexpr std::size_t fewest = 3;
  auto ticks = even_ticks(count, least_step);
  if (ticks.size() >= fewest) return ticks;
  if (!is_logarithmic_) return even_ticks(2 * count, least_step);
  for (int decade = static_cast<int>(std::floor(low_)); decade <= high_; ++decade) {
    double const value = 3 * std::pow(10.0, decade);
    if (std::log10(value) < low_ || std::log10(value) > high_) continue;
    ticks.push_back({(*this)(value), fmt::format("{:g}", value)});
  }
  return ticks;
}

std::vector<Scale::Tick> Scale::even_ticks(int count, double least_step) const {
  double const step =
      round_step(std::max((high_ - low_) / count, is_logarithmic_ ? 1 : least_step));
  double const largest = std::max({std::abs(low_), std::abs(high_), step});
  int const digits =
      static_cast<int>(std::floor(std::log10(largest)) - std::floor(std::log10(step)));
  std::vector<Tick> ticks;
  auto const first = static_cast<long long>(std::ceil(low_ / step - 1e-9));
  for (long long i = first; static_cast<double>(i) <= high_ / step + 1e-9; ++i) {
    double const value = static_cast<double>(i) * step;
    ticks.push_back({start_ + (end_ - start_) * (value - low_) / (high_ - low_),
                     is_logarithmic_ ? power_of_ten(static_cast<int>(std::lround(value)))
                                     : fmt::format("{:.{}g}", value, std::max(digits + 1, 5))});
  }
  return ticks;
}

}  // namespace wellspring::run
