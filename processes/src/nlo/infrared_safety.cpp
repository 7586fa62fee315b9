#include "infrared_safety.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "wellspring/core/error.hpp"

// What an expression does to a soft or collinear emission cannot be read off its terms: a cut on
// the harder lepton alone is unsafe, and the same cut on both is safe. So it is tried at Born
// points, and at the same points with an emission.
namespace wellspring::processes::nlo {
namespace {

using physics::FourVector;
using physics::Op;
using physics::Source;
using physics::Term;
using physics::ValueType;

[[noreturn]] void refuse(std::string_view what, std::string_view why) {
  throw InputError(fmt::format(R"(order = "nlo" cannot be used with {}: {})", what, why));
}

bool may_hold_parton(Term const& term) {
  constexpr Source colourless[] = {Source::leptons,   Source::bare_leptons, Source::neutrinos,
                                   Source::invisible, Source::photons,      Source::entries};
  return term.op == Op::collection && std::ranges::count(colourless, term.source) == 0;
}

bool needs_whole_event(Term const& term) { return term.op == Op::incoming || term.op == Op::part; }

/// An event gets its azimuth about the beams only after the cuts.
bool needs_azimuth(Term const& term) {
  return term.op == Op::phi || term.op == Op::px || term.op == Op::py;
}

struct Event {
  FinalState state;
  std::array<FourVector, 5> momenta{};

  HardPoint point() const { return {state, momenta.data()}; }
};

/// A Born point; the same with a soft or collinear parton; and with a hard one.
struct Trial {
  Event born, unresolved, hard;
};

class Trials {
 public:
  Trials(ProcessTables const& born, std::size_t group) : born_{born}, group_{group} {}

  Trial next() {
    Cuts const& cuts = born_.view.cuts;
    double const sqrt_s = born_.view.beams.sqrt_s();
    double const least = std::max(cuts.mll_min, std::min(20.0, cuts.mll_max / 2));
    double const mass = state().colourless == 1 ? born_.group_views[group_].masses[2]
                                                : spread(least, std::min(cuts.mll_max, sqrt_s));
    double const y = between(-1, 1) * std::clamp(std::log(sqrt_s / mass), 0.1, 5.0);
    double const cosine = between(-1, 1), sine = std::sqrt(1 - square(cosine)),
                 phi = between(-pi, pi);
    FourVector const lepton =
        mass / 2 * FourVector{1, sine * std::cos(phi), sine * std::sin(phi), cosine};
    // At a rapidity of 16, the unresolved parton's energy is that of the boson.
    return {event(mass, y, lepton, 0, 0), event(mass, y, lepton, 1e-7 * mass, between(-17, 17)),
            event(mass, y, lepton, spread(10, 1000), between(-2, 2))};
  }

 private:
  FinalState const& state() const { return born_.final_states[group_]; }
  double between(double low, double high) {
    return low + (high - low) * std::ldexp(static_cast<double>(random_()), -64);
  }
  double spread(double low, double high) { return low * std::pow(high / low, between(0, 1)); }

  Event event(double mass, double y, FourVector const& lepton, double recoil, double parton_y) {
    double const phi = between(-pi, pi), mt = std::hypot(mass, recoil);
    FourVector const boson{mt * std::cosh(y), recoil * std::cos(phi), recoil * std::sin(phi),
                           mt * std::sinh(y)};
    Event made{state()};
    made.state.jets = recoil > 0 ? 1 : 0;
    made.momenta[2] = {recoil * std::cosh(parton_y), -boson.x, -boson.y,
                       recoil * std::sinh(parton_y)};
    FourVector* const colourless = &made.momenta[2 + made.state.jets];
    colourless[0] = state().colourless == 1 ? boson : boost_from_rest(lepton, boson, mass);
    colourless[1] = boson - colourless[0];
    return made;
  }

