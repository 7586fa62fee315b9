#include "implied_cuts.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

namespace wellspring::processes {
namespace {

using physics::Op;
using physics::Source;
using physics::Term;

enum class Kind { nothing, jet, lepton, photon, missing };

/// A particle by its kind and its rank in pT.
struct Subject {
  Kind kind = Kind::nothing;
  int rank = 0;

  auto operator<=>(Subject const&) const = default;
};
using Subjects = std::vector<Subject>;

/// A limit on a quantity of one subject or two, which holds in every event that has them. Durham's
/// kT of all jets has no subject.
struct Limit {
  Op quantity;
  bool is_upper = false;
  Subject first = {}, second = {};

  auto operator<=>(Limit const&) const = default;
};

/// Upper limits are stored with the opposite sign, so that the larger value is always the tighter.
using Limits = std::map<Limit, double>;

void tighten(Limits& limits, Limit limit, double value) {
  if (limit.second.kind != Kind::nothing && limit.second < limit.first) {
    std::swap(limit.first, limit.second);
  }
  if (limit.is_upper) value = -value;
  double& known = limits.emplace(limit, value).first->second;
  known = std::max(known, value);
}

Limits both(Limits limits, Limits const& others) {
  for (auto const& [limit, value] : others) tighten(limits, limit, limit.is_upper ? -value : value);
  return limits;
}

Limits either(Limits const& limits, Limits const& others) {
  Limits common;
  for (auto const& [limit, value] : limits) {
    if (others.contains(limit)) common[limit] = std::min(value, others.at(limit));
  }
  return common;
}

/// Finds the limits that follow from a condition. `members` are those that `this` may stand for.
class Inference {
 public:
  explicit Inference(Multiplicities const& most) : most_{most} {}

  Limits of(Term const& condition, Subjects const& members = {}) const {
    if (condition.arguments.size() != 2) return {};
    Term const &a = *condition.arguments[0], &b = *condition.arguments[1];
    if (condition.op == Op::both) return both(of(a, members), of(b, members));
    if (condition.op == Op::either) return either(of(a, members), of(b, members));
    bool const is_upper = b.op == Op::constant;
    if (!is_upper && a.op != Op::constant) return {};
    Term const& quantity = is_upper ? a : b;
    double const value = (is_upper ? b : a).number;
    if (quantity.op == Op::count)
      return of_count(condition.op, *quantity.arguments[0], value, is_upper);
    bool const is_bound = condition.op == Op::less || condition.op == Op::less_equal;
    return is_bound ? of_bound(quantity, value, is_upper, members) : Limits{};
  }

  Subjects all(Kind kind) const {
    int const count = kind == Kind::jet      ? most_.jets
                      : kind == Kind::lepton ? most_.leptons
                      : kind == Kind::photon ? most_.photons
                                             : 0;
    Subjects subjects;
    for (int rank = 0; rank < count; ++rank) subjects.push_back({kind, rank});
    return subjects;
  }

 private:
  static Kind kind_of(Term const& collection) {
    if (collection.op != Op::collection) return Kind::nothing;
    Source const source = collection.source;
    if (source == Source::leptons || source == Source::bare_leptons) return Kind::lepton;
    return source == Source::jets      ? Kind::jet
           : source == Source::photons ? Kind::photon
                                       : Kind::nothing;
  }

  bool is_missing(Term const& object) const {
    bool const is_all = object.op == Op::sum_objects ||
                        (object.op == Op::nth && object.number == 0 && most_.neutrinos == 1);
    if (object.op == Op::boson) return most_.leptons + most_.bosons == 0;
    if (!is_all || object.arguments[0]->op != Op::collection) return false;
    Source const source = object.arguments[0]->source;
    return source == Source::neutrinos || (source == Source::invisible && most_.others == 0);
  }

  Subjects subjects_of(Term const& term, Subjects const& members) const {
    if (term.op == Op::member) return members;
    if (is_missing(term)) return {{Kind::missing}};
    if (term.op != Op::nth) return all(kind_of(term));
    Kind const kind = kind_of(*term.arguments[0]);
    return kind != Kind::nothing ? Subjects{{kind, static_cast<int>(term.number)}} : Subjects{};
  }

  /// `is_left` tells on which side of the comparison the count stands.
  Limits of_count(Op comparison, Term const& selection, double value, bool is_left) const {
    if (selection.op != Op::select) return {};
    Subjects const members = all(kind_of(*selection.arguments[0]));
    if (members.empty()) return {};
    Term const& test = *selection.arguments[1];
    if (comparison == Op::equal && value == 0) {
      // all(...) says nothing of other particles, since it also holds where there is no member.
      Limits limits = test.op == Op::negation ? of(*test.arguments[0], members) : Limits{};
      std::erase_if(limits, [kind = members[0].kind](auto const& entry) {
        return entry.first.first.kind != kind && entry.first.second.kind != kind;
      });
      return limits;
    }
    double const least = comparison == Op::equal     ? value
                         : comparison == Op::unequal ? (value == 0 ? 1 : 0)
                         : is_left                   ? 0
                         : comparison == Op::less    ? std::floor(value) + 1
                                                     : std::ceil(value);
    if (least >= static_cast<double>(members.size())) return of(test, members);
    if (least < 1) return {};
    // Which members pass is not known, but the hardest ones have at least their pT.
    Limits limits = of(test, {members[static_cast<std::size_t>(least) - 1]});
    std::erase_if(limits, [&](auto const& entry) {
      return entry.first.quantity != Op::pt || entry.first.is_upper;
    });
    return limits;
  }

