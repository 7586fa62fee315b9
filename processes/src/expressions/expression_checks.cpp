#include "expression_checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <set>

#include "wellspring/core/error.hpp"
#include "wellspring/physics/particle_table.hpp"

namespace wellspring::processes {
namespace {

namespace pdg = physics::pdg;
using physics::FourVector;
using physics::Op;
using physics::Source;
using physics::Term;

/// What differs between the subprocesses that share a point.
class OpenFlavours {
 public:
  explicit OpenFlavours(ProcessTables const& tables) {
    for (GroupView const& group : tables.group_views) {
      int const* const first = tables.subprocess_views[group.subprocesses[0]].ids;
      for (int i = group.subprocesses[0]; i < group.subprocesses[2]; ++i) {
        for (int leg = 2; leg < group.legs(); ++leg) {
          int const id = tables.subprocess_views[i].ids[leg];
          int const assumed = leg < 2 + group.channel.jets ? pdg::gluon : first[leg];
          if (id == assumed) continue;
          ids_.insert({id, assumed});
          if (pdg::any_three_charge(id) != pdg::any_three_charge(assumed))
            charges_.insert({id, assumed});
        }
      }
    }
  }

  bool matter_to(Term const& term) const {
    if (term.op == Op::equal && term.arguments[0]->op == Op::id &&
        term.arguments[1]->op == Op::constant) {
      auto const is_asked = [&](int id) { return id == term.arguments[1]->number; };
      return std::ranges::any_of(ids_, is_asked) || matter_to(*term.arguments[0]->arguments[0]);
    }
    if (term.op == Op::id && may_have(*term.arguments[0], ids_)) return true;
    if (term.op == Op::charge && may_have(*term.arguments[0], charges_)) return true;
    if (term.source == Source::charged && !charges_.empty()) return true;
    return term.source == Source::bjets ||
           std::ranges::any_of(term.arguments, [&](auto const& each) { return matter_to(*each); });
  }

 private:
  static bool may_have(Term const& object, std::set<int> const& ids) {
    Source const source =
        object.op == Op::nth ? physics::source_of(*object.arguments[0]) : object.source;
    return std::ranges::any_of(ids, [source](int id) {
      if (source == Source::leptons || source == Source::bare_leptons)
        return pdg::is_charged_lepton(id);
      if (source == Source::neutrinos) return pdg::is_neutrino(id);
      return source != Source::tops || pdg::magnitude(id) == pdg::top;
    });
  }

