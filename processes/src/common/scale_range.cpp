#include "scale_range.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "process_tables.hpp"
#include "wellspring/core/error.hpp"

namespace wellspring::processes {
namespace {

constexpr double max_fraction_outside = 0.01;

bool varies_scales(ProcessTables const& tables) {
  return std::ranges::any_of(tables.variations, [](Variation const& variation) {
    return variation.factors.factorisation != 1;
  });
}

std::string describe_range(ProcessTables const& tables) {
  return fmt::format("outside the range of the PDF set '{}', Q from {:.4g} to {:.4g} GeV{}",
                     tables.pdf->name(), tables.pdf->q_min(), tables.pdf->q_max(),
                     varies_scales(tables) ? ", once variations.scales halves or doubles it" : "");
}

}  // namespace

ScaleRange find_scale_range(ProcessTables const& tables, ProcessSettings const& settings) {
  ScaleRange range;
  if (!tables.pdf) return range;
  ProcessView const& view = tables.view;
  double const room = varies_scales(tables) ? 2 : 1;
  auto const limit = [&](char const* name, ScaleView const& scale, double HardScales::* which) {
    range.low.*which = tables.pdf->q_min() * room;
    range.high.*which = tables.pdf->q_max() / room;
    bool const is_fixed = scale.kind == Scale::Kind::fixed;
    // With ee beams, sqrt_shat is the same in every event too.
    if (!is_fixed && (view.beams.has_hadron() || scale.kind != Scale::Kind::sqrt_shat)) return;
    double const value =
        (is_fixed ? scale.fixed_value : view.beams.sqrt_s()) * view.scale_factors.*which;
    if (value >= range.low.*which && value <= range.high.*which) return;
    throw InputError(fmt::format(
        "the {0} scale is {1:.6g} GeV, which is {2}. A number in scales.{0} is the scale itself, "
        "in GeV, and scales.{0}_factor is a factor on it{3}",
        name, value, describe_range(tables),
        which == &HardScales::renormalisation ? "; model.alpha_s fixes the coupling" : ""));
  };
  bool const has_alpha_s = settings.order == Order::nlo ||
                           std::ranges::any_of(tables.group_views, [](GroupView const& group) {
                             return group.strong_power > 0 || group.strong_terms > 1;
                           });
  if (view.beams.has_hadron()) {
    limit("factorisation", view.factorisation, &HardScales::factorisation);
  }
  if (has_alpha_s && view.fixed_alpha_s == 0) {
    limit("renormalisation", view.renormalisation, &HardScales::renormalisation);
  }
  return range;
}

std::optional<ResultCheck> scale_range_check(ProcessTables const& tables) {
  HardScales const& high = tables.scale_range.high;
  if (high.renormalisation == infinity && high.factorisation == infinity) return std::nullopt;
  return ResultCheck{.max_fraction = max_fraction_outside,
                     .fault = "has a scale " + describe_range(tables),
                     .remedy =
                         "Change [scales], tighten the cuts, or name a set with a wider range in "
                         "beams.pdf"};
}

}  // namespace wellspring::processes