  Limits of_bound(Term const& quantity, double value, bool is_upper,
                  Subjects const& members) const {
    if (quantity.op == Op::q2) return {{{Op::q2, is_upper}, is_upper ? -value : value}};
    if (quantity.arguments.empty()) return {};
    Term const &first = *quantity.arguments.front(), &last = *quantity.arguments.back();
    switch (quantity.op) {
      case Op::abs:
        if (!is_upper) return {};
        return both(of_bound(first, value, true, members), of_bound(first, -value, false, members));
      case Op::subtract:
        return last.op == Op::constant ? of_bound(first, value + last.number, is_upper, members)
                                       : Limits{};
      case Op::min_of:
      case Op::max_of: {
        Subjects each = all(kind_of(first));
        if (is_upper == (quantity.op == Op::max_of)) return of_bound(last, value, is_upper, each);
        each.resize(std::min<std::size_t>(each.size(), 1));
        return !is_upper && is_own_pt(last) ? of_bound(last, value, false, each) : Limits{};
      }
      case Op::sum_of:
        return !is_upper && kind_of(first) == Kind::jet && is_own_pt(last) ? of_recoil(value)
                                                                           : Limits{};
      case Op::pt:
        return is_upper ? Limits{} : of_pt(first, value, members);
      case Op::eta:
      case Op::rapidity:
        return of_each(quantity.op == Op::eta, Op::eta, subjects_of(first, members), {{}}, value,
                       is_upper);
      case Op::mass:
        return of_mass(first, value, is_upper, members);
      case Op::dr:
      case Op::dr_y:
      case Op::pair_mass:
      case Op::pair_mt: {
        if (is_upper) return {};
        Op const op = quantity.op == Op::dr_y ? Op::dr : quantity.op;
        return of_each(quantity.op != Op::dr_y, op, subjects_of(first, members),
                       subjects_of(last, members), value, false);
      }
      case Op::part:
        return !is_upper && is_first_merge(quantity) ? Limits{{{Op::durham_rates}, value}}
                                                     : Limits{};
      default:
        return {};
    }
  }

  static bool is_own_pt(Term const& term) {
    return term.op == Op::pt && term.arguments[0]->op == Op::member;
  }

  /// Whether it is the smallest Durham y among the jets.
  bool is_first_merge(Term const& part) const {
    Term const& rates = *part.arguments[0];
    Term const& of = *rates.arguments[0];
    bool const has_jets_alone = most_.leptons + most_.photons + most_.others == 0;
    bool const is_of_all = of.source == Source::visible || of.source == Source::partons ||
                           of.source == Source::hadronic;
    return rates.op == Op::durham_rates && part.number + 3 == most_.jets &&
           of.op == Op::collection && (of.source == Source::jets || (has_jets_alone && is_of_all));
  }

  /// A limit in rapidity is one in eta for massless particles only.
  Limits of_each(bool holds_with_mass, Op quantity, Subjects const& firsts, Subjects const& seconds,
                 double value, bool is_upper) const {
    Limits limits;
    for (Subject const a : firsts) {
      for (Subject const b : seconds) {
        bool const has_mass =
            most_.has_massive_lepton && (a.kind == Kind::lepton || b.kind == Kind::lepton);
        if (a != b && (holds_with_mass || !has_mass))
          tighten(limits, {quantity, is_upper, a, b}, value);
      }
    }
    return limits;
  }

  /// The jets' pTs add up to this or more.
  Limits of_recoil(double pt) const {
    if (most_.jets == 0) return {};
    return {{{Op::pt, false, {Kind::jet, 0}}, pt / most_.jets}};
  }

  /// Whether it is the sum of all that is not a jet.
  bool is_whole_boson(Term const& object) const {
    if (most_.has_more_than_boson) return false;
    if (object.op == Op::boson) return true;
    if (object.op != Op::sum_objects || most_.bosons > 0) return false;
    return most_.neutrinos == 0 ? kind_of(*object.arguments[0]) == Kind::lepton
                                : most_.leptons == 0 && is_missing(object);
  }

  Limits of_pt(Term const& object, double value, Subjects const& members) const {
    Limits limits = is_whole_boson(object) ? of_recoil(value) : Limits{};
    for (Subject subject : subjects_of(object, members)) {
      for (; subject.rank >= 0; --subject.rank) tighten(limits, {Op::pt, false, subject}, value);
    }
    return limits;
  }