  std::set<int> ids_, charges_;
};

/// Scales the outgoing momenta until they add up to the beams'.
void fit_to_beams(GroupView const& group, physics::Beams const& beams, FourVector* momenta) {
  double const sqrt_s = beams.sqrt_s();
  double excess = infinity;
  for (int step = 0; step < 200 && std::abs(excess) > 1e-15; ++step) {
    double energy = 0;
    for (int leg = 2; leg < group.legs(); ++leg) energy += momenta[leg].e;
    excess = energy / sqrt_s - 1;
    for (int leg = 2; leg < group.legs(); ++leg) {
      momenta[leg] = sqrt_s / energy * momenta[leg];
      momenta[leg].e = std::hypot(norm3(momenta[leg]), group.masses[leg]);
    }
  }
  for (int leg = 2; leg < group.legs(); ++leg) {
    momenta[leg] = boost_along_z(momenta[leg], std::sqrt(beams.energy[0] / beams.energy[1]));
  }
  momenta[0] = beams.energy[0] * FourVector{1, 0, 0, 1};
  momenta[1] = beams.energy[1] * FourVector{1, 0, 0, -1};
}

/// Momenta with a group's masses and no net pT, to find out what its points have.
std::array<FourVector, max_legs> draw_momenta(GroupView const& group, physics::Beams const& beams,
                                              std::mt19937_64& random) {
  auto const between = [&](double low, double high) {
    return low + (high - low) * std::ldexp(static_cast<double>(random()), -64);
  };
  std::array<FourVector, max_legs> momenta{};
  FourVector sum{};
  for (int leg = 2; leg < group.legs(); ++leg) {
    double const size = std::exp(between(0, 8));
    FourVector& p = momenta[leg];
    p = {0, size * between(-1, 1), size * between(-1, 1), size * between(-2, 2)};
    if (leg + 1 == group.legs()) p = {0, -sum.x, -sum.y, beams.has_hadron() ? p.z : -sum.z};
    p.e = std::hypot(norm3(p), group.masses[leg]);
    sum += p;
  }
  momenta[0] = (sum.e + sum.z) / 2 * FourVector{1, 0, 0, 1};
  momenta[1] = (sum.e - sum.z) / 2 * FourVector{1, 0, 0, -1};
  if (!beams.has_hadron()) fit_to_beams(group, beams, momenta.data());
  return momenta;
}

/// Whether `holds(value)` at one of some points of the group.
template <class Test>
bool happens(ProcessTables const& tables, std::size_t group, HardNumber const& number,
             Test const& holds) {
  constexpr int points = 200;
  std::mt19937_64 random{group};
  for (int i = 0; i < points; ++i) {
    auto const momenta = draw_momenta(tables.group_views[group], tables.view.beams, random);
    if (holds(number(tables.view.beams, {tables.final_states[group], momenta.data()},
                     tables.other_ids[group].ids))) {
      return true;
    }
  }
  return false;
}

template <class Test>
bool happens_anywhere(ProcessTables const& tables, physics::Expression const& term,
                      Test const& holds) {
  HardNumber const number{term};
  for (std::size_t group = 0; group < tables.group_views.size(); ++group) {
    if (happens(tables, group, number, holds)) return true;
  }
  return false;
}

physics::Expression number(Op op, std::vector<physics::Expression> arguments) {
  return physics::make_term(op, physics::ValueType::number, std::move(arguments));
}

bool lacks(ProcessTables const& tables, Term const& term) {
  // ht(jets) is of use even where there is none: at NLO, say.
  if (term.op == Op::collection && term.source != Source::jets) {
    return !happens_anywhere(tables, physics::make_count(std::make_shared<Term const>(term)),
                             [](double count) { return count > 0; });
  }
  if (term.op != Op::boson && (term.op != Op::nth || term.arguments[0]->op != Op::collection)) {
    return false;
  }
  return !happens_anywhere(tables, number(Op::energy, {std::make_shared<Term const>(term)}),
                           [](double value) { return value > 0; });
}

/// Whether the sides of a comparison are the same at all points of a subprocess, but for rounding.
bool rests_on_rounding(ProcessTables const& tables, Term const& condition) {
  if (condition.op == Op::both || condition.op == Op::either || condition.op == Op::negation) {
    return std::ranges::any_of(condition.arguments,
                               [&](auto const& part) { return rests_on_rounding(tables, *part); });
  }
  HardNumber const difference{number(Op::subtract, condition.arguments)};
  auto const is_inexact = [](double value) { return std::abs(value) > 0; };
  auto const is_clear = [](double value) { return !(std::abs(value) < 1e-8); };
  for (std::size_t group = 0; group < tables.group_views.size(); ++group) {
    if (!happens(tables, group, difference, is_clear) &&
        happens(tables, group, difference, is_inexact)) {
      return true;
    }
  }
  return false;
}

}  // namespace

bool has_bias_variable(ProcessTables const& tables) {
  return happens_anywhere(tables, tables.expressions.outputs[bias_output].term,
                          [](double value) { return value > 1e-9; });
}

void check_expressions(ProcessTables& tables) {
  if (tables.expressions.program.empty()) return;
  OpenFlavours const flavours{tables};
  for (auto const& setting : tables.expressions.all()) {
    if (flavours.matter_to(*setting.term)) {
      throw InputError(fmt::format(
          "{} depends on flavours or charges, which this process chooses only for points that have "
          "passed the cuts. Name them in the process line, or use analysis.select",
          setting.quoted()));
    }
    if (physics::has_term(*setting.term, [&](auto const& term) { return lacks(tables, term); })) {
      tables.description.warnings.push_back(
          fmt::format("{} names particles that the hard process lacks", setting.quoted()));
    }
  }
  for (auto const& condition : tables.expressions.conditions) {
    if (!rests_on_rounding(tables, *condition.term)) continue;
    throw InputError(fmt::format(
        "{} compares values that are equal in every event of a subprocess, so that rounding would "
        "decide which pass. Move the limit, or leave it out",
        condition.quoted()));
  }
  for (HardOutput const output : {renormalisation_output, factorisation_output}) {
    auto const& scale = tables.expressions.outputs[output];
    if (!scale.term) continue;
    HardNumber const value{scale.term};
    for (std::size_t group = 0; group < tables.group_views.size(); ++group) {
      if (happens(tables, group, value, [](double x) { return HardValues::is_scale(x); })) continue;
      tables.expressions.refuse_scale(
          output, fmt::format("for '{}'",
                              tables.subprocess_names[tables.group_views[group].subprocesses[0]]));
    }
  }
}

}  // namespace wellspring::processes
