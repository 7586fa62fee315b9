// With gluon fields as matrices and momenta flowing in, the equations of motion give
//   psi    = -(pslash / p^2) Aslash psi
//   psibar = psibar Aslash (pslash / p^2)
//   A      = [psi psibar - (1/N) psibar psi - V3(A, A) - V4(A, A, A)] / p^2,
// where V3 and V4 are the ordered vertices of vertices.hpp. The 1/N part meets quarks only.
//
// An amplitude of QCD alone is the amputated current of all partons but one, times the wave
// function of that one. It is the top if there is one, so that only the antitop's currents have a
// mass, with (pslash + m) / (p^2 - m^2), and every gluon's current is conserved even if the tops
// are off shell.
#include "recursion.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <optional>
#include <utility>

#include "wellspring/core/error.hpp"
#include "wellspring/core/math.hpp"
#include "wellspring/physics/particle_id.hpp"

namespace wellspring::processes {
namespace {

namespace pdg = physics::pdg;

struct CurrentType {
  enum class Field { gluon, singlet, spinor, barred } field;
  int flavour = 0;
  /// A top's current has both chiralities.
  bool right = false;
  ColourChain colour;

  auto operator<=>(CurrentType const&) const = default;
};
using Field = CurrentType::Field;

/// A vector has a real and an imaginary part; a spinor has the first only.
using Parts = std::array<Multiple, 2>;
using Currents = std::vector<std::pair<CurrentType, Parts>>;
using Sums = std::map<CurrentType, std::array<std::vector<GraphTerm>, 2>>;

/// Calls `visit(part, rest)` for each way of cutting a set in two, in both orders.
void for_each_split(unsigned set, auto const& visit) {
  for (unsigned part = (set - 1) & set; part != 0; part = (part - 1) & set) visit(part, set ^ part);
}

/// Calls `visit(value, coefficient, power of i)` for each part that a vector has.
void for_each_part(Parts const& parts, auto const& visit) {
  for (int i = 0; i < 2; ++i) {
    if (parts[i].coefficient != 0) visit(parts[i].value, parts[i].coefficient, i);
  }
}

void add_with_power_of_i(Sums::mapped_type& sum, GraphTerm term, int power) {
  if (power % 4 >= 2) term.coefficient = -term.coefficient;
  sum[power % 2].push_back(term);
}

Node::Kind node_kind(CurrentType const& type) {
  if (type.flavour == pdg::top) return Node::Kind::antitop;
  if (type.field == Field::spinor) return type.right ? Node::Kind::right : Node::Kind::left;
  if (type.field != Field::barred) return Node::Kind::vector;
  return type.right ? Node::Kind::barred_right : Node::Kind::barred_left;
}

Leaf::Kind propagator_kind(CurrentType const& type) {
  if (node_kind(type) == Node::Kind::vector) return Leaf::Kind::gluon_propagator;
  return type.flavour == pdg::top ? Leaf::Kind::top_propagator : Leaf::Kind::quark_propagator;
}

/// Sets of partons, and their helicities, are bit masks over `Recursion::partons`.
class Planner {
 public:
  Planner(AmplitudeSpec const& spec, Model const& model, int turned_gluons)
      : spec_{spec}, model_{model} {
    result_.partons = partons_of(spec);
    if (result_.partons.size() > AmplitudeSpec::max_partons) {
      throw InputError("an amplitude may have at most " +
                       std::to_string(AmplitudeSpec::max_partons) + " partons");
    }
    all_ = (1U << result_.partons.size()) - 1;
    fermions_ = partons_where([](int id) { return id != pdg::gluon; });
    turned_ = (all_ ^ fermions_) & ~((all_ ^ fermions_) >> turned_gluons);
    currents_.resize(square(std::size_t{all_} + 1));
  }

  Recursion run() && {
    if (!spec_.current_legs.empty()) {
      close_with_current();
    } else if (fermions_ != 0) {
      close_with_quark();
    } else {
      close_with_gluon();
    }
    for (auto& row : result_.rows) row.resize(result_.flows.size());
    return std::move(result_);
  }

 private:
  unsigned partons_where(auto const& is_wanted) const {
    unsigned set = 0;
    for (std::size_t i = 0; i < result_.partons.size(); ++i) {
      if (is_wanted(result_.partons[i].id)) set |= 1U << i;
    }
    return set;
  }

  unsigned legs_of(unsigned set) const {
    unsigned legs = 0;
    for (; set != 0; set &= set - 1) legs |= result_.partons[std::countr_zero(set)].legs();
    return legs;
  }