  Limits of_mass(Term const& object, double value, bool is_upper, Subjects const& members) const {
    Subjects pair;
    if (object.op == Op::plus) {
      if (object.arguments[0]->op == Op::member && object.arguments[1]->op == Op::member) return {};
      return of_each(true, Op::pair_mass, subjects_of(*object.arguments[0], members),
                     subjects_of(*object.arguments[1], members), value, is_upper);
    }
    if (object.op == Op::sum_objects) pair = all(kind_of(*object.arguments[0]));
    if (object.op == Op::boson && most_.bosons == 0) pair = all(Kind::lepton);
    if (pair.size() != 2) return {};
    return of_each(true, Op::pair_mass, {pair[0]}, {pair[1]}, value, is_upper);
  }

  Multiplicities most_;
};

}  // namespace

void Multiplicities::include(FinalState const& state) {
  namespace pdg = physics::pdg;
  Multiplicities own{.jets = state.jets, .others = state.heavy};
  for (int i = 0; i < state.colourless; ++i) {
    int const id = state.colourless_ids[i];
    ++(pdg::is_charged_lepton(id) ? own.leptons
       : pdg::is_neutrino(id)     ? own.neutrinos
       : id == pdg::photon        ? own.photons
       : pdg::is_weak_boson(id)   ? own.bosons
                                  : own.others);
    has_massive_lepton |= pdg::is_charged_lepton(id) && (state.massive >> i & 1) != 0;
  }
  for (DecayedParticle const& decayed : state.decayed) {
    own.bosons += pdg::is_weak_boson(decayed.id) ? 1 : 0;
  }
  has_more_than_boson |=
      own.photons + own.others > 0 || own.leptons + own.neutrinos + 2 * own.bosons > 2;
  for (auto const count :
       {&Multiplicities::jets, &Multiplicities::leptons, &Multiplicities::neutrinos,
        &Multiplicities::photons, &Multiplicities::bosons, &Multiplicities::others}) {
    this->*count = std::max(this->*count, own.*count);
  }
}

void add_implied_cuts(std::vector<physics::Expression> const& conditions,
                      Multiplicities const& most, double sqrt_s, Cuts& cuts) {
  Inference const infer{most};
  Limits limits;
  for (auto const& condition : conditions) limits = both(limits, infer.of(*condition));

  // The loosest limit on the subjects, or on their pairs; -infinity if one has none.
  auto const loosest = [&](Op quantity, bool is_upper, Subjects const& firsts,
                           Subjects const& seconds = {{}}) {
    double least = infinity;
    for (Subject const a : firsts) {
      for (Subject const b : seconds) {
        bool const swaps = b.kind != Kind::nothing && b < a;
        auto const found = limits.find({quantity, is_upper, swaps ? b : a, swaps ? a : b});
        if (a != b) least = std::min(least, found != limits.end() ? found->second : -infinity);
      }
    }
    return least < infinity ? least : -infinity;
  };
  auto const raise = [](double& cut, double value) { cut = std::max(cut, value); };
  Subjects const jets = infer.all(Kind::jet), leptons = infer.all(Kind::lepton);
  Subjects const photons = infer.all(Kind::photon), missing{{Kind::missing}};
  for (auto const& [subjects, pt, eta] : {std::tuple{jets, &cuts.jet_pt, &cuts.jet_eta},
                                          {leptons, &cuts.lepton_pt, &cuts.lepton_eta},
                                          {photons, &cuts.photon_pt, &cuts.photon_eta}}) {
    raise(*pt, loosest(Op::pt, false, subjects));
    *eta = std::min(*eta,
                    -std::min(loosest(Op::eta, false, subjects), loosest(Op::eta, true, subjects)));
  }
  if (double const leading = loosest(Op::pt, false, {{Kind::jet, 0}}); leading > cuts.jet_pt) {
    raise(cuts.leading_jet_pt, leading);
  }
  raise(cuts.missing_pt, loosest(Op::pt, false, missing));
  raise(cuts.transverse_mass, loosest(Op::pair_mt, false, leptons, missing));
  raise(cuts.jet_dr, loosest(Op::dr, false, jets, jets));
  raise(cuts.lepton_jet_dr, loosest(Op::dr, false, jets, leptons));
  Subjects seen = jets;
  seen.insert(seen.end(), leptons.begin(), leptons.end());
  seen.insert(seen.end(), photons.begin(), photons.end());
  raise(cuts.photon_dr, loosest(Op::dr, false, photons, seen));
  raise(cuts.dijet_mass, loosest(Op::pair_mass, false, jets, jets));
  raise(cuts.mll_min, loosest(Op::pair_mass, false, leptons, leptons));
  cuts.mll_max =
      std::min(cuts.mll_max, std::max(-loosest(Op::pair_mass, true, leptons, leptons), 0.0));
  if (auto const q2 = limits.find({Op::q2}); q2 != limits.end()) raise(cuts.q2_min, q2->second);
  if (auto const q2 = limits.find({Op::q2, true}); q2 != limits.end()) {
    cuts.q2_max = std::min(cuts.q2_max, -q2->second);
  }
  if (auto const y = limits.find({Op::durham_rates}); y != limits.end() && !cuts.hadronic) {
    raise(cuts.jet_kt, sqrt_s * std::sqrt(std::max(y->second, 0.0)));
  }
}

}  // namespace wellspring::processes
