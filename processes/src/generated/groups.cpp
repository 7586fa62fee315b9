#include "groups.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

#include "wellspring/core/detail/text_input.hpp"

namespace wellspring::processes::generated {
namespace {

namespace pdg = physics::pdg;

/// `ancestor` is the particle of the collision that has decayed to it, or null.
Kind kind_of(Species const& species, double mass, Decay const* ancestor) {
  int const id = species.id;
  if (species.is_coloured) {
    if (ancestor != nullptr) return ancestor->colours == 1 ? Kind::colourless : Kind::heavy;
    bool const is_jet = pdg::is_parton(id) && pdg::magnitude(id) != pdg::top && mass == 0;
    return is_jet ? Kind::jet : Kind::heavy;
  }
  if (pdg::is_charged_lepton(id)) return id < 0 ? Kind::antilepton : Kind::lepton;
  if (pdg::is_neutrino(id)) return Kind::neutrino;
  return id == pdg::photon ? Kind::photon : Kind::colourless;
}

/// Those of one subprocess, the largest first.
std::vector<Decay> decays_of(MatrixElement const& element, std::size_t subprocess) {
  std::size_t const each = element.decays.size() * element.legs / element.subprocesses.size();
  auto const own = element.decays.subspan(subprocess * each, each);
  std::vector<Decay> decays{own.begin(), own.end()};
  std::ranges::sort(decays, {}, [](Decay const& decay) {
    return std::pair{-std::popcount(decay.legs), decay.legs};
  });
  return decays;
}

std::vector<Leg> sorted_legs(GeneratedProcess const& process, ModelValues const& values,
                             std::span<std::uint16_t const> subprocess,
                             std::vector<Decay> const& decays) {
  std::vector<Leg> legs;
  for (int origin = 0; std::cmp_less(origin, subprocess.size()); ++origin) {
    Species const& species = process.species[subprocess[origin]];
    double const mass = values.mass(species);
    auto const ancestor = std::ranges::find_if(
        decays, [&](Decay const& decay) { return contains(decay.legs, 1U << origin); });
    Kind const kind = kind_of(species, mass, ancestor != decays.end() ? &*ancestor : nullptr);
    legs.push_back({origin < 2 ? Kind::incoming : kind, &species, mass, origin});
  }
  std::ranges::sort(legs, {}, [](Leg const& leg) { return std::pair{leg.kind, leg.origin}; });
  return legs;
}

bool is_tau(Leg const& leg) {
  return leg.is_charged_lepton() && pdg::magnitude(leg.species->id) == pdg::tau;
}

/// What the cuts and the events see: the decays, the kinds, the taus, and which charged leptons are
/// of one family.
std::vector<int> signature(std::vector<Leg> const& legs, std::vector<Decay> const& decays) {
  std::vector<int> marks;
  for (Decay const& decay : decays) marks.insert(marks.end(), {decay.legs, decay.species});
  for (Leg const& leg : legs) {
    auto const kin = std::ranges::find_if(legs, [&](Leg const& other) {
      return other.is_charged_lepton() && std::abs(other.species->id) == std::abs(leg.species->id);
    });
    marks.insert(marks.end(), {static_cast<int>(leg.kind), leg.origin,
                               leg.is_charged_lepton() ? kin->origin : 0, is_tau(leg) ? 1 : 0});
  }
  return marks;
}

/// From a set of legs in MadGraph's order.
LegSet in_group(Group const& group, LegSet origins) {
  LegSet set = 0;
  for (int leg = 0; leg < group.leg_count(); ++leg) {
    set |= (origins >> group.legs[leg].origin & 1U) << leg;
  }
  return set;
}

/// The particles in `set` before any further decay, and then those decays, as MadGraph has them.
/// Decays before `first` are passed over.
std::string products_text(Group const& group, Flavours const& member, LegSet set,
                          std::size_t first) {
  std::string particles, steps;
  for (int const place : group.places()) {
    if (!contains(set, 1U << place)) continue;
    std::size_t step = first;
    while (step < group.decays.size() && !contains(group.decays[step].legs, 1U << place)) ++step;
    if (step == group.decays.size()) {
      particles += fmt::format(" {}", member[place]->name);
      continue;
    }
    DecayStep const& decay = group.decays[step];
    set &= ~decay.legs;
    particles += fmt::format(" {}", decay.species->name);
    std::string const products = products_text(group, member, decay.legs, step + 1);
    bool const is_nested = products.find(',') != std::string::npos;
    steps += fmt::format(", {}{} >{}{}", is_nested ? "(" : "", decay.species->name, products,
                         is_nested ? ")" : "");
  }
  return particles + steps;
}

std::vector<Diagram> diagrams_of(Group const& group, GeneratedProcess const& process,
                                 ModelValues const& values) {
  auto const propagators = group.element->propagators;
  std::size_t const each = group.leg_count() - 3;
  std::vector<Diagram> diagrams(each > 0 ? propagators.size() / each : 1);
  for (std::size_t i = 0; i < propagators.size(); ++i) {
    LegSet const side = in_group(group, propagators[i].legs);
    if (side == 0) continue;
    Species const& species = process.species[propagators[i].species];
    diagrams[i / each].push_back(
        {group.side_of(side), &species, values.mass(species), values.width(species)});
  }
  return diagrams;
}

}  // namespace

std::vector<int> Group::places() const {
  std::vector<int> found(legs.size());
  for (int leg = 0; leg < leg_count(); ++leg) found[legs[leg].origin] = leg;
  return found;
}

std::vector<Leg> Group::legs_in(LegSet set) const {
  std::vector<Leg> found;
  for (int leg = 0; leg < leg_count(); ++leg) {
    if (contains(set, 1U << leg)) found.push_back(legs[leg]);
  }
  return found;
}

DecayStep const* Group::decay_to(LegSet set) const {
  auto const found = std::ranges::find(decays, set, &DecayStep::legs);
  return found != decays.end() ? &*found : nullptr;
}

std::vector<int> Group::taus() const {
  std::vector<int> found;
  for (int leg = 0; leg < leg_count(); ++leg) {
    if (is_tau(legs[leg])) found.push_back(leg);
  }
  return found;
}

FinalState Group::final_state() const {
  FinalState state;
  for (Leg const& leg : legs_in(outgoing())) {
    if (leg.kind == Kind::jet) {
      ++state.jets;
    } else if (leg.kind == Kind::heavy) {
      ++state.heavy;
    } else {
      state.massive |= (leg.mass > 0 ? 1U : 0U) << state.colourless;
      state.colourless_ids[state.colourless++] = leg.species->id;
    }
  }
  LegSet taken = 0;
  int count = 0;
  for (DecayStep const& decay : decays) {
    if (contains(taken, decay.legs)) continue;
    taken |= decay.legs;
    state.decayed[count++] = {decay.species->id, decay.legs, decay.colours != 1};
  }
  return state;
}

int Group::flow_count() const {
  return static_cast<int>(element->colour_lines.size()) / (2 * leg_count());
}

std::string Group::name(Flavours const& member, bool swapped) const {
  return fmt::format("{} {} >{}", member[swapped ? 1 : 0]->name, member[swapped ? 0 : 1]->name,
                     products_text(*this, member, outgoing(), 0));
}

std::vector<Group> make_groups(GeneratedProcess const& process, ModelValues const& values) {
  std::vector<Group> groups;
  for (MatrixElement const& element : process.matrix_elements) {
    std::map<std::vector<int>, std::size_t> known;
    for (std::size_t first = 0; first < element.subprocesses.size(); first += element.legs) {
      auto const decays = decays_of(element, first / element.legs);
      auto const legs =
          sorted_legs(process, values, element.subprocesses.subspan(first, element.legs), decays);
      auto const [place, is_new] = known.emplace(signature(legs, decays), groups.size());
      if (is_new) {
        Group& group = groups.emplace_back(Group{&element, legs});
        group.diagrams = diagrams_of(group, process, values);
        for (Decay const& decay : decays) {
          Species const& species = process.species[decay.species];
          group.decays.push_back({in_group(group, decay.legs), &species, decay.colours,
                                  values.mass(species), values.width(species)});
        }
      }
      Flavours& member = groups[place->second].members.emplace_back();
      for (Leg const& leg : legs) member.push_back(leg.species);
    }
  }
  return groups;
}

std::string plain_line(std::string_view line) {
  std::string plain;
  for (auto word = take_word(line); !word.empty(); word = take_word(line)) {
    plain += (plain.empty() ? "" : " ") + lower_case(word);
  }
  return plain;
}

}  // namespace wellspring::processes::generated
