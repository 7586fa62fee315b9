#include "divergences.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "common/setting_checks.hpp"
#include "wellspring/core/error.hpp"

namespace wellspring::processes::generated {
namespace {

char const* pt_cut(Leg const& leg) {
  if (leg.kind == Kind::jet) return "set cuts.jet_pt";
  if (leg.kind == Kind::photon) return "set cuts.photon_pt";
  return leg.is_charged_lepton() ? "set cuts.lepton_pt" : "no cut of the card prevents that";
}

char const* pair_cut(Leg const& a, Leg const& b) {
  if (b.kind == Kind::jet) {
    return "set cuts.jet_pt and cuts.jet_dr (or cuts.jet_kt, or cuts.dijet_mass)";
  }
  if (b.kind == Kind::photon) return "set cuts.photon_dr, cuts.photon_pt and the other's pT cut";
  if (is_lepton_pair(a, b)) return "set cuts.mll_min";
  if (a.kind == Kind::jet && b.is_charged_lepton()) {
    return "set cuts.lepton_jet_dr, cuts.jet_pt and cuts.lepton_pt";
  }
  return "no cut of the card prevents that";
}

class Inspection {
 public:
  Inspection(Group const& group, Bounds const& bounds) : group_{group}, bounds_{bounds} {}

  void check(Diagram const& diagram, Pole const& pole) const {
    if (pole.is_spacelike()) {
      if (pole.mass > 0) return;
      check_beam(diagram, pole.legs);
      check_beam(diagram, group_.all() & ~pole.legs);
    } else if (pole.legs != group_.outgoing() || group_.has_hadron_beams()) {
      if (pole.mass > 0) {
        check_resonance(pole);
        check_soft(pole);
      } else {
        check_collinear(diagram, pole.legs);
      }
    }
  }

 private:
  /// Closer to a pole than this, a propagator is lost in rounding.
  bool is_light(LegSet set) const { return bounds_.least_mass(set) < 1e-7 * bounds_.sqrt_s(); }

  /// A massive propagator within a side makes up for the pole of that side.
  bool is_massless(Diagram const& diagram, LegSet side) const {
    return std::ranges::all_of(group_.legs_in(side),
                               [](Leg const& leg) { return leg.mass == 0; }) &&
           std::ranges::none_of(diagram, [&](Pole const& pole) {
             return pole.mass > 0 &&
                    (contains(side, pole.legs) || contains(side, group_.all() & ~pole.legs));
           });
  }

  /// Only a boson's emission diverges as its energy goes to 0.
  bool is_soft_boson(LegSet set) const {
    if (!std::has_single_bit(set) || bounds_.has_pt(set)) return false;
    Leg const leg = group_.legs_in(set).front();
    if (leg.mass > 0 || !leg.species->is_boson) return false;
    if (group_.leg_count() == 4 && !group_.has_hadron_beams()) return false;
    for (int other = 2; other < group_.leg_count(); ++other) {
      if (group_.legs[other].mass == 0 && !is_light(set | 1U << other)) return false;
    }
    return true;
  }

  void check_beam(Diagram const& diagram, LegSet side) const {
    LegSet const set = side & group_.outgoing();
    if (!is_massless(diagram, side) || bounds_.has_pt(set) || !is_light(set)) return;
    bool const has_angle = bounds_.has_angle(group_.leg_count() == 4 ? group_.outgoing() : set);
    if (!group_.has_hadron_beams() && has_angle && !is_soft_boson(set)) return;
    refuse(fmt::format("where '{}' is soft or along a beam", names(set)),
           pt_cut(group_.legs_in(set).front()));
  }

  void check_collinear(Diagram const& diagram, LegSet set) const {
    if (!is_massless(diagram, set) || !is_light(set)) return;
    auto const legs = group_.legs_in(set);
    refuse(fmt::format("as the mass of '{}' goes to 0", names(set)), pair_cut(legs[0], legs[1]));
  }

  void check_soft(Pole const& pole) const {
    if (std::popcount(pole.legs) != 2) return;
    for (int leg = 2; leg < group_.leg_count(); ++leg) {
      LegSet const emitted = pole.legs ^ 1U << leg;
      if (group_.legs[leg].mass == pole.mass && is_soft_boson(emitted)) {
        refuse(fmt::format("where '{}' is soft", names(emitted)),
               pt_cut(group_.legs_in(emitted).front()));
      }
    }
  }

  void check_resonance(Pole const& pole) const {
    if (pole.width >= min_relative_width * pole.mass || !bounds_.can_reach(pole)) return;
    refuse(fmt::format("where {} is on its mass shell", pole.species->name),
           fmt::format("its width is {}, and must be at least {:.2g} GeV", pole.width,
                       min_relative_width * pole.mass));
  }

  std::string names(LegSet set) const {
    std::string text;
    for (Leg const& leg : group_.legs_in(set)) {
      text += fmt::format("{}{}", text.empty() ? "" : " ", leg.species->name);
    }
    return text;
  }

  [[noreturn]] void refuse(std::string const& where, std::string const& remedy) const {
    throw InputError(fmt::format("the cross section of '{}' diverges {}: {}",
                                 group_.name(group_.members.front()), where, remedy));
  }

  Group const& group_;
  Bounds const& bounds_;
};

}  // namespace

void require_finite(Group const& group, Bounds const& bounds) {
  Inspection const inspection{group, bounds};
  for (Diagram const& diagram : group.diagrams) {
    for (Pole const& pole : diagram) inspection.check(diagram, pole);
  }
}

}  // namespace wellspring::processes::generated
