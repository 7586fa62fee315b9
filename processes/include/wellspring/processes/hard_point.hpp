#pragma once

#include "wellspring/physics/four_vector.hpp"
#include "wellspring/physics/particle_id.hpp"

namespace wellspring::processes {

inline constexpr int max_outgoing = 10;
inline constexpr int max_legs = 2 + max_outgoing;
/// Of a process from MadGraph, with the products of its decays.
inline constexpr int max_generated_legs = 10;
inline constexpr int max_decayed = (max_generated_legs - 2) / 2;

/// A particle of the collision, such as a top, that the process line makes decay.
struct DecayedParticle {
  int id = 0;
  /// A bit for each momentum of its products; 0 if there is no such particle.
  unsigned products = 0;
  bool is_coloured = false;
};

/// What kind of particles a group of subprocesses has, after the two incoming ones.
struct FinalState {
  /// Gluons and massless quarks.
  int jets = 0;
  /// In a built-in process, 2 for leptons, 1 for a stable boson, and 0 for e+ e- > jets. The quarks
  /// that a colourless particle of the collision decays to count too.
  int colourless = 0;
  /// Their PDG numbers, up to the lepton family. Charged leptons are first, positive before
  /// negative.
  int colourless_ids[max_outgoing] = {};
  /// A bit for each of them that has a mass.
  unsigned massive = 0;
  /// Coloured particles that are not jets, such as top quarks.
  int heavy = 0;
  DecayedParticle decayed[max_decayed] = {};
  /// Whether momentum 0 is a lepton that scatters off a parton, and becomes `colourless(0)`.
  bool is_dis = false;
};

/// A phase-space point as cuts and scales see it: in the laboratory frame, with no flavours yet.
struct HardPoint {
  FinalState const& state;
  /// The two incoming momenta in either order, then the jets, the colourless and the heavy ones.
  physics::FourVector const* momenta;

  WS_INLINE int jet_count() const { return state.jets; }
  /// An outgoing parton. They are in no particular order, and a cut or scale must not favour any.
  WS_INLINE physics::FourVector const& jet(int i) const { return momenta[2 + i]; }

  WS_INLINE int colourless_count() const { return state.colourless; }
  WS_INLINE physics::FourVector const& colourless(int i) const {
    return momenta[2 + state.jets + i];
  }
  WS_INLINE bool is_charged_lepton(int i) const {
    return i < state.colourless && physics::pdg::is_charged_lepton(state.colourless_ids[i]);
  }
  WS_INLINE bool is_neutrino(int i) const {
    return i < state.colourless && physics::pdg::is_neutrino(state.colourless_ids[i]);
  }
  WS_INLINE bool is_photon(int i) const {
    return i < state.colourless && state.colourless_ids[i] == physics::pdg::photon;
  }
  WS_INLINE bool is_massive(int i) const { return (state.massive >> i & 1) != 0; }

  WS_INLINE int heavy_count() const { return state.heavy; }
  WS_INLINE physics::FourVector const& heavy(int i) const {
    return momenta[2 + state.jets + state.colourless + i];
  }

  /// The sum of the colourless particles: the stable boson, or the leptons.
  WS_INLINE physics::FourVector boson() const {
    physics::FourVector sum{};
    for (int i = 0; i < state.colourless; ++i) sum += colourless(i);
    return sum;
  }
  WS_INLINE double shat() const { return 2 * physics::dot(momenta[0], momenta[1]); }
  /// In deep inelastic scattering.
  WS_INLINE double q2() const { return 2 * physics::dot(momenta[0], colourless(0)); }

  /// 0 if there is no jet.
  WS_INLINE double leading_jet_pt() const {
    double most = 0;
    for (int i = 0; i < state.jets; ++i) most = larger(most, physics::pt2(jet(i)));
    return std::sqrt(most);
  }
};

/// In GeV.
struct HardScales {
  double renormalisation;
  double factorisation;
};

}  // namespace wellspring::processes
