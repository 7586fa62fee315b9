#include "groups.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "wellspring/core/detail/text_input.hpp"

namespace wellspring::processes::generated {
namespace {

namespace pdg = physics::pdg;

Kind kind_of(Species const& species, double mass) {
  int const id = species.id;
  if (species.is_coloured) {
    bool const is_jet = pdg::is_parton(id) && pdg::magnitude(id) != pdg::top && mass == 0;
    return is_jet ? Kind::jet : Kind::heavy;
  }
  if (pdg::is_charged_lepton(id)) return id < 0 ? Kind::antilepton : Kind::lepton;
  if (pdg::is_neutrino(id)) return Kind::neutrino;
  return id == pdg::photon ? Kind::photon : Kind::colourless;
}

std::vector<Leg> sorted_legs(GeneratedProcess const& process, ModelValues const& values,
                             std::span<std::uint16_t const> subprocess) {
  std::vector<Leg> legs;
  for (int origin = 0; std::cmp_less(origin, subprocess.size()); ++origin) {
    Species const& species = process.species[subprocess[origin]];
    double const mass = values.mass(species);
    legs.push_back({origin < 2 ? Kind::incoming : kind_of(species, mass), &species, mass, origin});
  }
  std::ranges::sort(legs, {}, [](Leg const& leg) { return std::pair{leg.kind, leg.origin}; });
  return legs;
}

/// What the cuts see: the kinds, and which charged leptons are of one family.
std::vector<int> signature(std::vector<Leg> const& legs) {
  std::vector<int> marks;
  for (Leg const& leg : legs) {
    auto const kin = std::ranges::find_if(legs, [&](Leg const& other) {
      return other.is_charged_lepton() && std::abs(other.species->id) == std::abs(leg.species->id);
    });
    marks.insert(marks.end(), {static_cast<int>(leg.kind), leg.origin,
                               leg.is_charged_lepton() ? kin->origin : 0});
  }
  return marks;
}

std::vector<Diagram> diagrams_of(Group const& group, GeneratedProcess const& process,
                                 ModelValues const& values) {
  auto const propagators = group.element->propagators;
  std::size_t const each = group.leg_count() - 3;
  std::vector<Diagram> diagrams(each > 0 ? propagators.size() / each : 1);
  for (std::size_t i = 0; i < propagators.size(); ++i) {
    LegSet side = 0;
    for (int leg = 0; leg < group.leg_count(); ++leg) {
      side |= (propagators[i].legs >> group.legs[leg].origin & 1U) << leg;
    }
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
  return state;
}

int Group::flow_count() const {
  return static_cast<int>(element->colour_lines.size()) / (2 * leg_count());
}

std::string Group::name(Flavours const& member, bool swapped) const {
  std::string text =
      std::string{member[swapped ? 1 : 0]->name} + " " + member[swapped ? 0 : 1]->name + " >";
  for (int const place : places()) {
    if (place >= 2) text += std::string{" "} + member[place]->name;
  }
  return text;
}

std::vector<Group> make_groups(GeneratedProcess const& process, ModelValues const& values) {
  std::vector<Group> groups;
  for (MatrixElement const& element : process.matrix_elements) {
    std::map<std::vector<int>, std::size_t> known;
    for (std::size_t first = 0; first < element.subprocesses.size(); first += element.legs) {
      auto const legs =
          sorted_legs(process, values, element.subprocesses.subspan(first, element.legs));
      auto const [place, is_new] = known.emplace(signature(legs), groups.size());
      if (is_new) {
        groups.push_back({&element, legs});
        groups.back().diagrams = diagrams_of(groups.back(), process, values);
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
