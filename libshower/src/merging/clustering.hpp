#pragma once

#include "massive_clustering.hpp"
#include "parton_state.hpp"
#include "wellspring/shower/recoil.hpp"

// The steps of a history: each undoes one branching of the shower.
namespace wellspring::shower {

/// The partons of a branching, by their places in the state after it.
struct Clustering {
  int emitted = no_parton, emitter = no_parton, spectator = no_parton;

  Clustering() = default;

  /// It does not `exist` if no branching gives those flavours and colour lines. Two partons have up
  /// to two spectators, which are the variants 0 and 1.
  WS_INLINE Clustering(PartonState const& state, int removed, int kept, int variant)
      : emitted{removed}, emitter{kept} {
    auto const& own = state.partners[emitted];
    if (emitter == emitted) return;
    if (state.is_gluon(emitted)) {
      if (own[variant] == emitter && own[1 - variant] != emitter) spectator = int{own[1 - variant]};
      return;
    }
    int const side = side_of_quark(state);
    bool const is_incoming = state.is_incoming(emitter);
    if (state.is_gluon(emitter)) {
      if (is_incoming && variant == 0 && own[side] == emitter) {
        spectator = int{state.partners[emitter][side]};
      }
      return;
    }
    if (state.flavours[emitter] != (is_incoming ? 1 : -1) * state.flavours[emitted]) return;
    // The two ends of one colour chain do not come from a gluon.
    int end = emitted;
    while (state.partners[end][side] != no_parton) end = int{state.partners[end][side]};
    if (end == emitter) return;
    if (variant == 0) spectator = int{state.partners[emitter][1 - side]};
    if (variant == 1 && is_incoming) spectator = int{own[side]};
  }

  WS_INLINE bool exists() const { return spectator != no_parton; }

  /// The side on which an emitted quark has its colour line.
  WS_INLINE int side_of_quark(PartonState const& state) const {
    return state.flavours[emitted] > 0 ? 0 : 1;
  }

  WS_INLINE physics::Splitting splitting(PartonState const& state) const {
    using enum physics::Splitting;
    if (state.is_gluon(emitted)) {
      return state.is_gluon(emitter) ? gluon_emits_gluon : quark_emits_gluon;
    }
    if (state.is_gluon(emitter)) return quark_from_gluon;
    return state.is_incoming(emitter) ? gluon_from_quark : gluon_to_quarks;
  }
};

/// Goes through the clusterings of one state, of which there are fewer than 32. The shower emits
/// no tops.
class Clusterings {
 public:
  /// It does not `exist` once there is none left.
  WS_INLINE Clustering next(PartonState const& state) {
    for (; state.incoming + outgoing_ < state.size; ++outgoing_, tried_ = 0) {
      int const emitted = state.incoming + outgoing_;
      bool const is_gluon = state.is_gluon(emitted);
      int const candidates = is_gluon ? 2 : is_top(state.flavours[emitted]) ? 0 : 2 * state.size;
      while (tried_ < candidates) {
        int const variant = tried_ % 2;
        int const emitter = is_gluon ? int{state.partners[emitted][variant]} : tried_ / 2;
        ++tried_;
        Clustering const found{state, emitted, emitter, variant};
        if (found.exists()) return found;
      }
    }
    return {};
  }

 private:
  int outgoing_ = 0, tried_ = 0;
};

struct ClusteredStep {
  /// The branching's value of the ordering variable, in GeV^2; 0 if it cannot be undone.
  double t = 0;
  /// The shower's ratio of the squared amplitudes after and before it, over alpha_s.
  double factor = 0;
};

/// Undoes branchings for one recoil scheme and pair of beams.
struct Clusterer {
  physics::Beams beams;
  RecoilScheme recoil;

