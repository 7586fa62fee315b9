#pragma once

#include <cstdint>

#include "decays/phase_space.hpp"
#include "wellspring/core/detail/hash.hpp"
#include "wellspring/core/detail/partition.hpp"
#include "wellspring/core/detail/sector_store.hpp"
#include "wellspring/physics/event.hpp"

// The decays of a batch grow a generation at a time, with a thread a particle. Those of one kind
// run together, so that a GPU's warps do not diverge. Nodes lie in no fixed order, and only their
// ancestry decides their random numbers and their places in the record.
namespace wellspring::hadrons {

inline constexpr Stage channel_stream{40}, decay_stream{41};

/// Particles of one kind take the same path through the code.
enum DecayKind : std::uint32_t {
  narrow_pair,
  broad_pair,
  flat_triple,
  weighted_triple,
  dalitz_triple,
  four_or_more,
  quark_pair,
  quarks_and_spectator,
  decay_kind_count,
};

/// A line of the input, or a product of a decay.
struct alignas(16) DecayNode {
  static constexpr std::uint32_t unused = UINT32_MAX;

  /// The index of its random streams: a hash of its event and ancestry.
  std::uint64_t key = 0;
  std::uint32_t event = unused;
  std::uint32_t first_daughter = 0;
  float lifetime = 0;
  std::uint16_t channel = 0;
  /// The number of lines that descend from it, which stops at 2^15.
  std::uint16_t descendants = 0;
  /// Places in its event's record, counted from 0.
  std::uint16_t line = 0, mother_line = 0, first_daughter_line = 0;
  std::uint8_t daughters = 0;
  /// It decays to the antiparticles of its channel's products.
  bool is_conjugate = false;
};
static_assert(sizeof(DecayNode) == 32);

struct DecayTreeView {
  SpeciesView table;
  double stable_ctau_mm = 0;
  std::uint64_t seed = 0;
  physics::ConstEventsView input;
  /// The node of each event's first line, and last the number of all lines.
  Span<std::uint32_t const> first_nodes;
  std::uint32_t input_lines = 0;
  /// The input's lines come first.
  Span<DecayNode> nodes;
  /// For the nodes that follow the input's lines.
  Span<Product> products;
  /// For each event, whether one of its particles could not decay.
  Span<std::uint8_t> failures;

  WS_INLINE physics::Particle const& input_line(std::uint32_t node, std::uint32_t event) const {
    return input.particles(event)[node - first_nodes[event]];
  }

  /// Chooses a new particle's channel and lifetime. Returns its kind of decay, if it has one.
  WS_INLINE std::uint32_t choose_decay(DecayNode& node, int place, int id, double mass) const {
    Species const& species = table.species[place];
    if (species.channel_count == 0 || species.ctau_mm > stable_ctau_mm) return Partition::dropped;
    Rng rng{seed, channel_stream, node.key};
    int const choice = choose_channel(species, mass, rng.uniform());
    if (choice < 0) {
      failures[node.event] = 1;
      return Partition::dropped;
    }
    node.channel = static_cast<std::uint16_t>(species.first_channel + choice);
    node.is_conjugate = id < 0;
    // In mm. Strong and electromagnetic decays are closer to their origin than any detector sees.
    constexpr double min_ctau = 1e-6;
    if (species.ctau_mm > min_ctau) {
      double const lifetimes = -std::log(rng.uniform());
      node.lifetime = static_cast<float>(lifetimes * species.ctau_mm);
      if (species.mixing > 0 && 2 * rng.uniform() < 1 - std::cos(species.mixing * lifetimes)) {
        node.is_conjugate = !node.is_conjugate;
      }
    }
    return kind_of(table.channels[node.channel]);
  }

 private:
  /// Among those that are open at this mass; -1 if none is.
  WS_INLINE int choose_channel(Species const& species, double mass, double r) const {
    auto const channels = table.channels_of(species);
    if (species.is_broad() || mass != species.mass) {
      double open = 0;
      for (Channel const& channel : channels)
        open += channel.threshold < mass ? channel.fraction : 0;
      r *= open;
    }
    int choice = -1;
    for (int i = 0; i < species.channel_count && r > 0; ++i) {
      if (!(channels[i].threshold < mass) || channels[i].fraction == 0) continue;
      r -= channels[i].fraction;
      choice = i;
    }
    return choice;
  }

  WS_INLINE DecayKind kind_of(Channel const& channel) const {
    if (channel.has_quarks) return channel.size == 2 ? quark_pair : quarks_and_spectator;
    if (channel.size > 3) return four_or_more;
    if (channel.size == 3) {
      if (channel.model == DecayModel::dalitz) return dalitz_triple;
      return channel.model == DecayModel::phase_space ? flat_triple : weighted_triple;
    }
    bool const is_broad = table.species[channel.species[0]].is_broad() ||
                          table.species[channel.species[channel.size - 1]].is_broad();
    return is_broad ? broad_pair : narrow_pair;
  }
};

}  // namespace wellspring::hadrons
