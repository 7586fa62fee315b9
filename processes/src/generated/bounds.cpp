#include "bounds.hpp"

#include <algorithm>
#include <bit>

namespace wellspring::processes::generated {
namespace {

long count(std::vector<Leg> const& legs, Kind kind) {
  return std::ranges::count(legs, kind, &Leg::kind);
}

}  // namespace

Bounds::Bounds(Group const& group, Cuts const& cuts, double sqrt_s)
    : group_{group}, cuts_{cuts}, sqrt_s_{sqrt_s}, least_masses_(group.all() + 1) {
  for (LegSet set = 1; set <= group.all(); ++set) {
    if (contains(group.outgoing(), set)) least_masses_[set] = find_least_mass(set);
  }
}

double Bounds::own_pt(Leg const& leg) const {
  bool const is_alone = count(group_.legs, leg.kind) == 1;
  if (leg.kind == Kind::jet) return std::max(cuts_.jet_pt, is_alone ? cuts_.leading_jet_pt : 0);
  if (leg.kind == Kind::neutrino) return is_alone ? cuts_.missing_pt : 0;
  if (leg.kind == Kind::photon) return cuts_.photon_pt;
  return leg.is_charged_lepton() ? cuts_.lepton_pt : 0;
}

double Bounds::least_pt(LegSet set) const {
  double least = 0;
  for (LegSet const side : {set, group_.outgoing() & ~set}) {
    if (std::has_single_bit(side)) least = std::max(least, own_pt(group_.legs_in(side).front()));
  }
  return least;
}

bool Bounds::has_pt(LegSet set) const {
  auto const legs = group_.legs_in(set);
  auto const has_all = [&](Kind kind) {
    return count(legs, kind) > 0 && count(legs, kind) == count(group_.legs, kind);
  };
  return least_pt(set) > 0 ||
         std::ranges::any_of(legs, [&](Leg const& leg) { return own_pt(leg) > 0; }) ||
         (cuts_.leading_jet_pt > 0 && has_all(Kind::jet)) ||
         (cuts_.missing_pt > 0 && has_all(Kind::neutrino));
}

bool Bounds::has_angle(LegSet set) const {
  return std::ranges::any_of(group_.legs_in(set), [&](Leg const& leg) {
    return (leg.kind == Kind::jet && cuts_.jet_eta < infinity) ||
           (leg.kind == Kind::photon && cuts_.photon_eta < infinity) ||
           (leg.is_charged_lepton() && cuts_.lepton_eta < infinity);
  });
}

double Bounds::most_mass(LegSet set) const {
  auto const legs = group_.legs_in(set);
  double most = sqrt_s_ - least_mass(group_.outgoing() & ~set);
  for (DecayStep const& decay : group_.decays) {
    if (!contains(decay.legs, set)) continue;
    most = std::min(most, decay.most() - least_mass(decay.legs & ~set));
  }
  return legs.size() == 2 && is_lepton_pair(legs[0], legs[1]) ? std::min(most, cuts_.mll_max)
                                                              : most;
}

/// `a` comes before `b` in the group. Massless ones have 2 pT pT (cosh d_eta - cos d_phi).
double Bounds::pair_mass2(Leg const& a, Leg const& b) const {
  double least =
      std::max(square(a.mass + b.mass), is_lepton_pair(a, b) ? square(cuts_.mll_min) : 0);
  if (a.mass > 0 || b.mass > 0) return least;
  double dr = 0;
  if (b.kind == Kind::jet) {
    dr = cuts_.jet_dr;
    least = square(std::max(cuts_.dijet_mass, cuts_.jet_kt * (cuts_.hadronic ? 2 / pi : 1)));
  } else if (b.kind == Kind::photon && a.kind != Kind::neutrino) {
    dr = cuts_.photon_dr;
  } else if (a.kind == Kind::jet && b.is_charged_lepton()) {
    dr = cuts_.lepton_jet_dr;
  } else if (a.is_charged_lepton() && b.kind == Kind::neutrino &&
             count(group_.legs, Kind::neutrino) == 1) {
    least = square(cuts_.transverse_mass);
  }
  return std::max(least, own_pt(a) * own_pt(b) * square(2 * std::sin(std::min(dr, pi) / 2)));
}

/// The subsets are known already.
double Bounds::find_least_mass(LegSet set) const {
  auto const legs = group_.legs_in(set);
  if (legs.size() == 1) return legs.front().mass;
  double mass2 = 0, energy = 0;
  for (std::size_t i = 0; i < legs.size(); ++i) {
    mass2 += square(legs[i].mass);
    energy += std::hypot(legs[i].mass, own_pt(legs[i]));
    for (std::size_t j = 0; j < i; ++j) {
      mass2 += pair_mass2(legs[j], legs[i]) - square(legs[i].mass) - square(legs[j].mass);
    }
  }
  double least = std::sqrt(mass2);
  if (DecayStep const* const decay = group_.decay_to(set)) least = std::max(least, decay->least());
  for (LegSet part = (set - 1) & set; part != 0; part = (part - 1) & set) {
    least = std::max(least, least_mass(part) + least_mass(set & ~part));
    if (set == group_.outgoing()) {
      least = std::max(least, std::hypot(least_mass(part), least_pt(part)) +
                                  std::hypot(least_mass(set & ~part), least_pt(part)));
    }
  }
  if (set != group_.outgoing()) return least;
  return std::max({least, energy, count(legs, Kind::jet) > 0 ? 2 * cuts_.leading_jet_pt : 0});
}

}  // namespace wellspring::processes::generated
