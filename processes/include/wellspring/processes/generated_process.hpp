#pragma once

#include <complex>
#include <cstdint>
#include <span>

namespace wellspring {
class Device;
}

// What `output wellspring` writes about a process: see docs/madgraph.md.
namespace wellspring::processes {
namespace generated {

struct DiagramBatch;
using LaunchDiagrams = void (*)(Device const&, DiagramBatch const&);

/// Some of a matrix element's diagrams.
struct DiagramLaunches {
  LaunchDiagrams on_cpu, on_gpu;
};

struct Species {
  int id;
  char const* name;
  int helicities;
  bool is_boson, is_coloured, is_own_antiparticle;
  int three_charge;
  /// Places among the process's constants.
  int mass, width;
};

/// An entry of the parameter card that the model's restriction has fixed.
struct FixedEntry {
  char const* name;
  /// It is `factor` times this entry; or with null, `factor` itself.
  char const* other;
  double factor;
};

struct Propagator {
  /// A bit for each leg on one side of it; 0 if this is no propagator.
  std::uint16_t legs = 0;
  std::uint16_t species = 0;
};

/// A particle that the process line makes decay.
struct Decay {
  /// A bit for each leg that it decays to.
  std::uint16_t legs;
  std::uint16_t species;
  /// 1, 3, -3 or 8.
  int colours;
};

/// One squared amplitude, and the subprocesses that share it. Legs are in MadGraph's order.
///
/// A partial amplitude is the part of one colour flow that has one power of g_s, at alpha_s = 1.
/// They are numbered by power, and then by flow.
struct MatrixElement {
  /// Which process line, from 0.
  int line;
  int legs;
  /// Whether each subprocess also occurs with the beams exchanged.
  bool is_mirrored;
  /// For the average over the initial state, and for identical outgoing particles.
  int divisor;
  /// The species of each leg of each.
  std::span<std::uint16_t const> subprocesses;
  /// Of g_s, rising.
  std::span<int const> strong_powers;
  std::span<double const> colour_matrix;
  /// By flow and leg, the colour and the anticolour, counted from 1; 0 for none.
  std::span<std::uint8_t const> colour_lines;
  /// For each partial amplitude, whether no other with its power of g_s has a higher power of the
  /// number of colours.
  std::span<std::uint8_t const> leading_partials;
  /// `legs` - 3 for each diagram.
  std::span<Propagator const> propagators;
  /// Run in this order, they fill the partial amplitudes.
  std::span<DiagramLaunches const> kernels;
  /// As many for each subprocess. Every diagram has their propagators.
  std::span<Decay const> decays = {};
};

}  // namespace generated

struct GeneratedProcess {
  /// Changes with anything here or in generated/ that the plugin must follow.
  static constexpr int current_format = 2;

  /// The model's name, and a hash of all formulas and tables.
  char const* identity;
  std::span<char const* const> lines;
  std::span<generated::Species const> species;
  std::span<generated::MatrixElement const> matrix_elements;
  /// The entries of the parameter card that it needs, such as "mass 6" and "decay 23".
  std::span<char const* const> inputs;
  /// Masses, widths and couplings.
  int constant_count;
  /// Its place among the constants.
  int alpha_qed;
  /// Computes them. Constant 0 is zero.
  void (*derive)(double const* inputs, std::complex<double>* constants);
  std::span<generated::FixedEntry const> fixed_entries = {};
};

}  // namespace wellspring::processes
