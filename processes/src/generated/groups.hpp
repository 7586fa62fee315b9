#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "common/line_shape.hpp"
#include "model_values.hpp"
#include "wellspring/processes/hard_point.hpp"

namespace wellspring::processes::generated {

/// A set of a group's legs, with a bit for each.
using LegSet = unsigned;
inline constexpr LegSet incoming_legs = 0b11;

constexpr bool contains(LegSet whole, LegSet part) { return (part & ~whole) == 0; }

/// In the order in which a group has them, as HardPoint wants. No product of a decay is a jet: a
/// coloured one is `heavy` if it stems from a coloured particle, and else `colourless`.
enum class Kind { incoming, jet, antilepton, lepton, neutrino, photon, colourless, heavy };

struct Leg {
  Kind kind;
  /// In the group's first subprocess.
  Species const* species;
  double mass;
  /// Its place in MadGraph's order.
  int origin;

  bool is_charged_lepton() const { return kind == Kind::antilepton || kind == Kind::lepton; }
};

inline bool is_lepton_pair(Leg const& a, Leg const& b) {
  return a.is_charged_lepton() && a.species->id == -b.species->id;
}

struct Pole {
  /// The side without leg 1. With leg 0 in it, the propagator is spacelike.
  LegSet legs;
  Species const* species;
  double mass, width;

  bool is_spacelike() const { return (legs & 1) != 0; }
};

/// A particle that the process line makes decay.
struct DecayStep {
  LegSet legs;
  Species const* species;
  int colours;
  double mass, width;

  /// The window of its mass.
  double least() const { return larger(mass - decay_window * width, 0.0); }
  double most() const { return mass + decay_window * width; }
};

using Diagram = std::vector<Pole>;
/// In the order of the group's legs.
using Flavours = std::vector<Species const*>;

/// The subprocesses of a matrix element that the cuts cannot tell apart.
struct Group {
  MatrixElement const* element;
  std::vector<Leg> legs;
  std::vector<Flavours> members;
  std::vector<Diagram> diagrams;
  /// Each before those that it decays to.
  std::vector<DecayStep> decays = {};

  int leg_count() const { return element->legs; }
  LegSet all() const { return (1U << leg_count()) - 1; }
  LegSet outgoing() const { return all() & ~incoming_legs; }
  /// The side without leg 1, of a propagator with these legs on one side.
  LegSet side_of(LegSet side) const { return (side & 2) != 0 ? all() & ~side : side; }
  /// For each leg in MadGraph's order, its place in the group.
  std::vector<int> places() const;
  std::vector<Leg> legs_in(LegSet set) const;

  /// The one with just these legs; or null.
  DecayStep const* decay_to(LegSet set) const;
  /// The places of the taus, whose helicities are drawn for each event.
  std::vector<int> taus() const;

  bool has_hadron_beams() const { return legs.front().species->is_coloured; }
  FinalState final_state() const;
  int flow_count() const;
  /// How many powers of g_s the squared amplitude spans.
  int strong_terms() const {
    return 2 * (element->strong_powers.back() - element->strong_powers.front()) + 1;
  }
  /// As a process line in MadGraph's order, with beam 1 first.
  std::string name(Flavours const& member, bool swapped = false) const;
};

std::vector<Group> make_groups(GeneratedProcess const& process, ModelValues const& values);

/// With single spaces, in lower case.
std::string plain_line(std::string_view line);

}  // namespace wellspring::processes::generated
