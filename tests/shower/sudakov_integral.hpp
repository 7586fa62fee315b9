#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <vector>

// The first emission of a dipole shower by direct integration, in Catani and Seymour's own
// variables (arXiv:0709.1027, section 3; with masses, hep-ph/0201036, section 5). It shares no code
// and no change of variables with libshower.
namespace wellspring::test {

/// Two loops and five flavours, from 0.118 at the Z's mass, as in arXiv:1411.4085.
double tutorial_alpha_s(double t);

/// Dipole ends that are alike.
struct IntegratedEnd {
  std::string type;  ///< "FF", "FI", "IF" or "II".
  int count = 1;
  /// Whether the emitter is the dipole's first parton, in `invariant_cell`.
  bool emitter_is_first = true;
  int emitter = 0;
  /// The incoming emitter or, for FI, spectator: its id, momentum fraction and x f(id, x, t).
  int incoming = 0;
  double eta = 0;
  std::function<double(int, double, double)> xf = {};
  std::function<double(double)> alpha_s = tutorial_alpha_s;
  /// In GeV: of the two partons, and of outgoing quarks by flavour.
  double emitter_mass = 0, spectator_mass = 0;
  std::map<int, double> quark_masses = {};
  /// Whether the two are all that a coloured particle has decayed to, with a colourless spectator.
  bool is_decay = false;

  bool has_masses() const { return emitter_mass + spectator_mass > 0 || !quark_masses.empty(); }
};

/// A bin of 2 a.k / Q2 and 2 b.k / Q2, where a and b are the dipole's partons after emitting k.
int invariant_cell(double first, double second);

class FirstEmission {
 public:
  /// Edge k of the grid in t is start (lowest / start)^(k / steps).
  static constexpr int steps = 400;

  /// The probabilities that the first emission is above some t, and is of a given sort.
  struct Shares {
    std::map<std::string, double> by_kind;  ///< Such as "IF q<g".
    std::map<int, double> by_emitted_id, by_cell;
  };

  /// All ends have the same `q2`. Scales are in GeV^2.
  FirstEmission(std::vector<IntegratedEnd> const& ends, double q2, double start, double lowest,
                std::size_t points);

  double edge(int k) const;
  Shares above_edge(int k) const;

 private:
  /// One splitting at one point. `rate` lacks the coupling and the PDFs.
  struct Emission {
    char const* name;
    int emitted, new_incoming;
    double t, x, rate;
    /// Twice the emitted parton's products with the other two, over Q2.
    double with_emitter, with_spectator;
  };

  void add(IntegratedEnd const& end, Emission const& emission);
  /// `measure` is d(ln y) dw.
  void add_point(IntegratedEnd const& end, double y, double w, double measure);
  void add_massive_final(IntegratedEnd const& end, double y, double z, double measure, int pair);

  double q2_, start_, lowest_;
  /// The exponent of the Sudakov factor, in each step of t.
  std::vector<Shares> exponent_{steps};
};

}  // namespace wellspring::test
