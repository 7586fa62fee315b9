#pragma once

#include <cmath>
#include <cstdint>

#include "wellspring/core/detail/hash.hpp"
#include "wellspring/core/math.hpp"
#include "wellspring/core/random.hpp"
#include "wellspring/core/span.hpp"
#include "wellspring/physics/particle_table.hpp"

// The table of particles and their decays, as kernels see it. Masses are in GeV.
namespace wellspring::hadrons {

/// A particle with a positive number, and its antiparticle.
struct Species {
  std::int32_t id = 0;
  bool has_antiparticle = false;
  /// Its place among the table's channels. A particle without channels is stable.
  std::uint16_t first_channel = 0, channel_count = 0;
  double mass = 0, width = 0;
  /// The range of its Breit-Wigner. Both are `mass` for a narrow particle. Each mass in the range
  /// has an open channel.
  double min_mass = 0, max_mass = 0;
  /// 2 (m - mass) / width is the tangent of this angle at `min_mass`, and of that at `max_mass`.
  double min_angle = 0, max_angle = 0;
  double ctau_mm = 0;
  /// The mass difference of a neutral meson's two eigenstates over their width; 0 for no mixing.
  double mixing = 0;

  WS_INLINE bool is_broad() const { return max_mass > min_mass; }
};

/// How a channel's products share the momentum.
enum class DecayModel : std::uint8_t {
  phase_space,
  /// V-A, for the products (charged lepton, its neutrino, the rest) of a tau, a muon, or a b or s
  /// quark. A down-like and an up-like quark may stand for the leptons. With two products, it is a
  /// tau's decay to (neutrino, meson).
  weak_down,
  /// The same for a c quark, whose lepton and neutrino swap their roles.
  weak_up,
  /// (lepton, antilepton, the rest), through a virtual photon.
  dalitz,
  /// A vector meson to three pseudoscalars.
  p_wave,
};

struct Channel {
  static constexpr int max_products = 6;

  double fraction = 0;
  /// The sum of the products' minimum masses.
  double threshold = 0;
  /// Of the particle's decay. Its antiparticle gives their antiparticles.
  std::int32_t product[max_products] = {};
  /// The products' places in the table; -1 for quarks and diquarks.
  std::int16_t species[max_products] = {};
  std::uint8_t size = 0;
  DecayModel model = DecayModel::phase_space;
  /// Its quarks become hadrons through clusters. Of three or four products, the last is the
  /// spectator, and forms a colour singlet with the one before it.
  bool has_quarks = false;
  /// The singlets of four quarks are paired the other way, as in colour-suppressed decays.
  bool is_crossed = false;
  /// The sum of the products' `signature_of`, which does not depend on their order.
  std::uint32_t signature = 0;

  WS_INLINE static std::uint32_t signature_of(int id) {
    return static_cast<std::uint32_t>(mix_bits(static_cast<std::uint32_t>(id)));
  }
};

struct SpeciesView {
  static constexpr int slot_bits = 12;

  Span<Species const> species;
  Span<Channel const> channels;
  /// An open hash table of places in `species`, with -1 in empty slots.
  Span<std::int16_t const> slots;

  WS_INLINE static std::uint32_t first_slot(int number) {
    return static_cast<std::uint32_t>(number) * 0x9E3779B1U >> (32 - slot_bits);
  }

  /// The place of a particle or its antiparticle in `species`, or -1.
  WS_INLINE int find(int id) const {
    int const number = physics::pdg::magnitude(id);
    for (std::uint32_t slot = first_slot(number);; slot = (slot + 1) % (1U << slot_bits)) {
      int const place = slots[slot];
      if (place < 0 || species[place].id == number) return place;
    }
  }

  WS_INLINE Span<Channel const> channels_of(Species const& parent) const {
    return channels.subspan(parent.first_channel, parent.channel_count);
  }
};

/// A mass from the whole range of the Breit-Wigner, for a uniform `r`.
WS_INLINE double draw_mass(Species const& species, double r) {
  if (!species.is_broad()) return species.mass;
  double const angle = species.min_angle + r * (species.max_angle - species.min_angle);
  return larger(species.min_mass, species.mass + species.width / 2 * std::tan(angle));
}

/// The same below `limit`, which is at least the particle's minimum mass.
WS_INLINE double draw_mass_below(Species const& species, double limit, double r) {
  if (!species.is_broad() || limit >= species.max_mass) return draw_mass(species, r);
  double const top = std::atan(2 * (limit - species.mass) / species.width);
  double const angle = species.min_angle + r * (top - species.min_angle);
  return larger(species.min_mass, species.mass + species.width / 2 * std::tan(angle));
}

}  // namespace wellspring::hadrons