  void close_with_current() {
    ElectroweakCurrent const current{spec_, model_};
    unsigned const fixed = turned_ | (current.has_mirror() ? std::bit_floor(fermions_) : 0);
    for (unsigned helicities = 0; helicities <= all_; ++helicities) {
      if ((helicities & fixed) != 0) continue;
      if (spec_.leading_colour && current.has_taus()) {
        for (int const state : current.states()) add_current_row(current, helicities, {state});
      } else {
        add_current_row(current, helicities, current.states());
      }
    }
  }

  void add_current_row(ElectroweakCurrent const& current, unsigned helicities,
                       std::vector<int> const& states) {
    Recursion::Row row;
    for_each_pair(all_, helicities, [&](auto const& left, auto const& right, int sign) {
      auto const& [barred, barred_parts] = left;
      auto const& [spinor, spinor_parts] = right;
      if (!is_line(barred, spinor)) return;
      auto const leaves = current.leaves(states, barred.flavour, spinor.flavour,
                                         barred.right ? Chirality::right : Chirality::left,
                                         std::popcount(fermions_) == 2);
      if (leaves.empty()) return;
      result_.states = static_cast<int>(leaves.size());
      terms_of(row, product(barred.colour, spinor.colour), states.front())
          .push_back({Term::Kind::closing,
                      {barred_parts[0].value, spinor_parts[0].value, result_.graph.leaves(leaves)},
                      barred.right,
                      sign * barred_parts[0].coefficient * spinor_parts[0].coefficient});
    });
    if (!row.empty()) result_.rows.push_back(std::move(row));
  }

  void close_with_quark() {
    unsigned const top = partons_where([](int id) { return id == pdg::top; });
    unsigned const antitop = partons_where([](int id) { return id == -pdg::top; });
    result_.closing = top != 0 ? Node::Kind::top_amplitude : Node::Kind::quark_amplitude;
    unsigned const root = top != 0 ? top : std::bit_floor(partons_where([](int id) {
      return pdg::is_quark(id) && id > 0;
    }));
    // Where all propagators are real, complex conjugation flips the spin of every fermion.
    bool const is_real = spec_.decays.empty() && (top == 0 || top_width_in(spec_, model_) == 0);
    result_.multiplicity = is_real ? 2 : 1;

    for (unsigned helicities = 0; helicities <= all_; ++helicities) {
      if ((helicities & (root | antitop | turned_)) != 0) continue;
      // The antitop's spin changes fastest, since no current of gluons depends on it.
      add_quark_row(root, helicities);
      if (!is_real) add_quark_row(root, helicities | antitop);
    }
  }

  void add_quark_row(unsigned root, unsigned helicities) {
    auto const& [barred, parts] = currents(root, 0).front();
    if (barred.flavour == pdg::top) {
      result_.states = static_cast<int>(result_.graph[parts[0].value].leaves.size()) / 2;
    }
    Recursion::Row row;
    for (auto const& [spinor, terms] : vertices(all_ ^ root, helicities, false)) {
      if (!is_line(barred, spinor) || barred.flavour != spinor.flavour) continue;
      auto& closed_terms = terms_of(row, product(barred.colour, spinor.colour));
      for (GraphTerm term : terms[0]) {
        term.operands[2] = parts[0].value;
        term.right = barred.right;
        closed_terms.push_back(term);
      }
    }
    if (!row.empty()) result_.rows.push_back(std::move(row));
  }

  void close_with_gluon() {
    result_.closing = Node::Kind::gluon_amplitude;
    result_.states = 2;
    int const both = result_.graph.leaves({polarisation(0, false), polarisation(0, true)});
    ColourChain const root = currents(1, 0).front().first.colour;
    for (unsigned helicities = 0; helicities <= all_; helicities += 2) {
      if ((helicities & turned_) != 0) continue;
      Recursion::Row row;
      for (auto& [type, terms] : vertices(all_ ^ 1, helicities, false)) {
        if (!spec_.leading_colour && type.colour.tail != 1) continue;
        Multiple const rest =
            result_.graph.sum(Node::Kind::vector, Leaf::Kind::unit, 0, std::move(terms[0]));
        terms_of(row, closed(product(root, type.colour)))
            .push_back(
                {Term::Kind::gluon_product, {both, rest.value, -1}, false, rest.coefficient});
      }
      result_.rows.push_back(std::move(row));
    }
  }

  std::vector<GraphTerm>& terms_of(Recursion::Row& row, ColourChain const& flow, int state = 0) {
    auto const [place, is_new] = flow_places_.try_emplace({flow, state}, result_.flows.size());
    if (is_new) {
      result_.flows.push_back(flow);
      result_.flow_states.push_back(state);
    }
    if (row.size() <= place->second) row.resize(place->second + 1);
    return row[place->second];
  }

  static bool is_line(CurrentType const& barred, CurrentType const& spinor) {
    return barred.field == Field::barred && spinor.field == Field::spinor &&
           barred.right == spinor.right;
  }