  ProcessTables const& born_;
  std::size_t group_;
  std::mt19937_64 random_{group_};
};

/// Whether a comparison's sides differ by the same at every Born point, but not with a recoil.
bool cuts_on_recoil(ProcessTables const& born, std::size_t group, Term const& term) {
  if (term.type != ValueType::condition) return false;
  // A comparison within a selection has no value of its own.
  if (term.op == Op::both || term.op == Op::either || term.op == Op::negation) {
    return std::ranges::any_of(
        term.arguments, [&](auto const& part) { return cuts_on_recoil(born, group, *part); });
  }
  HardNumber const difference{physics::make_term(Op::subtract, ValueType::number, term.arguments)};
  auto const at = [&](Event const& event) {
    double const value = difference(born.view.beams, event.point(), born.other_ids[group].ids);
    return std::isfinite(value) ? value : std::numeric_limits<double>::max();
  };
  Trials trials{born, group};
  double const first = at(trials.next().born);
  bool recoil_matters = false;
  for (int i = 0; i < 1000; ++i) {
    Trial const trial = trials.next();
    if (std::abs(at(trial.born) - first) > 1e-5) return false;
    recoil_matters |= std::abs(at(trial.hard) - first) > 1e-3;
  }
  return recoil_matters;
}

void try_emissions(ProcessTables const& born, std::size_t group) {
  CardExpressions const& expressions = born.expressions;
  auto const at = [&](Event const& event) {
    HardValues values =
        expressions.evaluate(born.view.beams, event.point(), born.other_ids[group].ids);
    FinalState leptons = event.state;
    leptons.jets = 0;
    values.passes &= born.view.cuts.pass({leptons, event.momenta.data() + event.state.jets});
    return values;
  };
  // One point in a million lies so near a safe cut that the emission takes it across.
  constexpr int trial_count = 4000, by_chance = 2, enough = 40;
  int born_passes = 0, hard_passes = 0, changed_cuts = 0;
  std::array<int, hard_outputs> changed{};
  Trials trials{born, group};
  for (int i = 0; i < trial_count; ++i) {
    Trial const trial = trials.next();
    HardValues const before = at(trial.born), after = at(trial.unresolved);
    born_passes += before.passes ? 1 : 0;
    hard_passes += at(trial.hard).passes ? 1 : 0;
    changed_cuts += before.passes != after.passes ? 1 : 0;
    for (HardOutput const scale : {renormalisation_output, factorisation_output}) {
      if (!expressions.outputs[scale].term || !before.passes) continue;
      if (std::abs(after.outputs[scale] / before.outputs[scale] - 1) < 1e-3) continue;
      if (++changed[scale] > by_chance) {
        refuse(expressions.outputs[scale].quoted(),
               "a soft or collinear parton changes it, which is not infrared safe. Sums such as "
               "mt(boson) + ht(jets) are safe");
      }
    }
  }
  if (changed_cuts > by_chance) {
    refuse("these cuts.require",
           "a soft parton changes which events pass, which is not infrared safe. Without a recoil "
           "the leptons have equal pT, so lepton1 and lepton2 need the same cuts in rapidity");
  }
  if (!expressions.conditions.empty() && born_passes == 0 && hard_passes >= enough) {
    refuse("these cuts.require",
           "no Born event passes them, so what is left is the leading order with one jet");
  }
}

}  // namespace

void require_safe_expressions(ProcessTables const& born) {
  CardExpressions const& expressions = born.expressions;
  for (auto const& setting : expressions.all()) {
    if (!born.view.beams.are_hadrons()) {
      refuse(setting.quoted() + " and ee beams",
             "it would act on partons. Use analysis.select, and a number as the scale");
    }
    if (physics::has_term(*setting.term, needs_azimuth)) {
      refuse(setting.quoted(), "phi, px and py are not offered there; dphi and pt are");
    }
    if (physics::has_term(*setting.term, needs_whole_event)) {
      refuse(setting.quoted(),
             "event shapes, sqrt_shat, x1 and x2 are not offered there; mass(boson) is the Born "
             "process's sqrt_shat");
    }
  }
  for (auto const& condition : expressions.conditions) {
    if (physics::has_term(*condition.term, may_hold_parton)) {
      refuse(condition.quoted(),
             "a cut on the one extra parton is not infrared safe. Use analysis.select");
    }
  }
  for (std::size_t group = 0; group < born.group_views.size() && !expressions.program.empty();
       ++group) {
    for (auto const& condition : expressions.conditions) {
      if (!cuts_on_recoil(born, group, *condition.term)) continue;
      refuse(
          condition.quoted(),
          "it cuts on the boson's recoil, which Born events get from the shower, after the cuts. "
          "Use analysis.select, or the leading order with one jet");
    }
    try_emissions(born, group);
  }
}

}  // namespace wellspring::processes::nlo
