#include "slice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "wellspring/core/math.hpp"
#include "wellspring/physics/detail/expression.hpp"

namespace wellspring::run {
namespace {

using physics::Op;
using physics::Term;
using physics::ValueType;

/// Whether each subprocess of the line has a charged lepton and its antiparticle.
bool has_lepton_pair(ProcessNames const& line) {
  auto const has = [&](char const* name) { return std::ranges::count(line.outgoing, name) > 0; };
  auto const is_neutrino = [](std::string const& name) { return name.starts_with('v'); };
  return (has("e+") && has("e-")) || (has("mu+") && has("mu-")) || (has("ta+") && has("ta-")) ||
         (has("l+") && has("l-") && std::ranges::none_of(line.outgoing, is_neutrino));
}

/// Equal for equal trees, however their texts are spaced.
std::string spelling(Term const& term) {
  auto text = fmt::format("({} {} {}", static_cast<int>(term.op), term.number,
                          static_cast<int>(term.source));
  for (auto const& argument : term.arguments) text += spelling(*argument);
  return text + ')';
}

std::string spelling(char const* number) {
  return spelling(*physics::ExpressionParser{}.parse(number, ValueType::number, ""));
}

std::optional<double> constant_of(Term const& term) {
  if (term.op == Op::constant) return term.number;
  auto const inner = term.op == Op::negate ? constant_of(*term.arguments[0]) : std::nullopt;
  return inner ? std::optional{-*inner} : std::nullopt;
}

/// Collects a card's limits into a slice.
class Limits {
 public:
  explicit Limits(Slice& slice) : slice_{slice} {}

  /// Makes `other` count as `quantity`.
  void identify(std::string const& quantity, std::string const& other) { names_[other] = quantity; }

  /// Of a continuous quantity, for which no event lies on a limit.
  void add(std::string const& quantity, std::optional<double> low, std::optional<double> high) {
    if (low) narrow(quantity, std::nextafter(*low, infinity), infinity);
    if (high) narrow(quantity, -infinity, std::nextafter(*high, -infinity));
  }

  void add(Term const& condition) {
    if (condition.op == Op::both) {
      for (auto const& argument : condition.arguments) add(*argument);
      return;
    }
    bool const compares = condition.op == Op::less || condition.op == Op::less_equal;
    auto const low = compares ? constant_of(*condition.arguments[0]) : std::nullopt;
    auto const high = compares ? constant_of(*condition.arguments[1]) : std::nullopt;
    if (low.has_value() == high.has_value()) {
      slice_.conditions.insert(spelling(condition));
      return;
    }
    Term const& quantity = *condition.arguments[low ? 1 : 0];
    // A number without a unit may be a count, and then events do lie on its limits.
    if (condition.op == Op::less || physics::mass_dimension(quantity).value_or(0) != 0) {
      add(spelling(quantity), low, high);
    } else {
      narrow(spelling(quantity), low.value_or(-infinity), high.value_or(infinity));
    }
  }

 private:
  void narrow(std::string const& quantity, double low, double high) {
    auto const named = names_.find(quantity);
    auto& range =
        slice_.ranges.try_emplace(named == names_.end() ? quantity : named->second, low, high)
            .first->second;
    range = {std::max(range.first, low), std::min(range.second, high)};
  }

  Slice& slice_;
  std::map<std::string, std::string> names_;
};

}  // namespace

Slice::Slice(Card const& card) : lines(card.process.lines.begin(), card.process.lines.end()) {
  if (lines.empty()) return;
  auto const& cuts = card.process.cuts;
  auto const each_line = [&](auto const& holds) { return std::ranges::all_of(lines, holds); };
  Limits limits{*this};
  // A cut on particles that the process lacks passes every event.
  if (each_line(has_lepton_pair)) {
    limits.add("mll", cuts.mll_min, cuts.mll_max);
    auto const has_nothing_else = [](ProcessNames const& line) {
      return std::ssize(line.outgoing) - std::ranges::count_if(line.outgoing, names_parton) == 2;
    };
    if (each_line(has_nothing_else) && !cuts.require.empty()) {
      for (char const* mass : {"mass(boson)", "mass(leptons)", "mass(lepton1 + lepton2)"}) {
        limits.identify("mll", spelling(mass));
      }
    }
  }
  if (cuts.leading_jet_pt) limits.add(spelling("pt(jet1)"), cuts.leading_jet_pt, std::nullopt);
  if (card.process.beams.type == processes::BeamType::ep)
    limits.add("q2", cuts.q2_min, cuts.q2_max);
  for (auto const& text : cuts.require) {
    limits.add(*physics::ExpressionParser{}.parse(text, ValueType::condition, "cuts.require"));
  }
}

bool are_disjoint(Slice const& a, Slice const& b) {
  return std::ranges::any_of(a.ranges, [&](auto const& entry) {
    auto const other = b.ranges.find(entry.first);
    return other != b.ranges.end() &&
           (entry.second.second < other->second.first || other->second.second < entry.second.first);
  });
}

bool bounds_a_slice(std::string_view key) {
  constexpr std::string_view keys[] = {"cuts.mll_min", "cuts.mll_max", "cuts.leading_jet_pt",
                                       "cuts.q2_min",  "cuts.q2_max",  "cuts.require"};
  return std::ranges::count(keys, key) > 0;
}

void widen_cuts(Card& card, Card const& other) {
  using processes::CutSettings;
  auto& cuts = card.process.cuts;
  auto const& others = other.process.cuts;
  for (auto const low :
       {&CutSettings::mll_min, &CutSettings::leading_jet_pt, &CutSettings::q2_min}) {
    cuts.*low = std::min(cuts.*low, others.*low);
  }
  for (auto const high : {&CutSettings::mll_max, &CutSettings::q2_max}) {
    cuts.*high = cuts.*high && others.*high ? std::max(cuts.*high, others.*high) : std::nullopt;
  }
  std::erase_if(cuts.require,
                [&](auto const& text) { return std::ranges::count(others.require, text) == 0; });
}

}  // namespace wellspring::run
