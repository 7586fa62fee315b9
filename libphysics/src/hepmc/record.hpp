#pragma once

#include <climits>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "wellspring/physics/event.hpp"

namespace wellspring::physics::hepmc {

/// Its text goes on from the name of a line or an event, as in "is damaged".
struct Fault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// These throw Fault, for a line that is damaged.
void require(bool is_right);
double take_real(std::string_view& words);
int take_integer(std::string_view& words, int lowest = INT_MIN, int highest = INT_MAX);

/// Names, and values as the file spells them.
struct Attributes {
  std::vector<std::pair<std::string_view, std::string_view>> entries;

  /// Empty if it is absent.
  std::string_view text(std::string_view name) const;
  double real(std::string_view name, double usual) const;
  /// Unescaped, with the pieces that follow it.
  std::string long_text(std::string const& name) const;
};

/// With HepMC3's escapes for a backslash and a line feed undone.
std::string unescaped_text(std::string_view text);

/// One HepMC event, in GeV. Its views last as long as the file's text.
struct Record {
  static constexpr int none = -1;

  struct Entry {
    /// Without its status and its mothers.
    Particle particle;
    int status = 0;
    /// Indices of `vertices`.
    int production = none, end = none;
  };
  struct Vertex {
    int inputs = 0, outputs = 0;
    /// Indices of `entries`.
    int first_input = none, last_input = none;
  };

  /// Where it starts in the file.
  std::uint64_t line = 0;
  double number = 0;
  std::vector<double> weights;
  Attributes attributes;
  std::vector<Entry> entries;
  std::vector<Vertex> vertices;

  void clear();
  /// Follows the entries' vertices, once those are set.
  void count_legs();
  /// Takes the momentum and the mass from a line. Throws Fault.
  static void take_momentum(std::string_view& words, Particle& particle);

  bool has_parents(int entry) const;
  /// `none` unless it has exactly one.
  int sole_parent(int entry) const;
};

}  // namespace wellspring::physics::hepmc