  /// A branching at or below `lowest`, in GeV^2, is not undone.
  WS_HOST_DEVICE ClusteredStep operator()(PartonState const& after, Clustering const& clustering,
                                          PartonState& before, double lowest = 0) const {
    using Kernels = physics::MassiveKernels;
    int const j = clustering.emitted, i = clustering.emitter, k = clustering.spectator;
    auto const type = physics::dipole_type(after.is_incoming(i), after.is_incoming(k));
    physics::BranchedDipole const branched{after.momenta[i], after.momenta[j], after.momenta[k]};
    double const emitter_mass2 = after.mass2_of(i), spectator_mass2 = after.mass2_of(k);
    bool const is_massive = emitter_mass2 + spectator_mass2 > 0;
    MassiveClustering const undone =
        is_massive ? cluster_massive(type, branched, emitter_mass2, spectator_mass2)
                   : MassiveClustering{cluster_dipole(type, branched), {}, {}};
    physics::ClusteredDipole const& dipole = undone.dipole;
    double const t = dipole.point.kt2 * dipole.q2;
    if (!(dipole.point.x > 0 && t > lowest)) return {};

    before = after;
    if (Tilt tilt; type == physics::DipoleType::if_ && recoil == RecoilScheme::global &&
                   tilt.solve(dipole.point, undone.masses)) {
      if (!undo_global_recoil(clustering, tilt, before)) return {};
    } else {
      if (type == physics::DipoleType::ii)
        move_outgoing(inverse(recoil_of(dipole, branched)), before);
      before.momenta[i] = dipole.emitter;
      before.momenta[k] = dipole.spectator;
    }
    physics::Splitting const splitting = clustering.splitting(after);
    reconnect(clustering, splitting, before);

    double const kernel = is_massive ? Kernels::value(type, splitting, undone.point)
                                     : Kernels::value(type, splitting, dipole.point);
    double const flavours =
        splitting == physics::Splitting::gluon_to_quarks ? Kernels::flavours : 1;
    double const pole =
        dipole_q2(branched.emitter, branched.emitted, emitter_mass2, 0) * dipole.point.x;
    return {t, 8 * pi * kernel / (flavours * pole)};
  }

 private:
  template <class Transformation>
  static WS_INLINE void move_outgoing(Transformation const& move, PartonState& state) {
    for (int i = int{state.incoming}; i < state.size; ++i) {
      state.momenta[i] = put_on_shell(move(state.momenta[i]), state.mass2_of(i));
    }
    for (auto& particle : state.colourless) particle = move(particle);
  }

  /// The earlier dipole lies in the plane of the spectator and of the momentum that it got. False
  /// if the earlier incoming parton would have more than the beam's energy.
  WS_INLINE bool undo_global_recoil(Clustering const& clustering, Tilt const& tilt,
                                    PartonState& state) const {
    physics::FourVector &emitter = state.momenta[clustering.emitter],
                        &spectator = state.momenta[clustering.spectator];
    physics::FourVector const transfer = emitter - state.momenta[clustering.emitted];
    physics::FourVector const tilted =
        (1 / tilt.determinant) * (tilt.kept * transfer - tilt.transfer_b * spectator);
    BeamTurn turn{emitter.z > 0 ? 1.0 : -1.0};
    double const energy = turn.forward(tilted) / 2;
    if (!(energy > 0 && energy < beams.energy[emitter.z > 0 ? 0 : 1])) return false;
    turn.aim_at(tilted);
    emitter = {energy, 0, 0, turn.direction * energy};
    spectator += tilted - transfer;
    move_outgoing(turn, state);
    return true;
  }

  static WS_INLINE void reconnect(Clustering const& clustering, physics::Splitting splitting,
                                  PartonState& state) {
    int const i = clustering.emitter, j = clustering.emitted;
    int const side = clustering.side_of_quark(state);
    if (state.is_gluon(j)) {
      state.join(state.partners[j][1], 0, state.partners[j][0]);
    } else if (splitting == physics::Splitting::quark_from_gluon) {
      state.flavours[i] = static_cast<std::int8_t>(-state.flavours[j]);
      state.partners[i][1 - side] = no_parton;
    } else {
      state.flavours[i] = physics::pdg::gluon;
      state.join(i, side, state.partners[j][side]);
    }
    state.remove(j);
  }
};

}  // namespace wellspring::shower
