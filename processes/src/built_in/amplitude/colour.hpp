#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <vector>

#include "spec.hpp"

namespace wellspring::processes {

inline constexpr int colour_count = 3;

/// A product of strings q T T .. qbar of generators, with all partons outgoing. An off-shell
/// current leaves one end of a string open (a quark), both (a gluon) or none (a singlet).
struct ColourChain {
  static constexpr std::int8_t none = -1;

  /// The parton whose anticolour is each parton's colour.
  std::array<std::int8_t, AmplitudeSpec::max_partons> next;
  /// The partons whose anticolour and colour are still open.
  std::int8_t head = none;
  std::int8_t tail = none;

  ColourChain() { next.fill(none); }
  auto operator<=>(ColourChain const&) const = default;
};

/// The matrix product: joins the tail of `left` to the head of `right`.
ColourChain product(ColourChain const& left, ColourChain const& right);

/// Both, side by side: each keeps its open ends, which must not clash.
ColourChain juxtapose(ColourChain const& a, ColourChain const& b);

/// The sum over all colours of each flow times the conjugate of each, for tr(T^a T^b) = delta^ab.
/// Only the elements [j * columns + i] with j >= i are filled.
std::vector<double> colour_matrix(std::vector<ColourChain> const& flows, std::size_t columns,
                                  unsigned gluon_mask);

/// The same for gluons alone, in the basis of V. Del Duca, L. Dixon and F. Maltoni, hep-ph/9910563.
/// Each flow is the trace (first, a, b, ..., last) with the same two ends, and stands for
/// tr(first [a, [b, ... last]]). That takes (n - 2)! amplitudes in place of (n - 1)!.
std::vector<double> adjoint_colour_matrix(std::vector<ColourChain> const& flows,
                                          std::size_t columns, int first);

/// The flow with the places of two gluons exchanged.
ColourChain swapped(ColourChain flow, int a, int b);

/// The trace of a chain with two open ends.
ColourChain closed(ColourChain chain);

}  // namespace wellspring::processes
