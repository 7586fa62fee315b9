#include "weight_plan.hpp"

#include <algorithm>
#include <optional>
#include <string_view>

#include "wellspring/core/detail/text_input.hpp"
#include "wellspring/physics/detail/weights.hpp"

namespace wellspring::run {
namespace {

struct Variation {
  double renormalisation = 1, factorisation = 1;
  int member = -1;
};

/// Of a name such as MUR=2__MUF=1__LHAPDF=10042; nothing for any other, or for another PDF set.
std::optional<Variation> variation_named(std::string_view name, int nominal_id,
                                         physics::Pdf const* pdf) {
  Variation found;
  for (std::size_t start = 0; start < name.size();) {
    std::string_view const part = name.substr(start, name.find("__", start) - start);
    start += part.size() + 2;
    std::string_view const key = part.substr(0, part.find('='));
    auto const value = parse_real(part.substr(std::min(key.size() + 1, part.size())));
    if (!value) return std::nullopt;
    if (key == "MUR" && *value >= 0.25 && *value <= 4) {
      found.renormalisation = *value;
    } else if (key == "MUF" && *value > 0) {
      found.factorisation = *value;
    } else if (key != "LHAPDF" && key != "MEMBER") {
      return std::nullopt;
    } else if (pdf != nullptr && (key == "MEMBER" || *value != nominal_id)) {
      double const member = *value - (key == "LHAPDF" ? pdf->lhapdf_id() - pdf->member() : 0);
      if (!(member >= 0 && member < pdf->member_count())) return std::nullopt;
      if (member != pdf->member()) found.member = static_cast<int>(member);
    }
  }
  return found;
}

}  // namespace

WeightPlan::WeightPlan(physics::SampleInfo const& hard, physics::Pdf const* pdf, bool is_nlo,
                       shower::Settings& settings)
    : weights(1) {
  auto const own_names = shower::variation_names(settings);
  auto& factors = settings.scale_variations;
  auto const own_factors = static_cast<int>(factors.size());
  auto const coupling_for = [&](double factor) {
    if (factor == 1) return -1;
    if (std::ranges::count(factors, factor) == 0) factors.push_back(factor);
    return static_cast<int>(std::ranges::find(factors, factor) - factors.begin());
  };

  for (int source = 1; source < static_cast<int>(hard.weight_count()); ++source) {
    std::string const& name = hard.variation_names[source - 1];
    auto const kind = physics::weight_kind(name, hard.pdf_id);
    if (auto const varied =
            variation_named(name, hard.pdf_id, hard.beams.has_hadron() ? pdf : nullptr)) {
      weights.push_back({is_nlo ? source : 0, coupling_for(varied->renormalisation),
                         varied->renormalisation, varied->factorisation, varied->member});
    } else if (kind == physics::WeightKind::scale || kind == physics::WeightKind::pdf) {
      dropped.push_back(name);
      continue;
    } else {
      weights.push_back({source});
    }
    names.push_back(name);
  }

  // The shower numbers its variations of alpha_s(mZ) after all those of the scale.
  int const added = static_cast<int>(factors.size()) - own_factors;
  for (int i = 0; i < std::ssize(own_names); ++i) {
    weights.push_back({.coupling = i < own_factors ? i : i + added});
    names.push_back(own_names[i]);
  }
}

}  // namespace wellspring::run