  /// The sign of putting the fermions of `first`, then those of `second`, in order.
  int fermi_sign(unsigned first, unsigned second) const {
    int swaps = 0;
    for (unsigned left = first & fermions_; left != 0; left &= left - 1) {
      swaps += std::popcount(second & fermions_ & ((left & -left) - 1));
    }
    return swaps % 2 == 0 ? 1 : -1;
  }

  void for_each_pair(unsigned set, unsigned helicities, auto const& visit) {
    for_each_split(set, [&](unsigned first, unsigned second) {
      for (auto const& left : currents(first, helicities)) {
        for (auto const& right : currents(second, helicities)) {
          visit(left, right, fermi_sign(first, second));
        }
      }
    });
  }

  Currents const& currents(unsigned set, unsigned helicities) {
    helicities &= set;
    auto& known = currents_[set << result_.partons.size() | helicities];
    if (!known) {
      known = std::has_single_bit(set) ? external(std::countr_zero(set), helicities != 0)
                                       : combine(set, helicities);
    }
    return *known;
  }

  Leaf polarisation(int gluon, bool helicity) const {
    int const leg = result_.partons[gluon].leg;
    bool const is_longitudinal = leg == spec_.longitudinal_leg;
    return {.kind = is_longitudinal ? Leaf::Kind::momentum : Leaf::Kind::polarisation,
            .state = static_cast<std::uint8_t>(helicity),
            .leg = static_cast<std::uint8_t>(leg),
            .mask = static_cast<std::uint16_t>(is_longitudinal ? 1U << leg : 0)};
  }

  /// Appends the left and right halves of a top's or antitop's spinor, if it has that state.
  void add_top_halves(Parton const& top, bool helicity, std::vector<Leaf>& leaves) const {
    Leaf leaf{.kind = Leaf::Kind::top_spinor,
              .state = static_cast<std::uint8_t>(helicity),
              .leg = static_cast<std::uint8_t>(top.leg),
              .barred = top.id > 0};
    if (top.decay != nullptr) {
      leaf.kind = Leaf::Kind::top_decay;
      leaf.other_leg = top.decay->analyser;
      leaf.mask = top.decay->products();
      leaf.massive = square(model_.w_coupling());
      leaf.has_tau = pdg::magnitude(spec_.ids[top.decay->analyser]) == pdg::tau;
      if (!helicity && top.decay->partner >= 0 && !leaf.has_tau) return;
    }
    leaves.push_back(leaf);
    leaves.emplace_back(leaf).right = true;
  }

  /// A turned gluon, and the top, have the leaves of both helicities.
  Currents external(int parton, bool helicity) {
    Parton const& own = result_.partons[parton];
    bool const is_turned = (turned_ >> parton & 1) != 0;
    CurrentType type{Field::gluon};
    if (own.id != pdg::gluon) {
      type = {own.id > 0 ? Field::barred : Field::spinor, pdg::magnitude(own.id)};
    }
    std::vector<Leaf> leaves;
    if (own.id == pdg::gluon) {
      leaves.push_back(polarisation(parton, helicity));
      if (is_turned) leaves.push_back(polarisation(parton, true));
    } else if (type.flavour == pdg::top) {
      add_top_halves(own, helicity, leaves);
      if (own.id > 0) add_top_halves(own, true, leaves);
      if (leaves.empty()) return {};
    } else {
      type.right = helicity;
      leaves.push_back({.kind = own.id > 0 ? Leaf::Kind::barred_spinor : Leaf::Kind::spinor,
                        .state = static_cast<std::uint8_t>(helicity),
                        .leg = static_cast<std::uint8_t>(own.leg)});
    }
    if (type.field != Field::barred) type.colour.head = static_cast<std::int8_t>(parton);
    if (type.field != Field::spinor) type.colour.tail = static_cast<std::int8_t>(parton);
    int const value = result_.graph.leaves(leaves);
    if (is_turned) result_.turned.push_back(value);
    return {{type, {Multiple{value, 1}}}};
  }

  Currents combine(unsigned set, unsigned helicities) {
    Currents made;
    for (auto& [type, terms] : vertices(set, helicities, true)) {
      Parts parts;
      for (int i = 0; i < 2; ++i) {
        parts[i] = result_.graph.sum(node_kind(type), propagator_kind(type), legs_of(set),
                                     std::move(terms[i]));
      }
      made.emplace_back(type, parts);
    }
    return made;
  }

