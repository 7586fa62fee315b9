#include "process_tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "expressions/expression_checks.hpp"
#include "expressions/implied_cuts.hpp"
#include "setting_checks.hpp"
#include "wellspring/processes/built_in.hpp"

namespace wellspring::processes {
namespace {

namespace pdg = physics::pdg;

physics::Beams make_beams(BeamSettings const& settings, std::array<int, 2> leptons) {
  constexpr double most_energy = 1e9;
  physics::Beams beams;
  for (int beam = 0; beam < 2; ++beam) {
    char const* const key = "a beam's energy (beams.sqrt_s or beams.energies)";
    beams.energy[beam] =
        require_within(key, require_positive(key, settings.energies[beam]), 0, most_energy);
    if (settings.type == BeamType::ee) beams.id[beam] = leptons[beam];
  }
  if (settings.type == BeamType::ep) beams.id[0] = leptons[0];
  if (settings.type == BeamType::ppbar) beams.id[1] = -pdg::proton;
  return beams;
}

/// An expression that is a constant, such as "91.2 / 2", is a fixed scale.
ScaleView checked(Scale const& scale, physics::Expression const& term, std::string_view key) {
  ScaleView view{scale.kind, scale.fixed_value};
  if (term && term->op == physics::Op::constant) view = {Scale::Kind::fixed, term->number};
  if (view.kind == Scale::Kind::fixed) require_positive(key, view.fixed_value);
  return view;
}

Mapping choose_mapping(Mapping asked, bool hadronic) {
  if ((asked == Mapping::collider || asked == Mapping::ranked) && !hadronic) {
    throw InputError(fmt::format(R"(phase_space.mapping = "{}" needs two hadron beams)",
                                 asked == Mapping::ranked ? "ranked" : "collider"));
  }
  return asked != Mapping::automatic ? asked : hadronic ? Mapping::collider : Mapping::cascade;
}

/// Names follow the MCnet convention, arXiv:2203.08230.
void add_variations(ProcessTables& tables, VariationSettings const& wanted) {
  auto const& pdf = tables.pdf;
  auto const add = [&](Variation const& variation) {
    std::string name = fmt::format("MUR={}__MUF={}", variation.factors.renormalisation,
                                   variation.factors.factorisation);
    if (pdf) {
      int const member = variation.member < 0 ? pdf->member() : variation.member;
      name += pdf->lhapdf_id() > 0
                  ? fmt::format("__LHAPDF={}", pdf->lhapdf_id() - pdf->member() + member)
                  : fmt::format("__MEMBER={}", member);
    }
    tables.variations.push_back(variation);
    tables.description.variation_names.push_back(name);
  };
  if (wanted.scales) {
    for (HardScales const factors :
         {HardScales{1, 1}, {0.5, 0.5}, {0.5, 1}, {1, 0.5}, {1, 2}, {2, 1}, {2, 2}}) {
      add({factors});
    }
  }
  if (!wanted.pdf) return;
  if (!tables.view.beams.has_hadron()) throw InputError("variations.pdf needs hadron beams");
  for (int member = 0; member < pdf->member_count(); ++member) {
    // The scale variation has the nominal member already.
    if (!wanted.scales || member != pdf->member()) add({.member = member});
  }
}

bool has_recoiling_boson(FinalState const& state) {
  return state.colourless > 0 && state.jets + state.heavy > 0;
}

/// Of settings that do not do what they seem to.
void add_warnings(ProcessTables& tables, ProcessSettings const& settings) {
  auto& warnings = tables.description.warnings;
  std::ranges::move(idle_cuts(settings.cuts, tables.final_states), std::back_inserter(warnings));

  BiasSettings const& bias = settings.bias;
  if (!tables.view.is_biased()) {
    if (bias.power != BiasSettings{}.power || bias.scale != BiasSettings{}.scale) {
      warnings.emplace_back("bias.power and bias.scale do nothing without bias.variable");
    }
  } else if (bias.variable == BiasVariable::expression ? !has_bias_variable(tables)
             : bias.variable == BiasVariable::boson_pt
                 ? std::ranges::none_of(tables.final_states, has_recoiling_boson)
                 : std::ranges::max(tables.final_states, {}, &FinalState::jets).jets == 0) {
    warnings.emplace_back("bias.variable does nothing: it is 0 in every event of this process");
  }

  if (settings.order == Order::lo && settings.matching.h_start != MatchingSettings{}.h_start) {
    warnings.emplace_back(R"(matching.h_start does nothing without order = "nlo")");
  }
}

}  // namespace

ScaleSettings complete_scales(ProcessSettings const& settings) {
  bool const takes_ht = settings.beams.type != BeamType::ee && settings.order == Order::lo;
  Scale usual{takes_ht ? Scale::Kind::half_ht : Scale::Kind::sqrt_shat};
  if (settings.beams.type == BeamType::ep) usual = {Scale::Kind::expression, 0, "sqrt(q2)"};
  ScaleSettings scales = settings.scales;
  scales.renormalisation = scales.renormalisation.value_or(usual);
  scales.factorisation = scales.factorisation.value_or(usual);
  return scales;
}

void ProcessTables::set_view(ProcessSettings const& settings, std::array<int, 2> leptons,
                             double alpha_qed) {
  physics::Beams const beams = make_beams(settings.beams, leptons);
  ScaleSettings const scales = complete_scales(settings);
  require_within("bias.power", settings.bias.power, -10, 10);
  require_positive("bias.scale", settings.bias.scale);
  description.beams = beams;
  ProcessSettings completed = settings;
  completed.scales = scales;
  expressions = CardExpressions{completed};
  view = {.beams = beams,
          .cuts = make_cuts(settings.cuts, beams.has_hadron()),
          .mapping = choose_mapping(settings.phase_space.mapping, beams.are_hadrons()),
          .renormalisation =
              checked(*scales.renormalisation, expressions.outputs[renormalisation_output].term,
                      "scales.renormalisation"),
          .factorisation =
              checked(*scales.factorisation, expressions.outputs[factorisation_output].term,
                      "scales.factorisation"),
          .scale_factors = {require_positive("scales.renormalisation_factor",
                                             scales.renormalisation_factor),
                            require_positive("scales.factorisation_factor",
                                             scales.factorisation_factor)},
          .bias = {settings.bias.variable, settings.bias.power, settings.bias.scale},
          .alpha_qed = alpha_qed,
          .fixed_alpha_s = settings.model.alpha_s.value_or(0)};
}

void ProcessTables::imply_cuts(std::vector<FinalState> const& states) {
  Multiplicities most;
  for (FinalState const& state : states) most.include(state);
  std::vector<physics::Expression> conditions;
  conditions.reserve(expressions.conditions.size());
  for (auto const& condition : expressions.conditions) conditions.push_back(condition.term);
  add_implied_cuts(conditions, most, view.beams.sqrt_s(), view.cuts);
  if (view.cuts.mll_min < view.cuts.mll_max) return;
  throw InputError(
      fmt::format("no point passes the cuts: with cuts.require, the leptons' mass must be above {} "
                  "and below {}",
                  view.cuts.mll_min, view.cuts.mll_max));
}

void ProcessTables::complete(ProcessSettings const& settings) {
  for (GroupView const& group : group_views) {
    int const* const ids = subprocess_views[group.subprocesses[0]].ids;
    // Expressions take every gluon for a jet, which one from a decay is not.
    std::replace_copy(ids + 2 + group.channel.jets, ids + group.legs(),
                      other_ids.emplace_back().ids, pdg::gluon, pdg::down);
  }
  check_expressions(*this);
  if (view.beams.has_hadron() || !settings.model.alpha_s) {
    pdf.emplace(settings.beams.pdf);
    description.pdf = pdf->name() + (pdf->member() > 0 ? fmt::format("/{}", pdf->member()) : "");
    description.pdf_id = view.beams.has_hadron() ? pdf->lhapdf_id() : 0;
    description.pdf_hash = pdf->content_hash();
  }
  add_variations(*this, settings.variations);
  scale_range = find_scale_range(*this, settings);
  observables = choose_observables(final_states, view.beams.has_hadron(), view.is_biased());

  add_warnings(*this, settings);
}

}  // namespace wellspring::processes
