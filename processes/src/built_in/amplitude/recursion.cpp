// With gluon fields as matrices and momenta flowing in, the equations of motion give
//   psi    = -(pslash / p^2) Aslash psi
//   psibar = psibar Aslash (pslash / p^2)
//   A      = [psi psibar - (1/N) psibar psi - V3(A, A) - V4(A, A, A)] / p^2,
// where V3 and V4 are the ordered vertices of vertices.hpp. The 1/N part meets quarks only.
#include "recursion.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

#include "wellspring/core/error.hpp"
#include "wellspring/physics/particle_id.hpp"

namespace wellspring::processes {
namespace {

namespace pdg = physics::pdg;

struct CurrentType {
  enum class Field { gluon, singlet, spinor, barred } field;
  int flavour = 0;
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
  if (type.field == Field::spinor) return type.right ? Node::Kind::right : Node::Kind::left;
  if (type.field != Field::barred) return Node::Kind::vector;
  return type.right ? Node::Kind::barred_right : Node::Kind::barred_left;
}

/// Sets of partons, and their helicities, are bit masks over `Recursion::parton_legs`.
class Planner {
 public:
  Planner(AmplitudeSpec const& spec, ElectroweakCurrent const& current)
      : spec_{spec}, current_{current} {
    // Fermions last, so that their chiralities are the helicity bits that change most slowly.
    for (bool const gluons : {true, false}) {
      for (int leg = 0; leg < std::ssize(spec.ids); ++leg) {
        if (std::ranges::count(spec.current_legs, leg) > 0) continue;
        if ((spec.ids[leg] == pdg::gluon) != gluons) continue;
        if (!gluons) fermions_ |= 1U << result_.parton_legs.size();
        result_.parton_legs.push_back(leg);
      }
    }
    if (result_.parton_legs.size() > AmplitudeSpec::max_partons) {
      throw InputError("an amplitude may have at most " +
                       std::to_string(AmplitudeSpec::max_partons) + " partons");
    }
  }

  Recursion run() && {
    unsigned const all = (1U << result_.parton_legs.size()) - 1;
    for (unsigned helicities = 0; helicities <= all; ++helicities) {
      for (int state = 0; state < current_.state_count(); ++state) close(all, helicities, state);
    }
    for (auto& row : result_.rows) row.resize(result_.flows.size());
    return std::move(result_);
  }

 private:
  void close(unsigned all, unsigned helicities, int state) {
    Recursion::Row row;
    for_each_pair(all, helicities, [&](auto const& left, auto const& right, int sign) {
      auto const& [barred, barred_parts] = left;
      auto const& [spinor, spinor_parts] = right;
      if (!is_line(barred, spinor)) return;
      auto const leaf = current_.leaf(state, barred.flavour, spinor.flavour,
                                      barred.right ? Chirality::right : Chirality::left);
      if (!leaf) return;
      std::size_t const flow = flow_index(product(barred.colour, spinor.colour));
      if (row.size() <= flow) row.resize(flow + 1);
      row[flow].push_back(
          {Term::Kind::closing,
           {barred_parts[0].value, spinor_parts[0].value, result_.graph.leaf(*leaf)},
           barred.right,
           sign * barred_parts[0].coefficient * spinor_parts[0].coefficient});
    });
    if (!row.empty()) result_.rows.push_back(std::move(row));
  }

  std::size_t flow_index(ColourChain const& flow) {
    auto& flows = result_.flows;
    std::size_t const index = std::ranges::find(flows, flow) - flows.begin();
    if (index == flows.size()) flows.push_back(flow);
    return index;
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
    auto& known = currents_[set << AmplitudeSpec::max_partons | helicities];
    if (!known) {
      known = std::has_single_bit(set) ? external(std::countr_zero(set), helicities != 0)
                                       : combine(set, helicities);
    }
    return *known;
  }

  Currents external(int parton, bool helicity) {
    int const leg = result_.parton_legs[parton];
    int const id = outgoing_id(spec_, leg);
    Leaf leaf{.kind = Leaf::Kind::polarisation,
              .state = static_cast<std::uint8_t>(helicity),
              .leg = static_cast<std::uint8_t>(leg)};
    CurrentType type{Field::gluon};
    if (id != pdg::gluon) {
      type = {id > 0 ? Field::barred : Field::spinor, pdg::magnitude(id), helicity};
      leaf.kind = id > 0 ? Leaf::Kind::barred_spinor : Leaf::Kind::spinor;
    } else if (leg == spec_.longitudinal_leg) {
      leaf.kind = Leaf::Kind::momentum;
      leaf.mask = 1U << leg;
    }
    if (type.field != Field::barred) type.colour.head = static_cast<std::int8_t>(parton);
    if (type.field != Field::spinor) type.colour.tail = static_cast<std::int8_t>(parton);
    return {{type, {Multiple{result_.graph.leaf(leaf), 1}, Multiple{}}}};
  }

  Currents combine(unsigned set, unsigned helicities) {
    Sums sums;
    for_each_pair(set, helicities, [&](auto const& left, auto const& right, int sign) {
      add_quark_pair(sums, left, right, sign);
      add_quark_gluon(sums, left, right, sign);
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

    unsigned legs = 0;
    for (unsigned left = set; left != 0; left &= left - 1) {
      legs |= 1U << result_.parton_legs[std::countr_zero(left)];
    }
    Currents made;
    for (auto& [type, terms] : sums) {
      made.push_back({type,
                      {result_.graph.sum(node_kind(type), legs, std::move(terms[0])),
                       result_.graph.sum(node_kind(type), legs, std::move(terms[1]))}});
    }
    return made;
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

  static void add_quark_gluon(Sums& sums, Current const& quark, Current const& gluon, int sign) {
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
      sums[type][0].push_back({power == 0 ? Term::Kind::quark_gluon : Term::Kind::quark_gluon_i,
                               {spinor.value, vector, -1},
                               false,
                               (barred ? sign : -sign) * spinor.coefficient * coefficient});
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
  ElectroweakCurrent const& current_;
  unsigned fermions_ = 0;
  std::vector<std::optional<Currents>> currents_{std::size_t{1} << 2 * AmplitudeSpec::max_partons};
  Recursion result_;
};

}  // namespace

Recursion run_recursion(AmplitudeSpec const& spec, ElectroweakCurrent const& current) {
  return Planner{spec, current}.run();
}

}  // namespace wellspring::processes