  /// The terms of the set's currents. Those that are amputated have none for a propagator's mass.
  Sums vertices(unsigned set, unsigned helicities, bool propagates) {
    int mass = -1;
    if (propagates && (set & partons_where([](int id) { return id == -pdg::top; })) != 0) {
      mass = result_.graph.leaf(
          {.kind = Leaf::Kind::top_mass, .mask = static_cast<std::uint16_t>(legs_of(set))});
    }
    Sums sums;
    for_each_pair(set, helicities, [&](auto const& left, auto const& right, int sign) {
      add_quark_pair(sums, left, right, sign);
      add_quark_gluon(sums, left, right, sign, mass);
      add_three_gluon(sums, left, right, sign);
    });
    for_each_split(set, [&](unsigned first, unsigned rest) {
      for (auto const& left : currents(first, helicities)) {
        if (left.first.field != Field::gluon) continue;
        for_each_pair(rest, helicities, [&](auto const& middle, auto const& right, int sign) {
          add_four_gluon(sums, left, middle, right, sign * fermi_sign(first, rest));
        });
      }
    });
    return sums;
  }

  using Current = Currents::value_type;

  void add_quark_pair(Sums& sums, Current const& left, Current const& right, int sign) const {
    auto const& [barred, a] = left;
    auto const& [spinor, b] = right;
    if (!is_line(barred, spinor) || barred.flavour != spinor.flavour) return;
    auto const add = [&](Field field, ColourChain const& colour, int factor) {
      auto& sum = sums[{.field = field, .colour = colour}];
      GraphTerm term{Term::Kind::pair_real,
                     {a[0].value, b[0].value, -1},
                     barred.right,
                     factor * sign * a[0].coefficient * b[0].coefficient};
      sum[0].push_back(term);
      term.kind = Term::Kind::pair_imaginary;
      sum[1].push_back(term);
    };
    add(Field::gluon, juxtapose(barred.colour, spinor.colour), colour_count);
    if (!spec_.leading_colour) add(Field::singlet, product(barred.colour, spinor.colour), -1);
  }

  static void add_quark_gluon(Sums& sums, Current const& quark, Current const& gluon, int sign,
                              int mass) {
    CurrentType type = quark.first;
    bool const barred = type.field == Field::barred;
    if (!barred && type.field != Field::spinor) return;
    ColourChain const& inserted = gluon.first.colour;
    if (gluon.first.field == Field::singlet) {
      type.colour = juxtapose(type.colour, inserted);
    } else if (gluon.first.field == Field::gluon) {
      type.colour = barred ? product(type.colour, inserted) : product(inserted, type.colour);
    } else {
      return;
    }
    Multiple const spinor = quark.second[0];
    for_each_part(gluon.second, [&](int vector, int coefficient, int power) {
      int const factor = (barred ? sign : -sign) * spinor.coefficient * coefficient;
      sums[type][0].push_back({power == 0 ? Term::Kind::quark_gluon : Term::Kind::quark_gluon_i,
                               {spinor.value, vector, type.flavour == pdg::top ? mass : -1},
                               false,
                               factor});
    });
  }

  static void add_three_gluon(Sums& sums, Current const& left, Current const& right, int sign) {
    if (left.first.field != Field::gluon || right.first.field != Field::gluon) return;
    auto& sum =
        sums[{.field = Field::gluon, .colour = product(left.first.colour, right.first.colour)}];
    for_each_part(left.second, [&](int a, int times_a, int power_a) {
      for_each_part(right.second, [&](int b, int times_b, int power_b) {
        add_with_power_of_i(sum,
                            {Term::Kind::three_gluon, {a, b, -1}, false, -sign * times_a * times_b},
                            power_a + power_b);
      });
    });
  }

  static void add_four_gluon(Sums& sums, Current const& left, Current const& middle,
                             Current const& right, int sign) {
    if (middle.first.field != Field::gluon || right.first.field != Field::gluon) return;
    auto const colour =
        product(product(left.first.colour, middle.first.colour), right.first.colour);
    auto& sum = sums[{.field = Field::gluon, .colour = colour}];
    for_each_part(left.second, [&](int a, int times_a, int power_a) {
      for_each_part(middle.second, [&](int b, int times_b, int power_b) {
        for_each_part(right.second, [&](int c, int times_c, int power_c) {
          add_with_power_of_i(
              sum, {Term::Kind::four_gluon, {a, b, c}, false, -sign * times_a * times_b * times_c},
              power_a + power_b + power_c);
        });
      });
    });
  }

  AmplitudeSpec const& spec_;
  Model const& model_;
  unsigned all_ = 0;
  unsigned fermions_ = 0;
  unsigned turned_ = 0;
  std::vector<std::optional<Currents>> currents_;
  std::map<std::pair<ColourChain, int>, std::size_t> flow_places_;
  Recursion result_;
};

}  // namespace

double top_width_in(AmplitudeSpec const& spec, Model const& model) {
  return !spec.decays.empty() || model.follows_madgraph ? model.top_width : 0;
}

Recursion run_recursion(AmplitudeSpec const& spec, Model const& model, int turned_gluons) {
  return Planner{spec, model, turned_gluons}.run();
}

}  // namespace wellspring::processes
