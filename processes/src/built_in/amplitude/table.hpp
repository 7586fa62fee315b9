#pragma once

#include <compare>
#include <cstdint>

// The table that the amplitude kernel runs. Every value in it fills a slot of four reals: a real
// four-vector, or a Weyl spinor. Gluons have real (linear) polarisations, so a current of gluons
// alone is real; one with quarks in it takes two slots, for its real and imaginary parts.
namespace wellspring::processes {

/// A value that comes straight from the momenta.
struct Leaf {
  enum class Kind : std::uint8_t {
    momentum,          ///< the sum of the legs in `mask`, flowing in
    gluon_propagator,  ///< 1 / p^2 of that sum
    quark_propagator,  ///< p / p^2
    top_propagator,    ///< p / |D|, with D = p^2 - m^2 + i m width
    top_mass,          ///< m / |D|, and the real and imaginary parts of |D| / D
    unit,              ///< in place of the propagator of an amputated current
    polarisation,      ///< of a gluon
    spinor,            ///< of an outgoing antifermion
    barred_spinor,     ///< of an outgoing fermion
    top_spinor,        ///< one Weyl half of a stable top's or antitop's
    top_decay,         ///< the same for one that decays to the legs in `mask`, with its propagator
    lepton_current,    ///< with the bosons' propagators and couplings; two slots
    tau_current,       ///< the same, where the legs in `mask` are taus; two slots
    stable_boson,      ///< a polarisation times the coupling; two slots
  };
  /// With real polarisations, flipping the chirality of every parton conjugates their current. So
  /// a lepton current with the flipped couplings, conjugated too, stands for that amplitude.
  enum class Mirror : std::uint8_t {
    none,
    conjugate,
    /// For a single line of partons, whose couplings factorise: the root of the sum of the squares
    /// for `massive` and `massive_right`.
    both,
  };
  Kind kind;
  /// The chirality (0 left, 1 right), a massive spinor's helicity (0 -, 1 +), or which
  /// polarisation. A tau current has that of `leg` in bit 0, and that of `other_leg` in bit 1.
  std::uint8_t state = 0;
  /// Indices of momenta. A lepton current is that of barred `leg` and `other_leg`; in a top's decay
  /// they are TopDecay's bottom and analyser.
  std::uint8_t leg = 0;
  std::uint8_t other_leg = 0;
  std::uint16_t mask = 0;
  std::uint16_t slot = 0;
  /// The products of couplings for photon exchange, and for the W or Z.
  double photon = 0;
  double massive = 0;
  /// In a tau current, `massive` is for left-handed leptons, and this for right-handed ones.
  double massive_right = 0;
  /// Of a top's spinor or decay. The top's own is barred.
  bool right = false;
  bool barred = false;
  bool has_tau = false;
  Mirror mirror = Mirror::none;

  auto operator<=>(Leaf const&) const = default;
};

/// One vertex, to be summed into a current or an amplitude.
struct alignas(8) Term {
  enum class Kind : std::uint8_t {
    three_gluon,     ///< vectors a and b; c holds the slots of their momenta, a byte each
    four_gluon,      ///< vectors a, b and c
    pair_real,       ///< the real part of the current of barred spinor a and spinor b
    pair_imaginary,  ///< its imaginary part
    quark_gluon,     ///< spinor a and vector b; in an antitop's current, c is its top_mass
    quark_gluon_i,   ///< the same, times i
    gluon_product,   ///< of the vectors a, one for each state, and b
    closing,  ///< barred spinor a, spinor b and the electroweak currents c, one for each state
  };
  std::uint16_t a = 0, b = 0, c = 0;
  Kind kind : 7 = Kind::closing;
  /// The chirality of a pair or a closing term.
  std::uint8_t right : 1 = 0;
  std::int8_t coefficient = 0;
};
static_assert(sizeof(Term) == 8);

/// A sum of terms: a current with its propagator, or one colour flow's amplitudes for each state of
/// what closes them.
struct alignas(8) Node {
  enum class Kind : std::uint8_t {
    vector,
    left,
    right,
    barred_left,
    barred_right,
    amplitude,        ///< closed by the electroweak current
    antitop,          ///< in two slots, for its left and right halves
    top_amplitude,    ///< of quark_gluon terms, closed by the top c: two halves for each state
    quark_amplitude,  ///< of quark_gluon terms, each closed by the barred spinor c
    gluon_amplitude,  ///< closed by a gluon
  };
  std::uint32_t first_term = 0;
  std::uint16_t term_count = 0;
  Kind kind = Kind::amplitude;
  std::uint8_t propagator_slot = 0;
};

/// Nodes that do not depend on one another. The amplitudes of some helicities end each pass; the
/// next pass reuses the slots.
struct Step {
  std::uint32_t first_node = 0;
  std::uint32_t node_count = 0;
  /// Of the first node; the others follow.
  std::uint32_t first_slot = 0;
  /// The nodes before the first antitop, which take one slot each.
  std::uint32_t narrow_count = 0;
  bool amplitudes = false;
};

/// The kinds of leaf, term and node that a kernel is compiled for. Code for tops, taus and pure
/// jets makes a GPU spill registers even where it never runs, which slows W and Z + jets by 20-30%.
enum class Kinds : std::uint8_t {
  basic,  ///< those of massless fermions and gluons with an electroweak current
  all,
};

/// The sizes and constants of a plan.
struct PlanShape {
  int legs = 0;
  int leaf_count = 0;
  int step_count = 0;
  int slot_count = 0;
  int flow_count = 0;
  /// The colour matrix is made of blocks of so many flows, after `colour_swaps` Hadamard
  /// transforms.
  int block_flows = 1;
  int colour_swaps = 0;
  /// The helicities of the current, top or gluon that closes the recursion.
  int states = 1;
  /// The most amplitudes in a pass: its helicities, with the states, times flow_count.
  int amplitude_count = 0;
  /// The steps are run again for each choice of these gluons' polarisations. From the given slot
  /// on, each gluon has the one in use and then the other.
  int turned_gluons = 0;
  int first_turned_slot = 0;
  /// Of the W or Z.
  double mass = 0;
  double width = 0;
  bool running_width = false;
  /// Whether propagators with one beam on each side have widths.
  bool spacelike_widths = false;
  double top_mass = 0;
  double top_width = 0;
  double tau_mass = 0;
  /// Averages over what comes in, and all constants but alpha_s.
  double factor = 1;
};

}  // namespace wellspring::processes
