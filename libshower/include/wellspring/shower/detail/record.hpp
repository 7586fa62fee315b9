#pragma once

#include <cstdint>

#include "wellspring/physics/event.hpp"
#include "wellspring/physics/massive_dipole.hpp"
#include "wellspring/physics/particle_id.hpp"

namespace wellspring::shower {

/// A value of the ordering variable, in GeV^2, with its logarithm.
struct Scale {
  double t = 0;
  double log_t = -infinity;
};

WS_INLINE Scale higher(Scale a, Scale b) { return a.log_t < b.log_t ? b : a; }

inline constexpr std::int16_t no_slot = -1;

/// The data of a colour line.
struct alignas(16) ColourLine {
  /// Twice the product of the line's momenta.
  double q2 = 0;
  /// At most the lowest t / q2 that the line's overestimate has to cover.
  float regulator = 0;
  /// At least the integral of the overestimate's soft term.
  float soft_integral = 0;
};

/// A particle of the event that is being showered, in the place that it has in the output.
///
/// With incoming partons crossed, side 0 is the colour and side 1 the anticolour. A colour line
/// is a dipole with two ends; its data are kept by the parton that has it on side 0.
struct Slot : ColourLine {
  /// The parton at the other end of each side's line.
  std::int16_t partner[2] = {no_slot, no_slot};
  /// The resonance that it comes from, if any.
  std::int16_t parent = no_slot;
  /// The PDG id of a parton, and 0 for any other particle.
  std::int8_t flavour = 0;
  /// Whether the evolution has come down to the starting scale of its system.
  bool is_awake = false;
  /// How an emitted parton was made.
  physics::DipoleType dipole = physics::DipoleType::ff;
  physics::Splitting splitting = physics::Splitting::quark_emits_gluon;
  physics::FourVector momentum{};

  /// Makes it a particle without colour lines. Given a whole Slot, nvcc would store byte by byte.
  WS_INLINE void reset(physics::FourVector const& p, int its_parent, int its_flavour, bool awake) {
    momentum = p;
    partner[0] = partner[1] = no_slot;
    parent = static_cast<std::int16_t>(its_parent);
    flavour = static_cast<std::int8_t>(its_flavour);
    is_awake = awake;
  }
};
static_assert(sizeof(Slot) == 64);

/// The overestimates of a slot's two dipole ends, integrated over z. They are apart from the
/// slots because each trial runs through them.
struct alignas(8) EndRates {
  float side[2] = {0, 0};
};

/// Bounds on x f(eta / x) / x f(eta), for every x.
struct alignas(8) RatioBound {
  float same_flavour = 0;
  /// For a quark, with the gluon above; for the gluon, summed over the quarks above.
  float other_flavour = 0;
};

/// What backward evolution needs of an incoming parton.
struct alignas(16) Leg {
  double eta = 0, log_eta = 0;
  RatioBound bound;
  /// Where `bound` is in its table.
  std::int32_t cell = 0;
  std::int32_t beam = 0;
};

/// Of outgoing quarks in the shower, in GeV; 0 for massless ones.
struct QuarkMasses {
  double charm = 0, bottom = 0;

  /// Of any parton but the top quark.
  WS_INLINE double of_flavour(int id) const {
    int const quark = physics::pdg::magnitude(id);
    return quark == physics::pdg::charm ? charm : quark == physics::pdg::bottom ? bottom : 0;
  }

  /// Of any line of a hard event.
  WS_INLINE double of_line(physics::Particle const& line) const {
    if (line.status == physics::Status::resonance) return mass(line.momentum);
    if (!physics::pdg::is_parton(line.id) || physics::pdg::magnitude(line.id) == physics::pdg::top)
      return line.mass;
    return line.status == physics::Status::incoming ? 0 : of_flavour(line.id);
  }
};

/// A record's array. Some elements lie in the block's fast memory, and the rest in the workspace.
template <class T>
struct SplitArray {
  T* fast = nullptr;
  T* slow = nullptr;
  int first_fast = 0, fast_count = 0;

  WS_INLINE T& operator[](int i) const {
    int const place = i - first_fast;
    return static_cast<unsigned>(place) < static_cast<unsigned>(fast_count) ? fast[place] : slow[i];
  }
};

/// A proposed branching.
struct alignas(16) Trial {
  std::int16_t emitter = no_slot, side = 0;
  /// With a PDF ratio: the flavour that the incoming parton has after the branching.
  std::int16_t incoming_flavour = 0;
  /// In the extended kernel: the flavour of a quark pair.
  std::int16_t pair_flavour = 0;
  physics::DipoleType type = physics::DipoleType::ff;
  physics::Splitting splitting = physics::Splitting::quark_emits_gluon;
  bool violates_bound = false;
  physics::DipolePoint point;
  /// In the extended kernel.
  physics::DipoleMasses masses;
  /// The true rate over the overestimate. Work on it stops once it is known to be too low.
  double weight = 0;

  /// Copies what a branching needs.
  WS_INLINE void copy_to(Trial& other, bool with_masses) const {
    other.emitter = emitter, other.side = side;
    other.incoming_flavour = incoming_flavour, other.pair_flavour = pair_flavour;
    other.type = type, other.splitting = splitting;
    other.point = point;
    if (with_masses) other.masses = masses;
  }
};

/// What is to be done next with an event.
enum class Step : std::uint8_t { no_event, finished, out_of_room, branch, renew, try_emission };

/// How far an event's shower has come. Any thread of the block can go on from it.
struct alignas(16) Progress {
  /// Of the last trial, and of the scale at which the shower ends.
  double log_t, log_end;
  /// The overestimate, summed over all ends, holds down to `floor`.
  double total_rate;
  /// Where the collision starts to radiate, in GeV^2.
  double start;
  Scale floor;
  /// Of the highest partons that are not yet awake.
  Scale next_start;
  std::uint64_t random_key;
  /// The event's index in the batch, and that of its first line in the hard events' pool.
  std::uint32_t event, first_line;
  std::uint32_t trials, bound_violations;
  std::int16_t size, hard_size;
  Step step;
  /// That of the accepted trial.
  physics::DipoleType type;
  /// The trials since the last branching, up to 255.
  std::uint8_t streak;
};
static_assert(sizeof(Progress) == 96);

/// One event's particles. Slots 0 and 1 are the incoming particles.
struct Record {
  SplitArray<Slot> slots;
  SplitArray<EndRates> rates;
  Leg* legs = nullptr;
  int capacity = 0;
  int size = 0;
  /// Top quarks and colourless particles have their masses here. None is ever emitted.
  physics::Particle const* hard_lines = nullptr;

  /// In GeV.
  WS_INLINE double mass(int slot, QuarkMasses const& masses) const {
    return slot < 2 ? 0 : mass(slot, int{slots[slot].flavour}, masses);
  }
  /// The same for an outgoing particle whose flavour has been read.
  WS_INLINE double mass(int slot, int flavour, QuarkMasses const& masses) const {
    return flavour == 0 || physics::pdg::magnitude(flavour) == physics::pdg::top
               ? masses.of_line(hard_lines[slot])
               : masses.of_flavour(flavour);
  }

  WS_INLINE void join(int slot, int side, int other) const {
    slots[slot].partner[side] = static_cast<std::int16_t>(other);
    slots[other].partner[1 - side] = static_cast<std::int16_t>(slot);
  }
};

}  // namespace wellspring::shower
