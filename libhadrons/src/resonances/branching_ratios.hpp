#pragma once

#include "wellspring/core/math.hpp"
#include "wellspring/core/random.hpp"
#include "wellspring/physics/particle_id.hpp"

// Draws what a top, a W, a Z or a Higgs boson decays to. The numbers of the first three are those
// of the Particle Data Group, Phys. Rev. D 110 (2024) 030001, with lepton universality.
namespace wellspring::hadrons {

/// For a pair of fermions, the particle and then the antiparticle.
struct Products {
  int first, second;
};

struct Mode {
  double weight;
  Products products;
};

template <int count>
WS_INLINE Products draw_mode(Mode const (&modes)[count], Rng& rng) {
  double total = 0;
  for (Mode const& mode : modes) total += mode.weight;
  double rest = total * rng.uniform();
  int chosen = 0;
  while (chosen + 1 < count && (rest -= modes[chosen].weight) > 0) ++chosen;
  return modes[chosen].products;
}

/// By the squares of the CKM elements. An antitop has the antiparticles.
WS_NOINLINE Products draw_top_products(Rng& rng) {
  Mode const modes[] = {
      {square(0.999118), {5, 24}}, {square(0.04111), {3, 24}}, {square(0.00858), {1, 24}}};
  return draw_mode(modes, rng);
}

WS_NOINLINE Products draw_w_products(int id, Rng& rng) {
  constexpr double lepton = 0.1086, family = (1 - 3 * lepton) / 2;
  Mode const modes[] = {{family * square(0.97435), {2, -1}},
                        {family * square(0.97349), {4, -3}},
                        {lepton, {12, -11}},
                        {lepton, {14, -13}},
                        {lepton, {16, -15}},
                        {family * square(0.22501), {2, -3}},
                        {family * square(0.22487), {4, -1}},
                        {family * square(0.04183), {4, -5}},
                        {family * square(0.003732), {2, -5}}};
  Products const of_plus = draw_mode(modes, rng);
  return id > 0 ? of_plus : Products{-of_plus.second, -of_plus.first};
}

WS_NOINLINE Products draw_z_products(Rng& rng) {
  constexpr double lepton = 0.033658, neutrino = 0.2000 / 3, hadrons = 0.69911;
  constexpr double cc = 0.1203, bb = 0.1512, dd = (hadrons - 2 * cc - bb) / 2;
  Mode const modes[] = {{dd, {1, -1}},       {cc, {2, -2}},         {dd, {3, -3}},
                        {cc, {4, -4}},       {bb, {5, -5}},         {lepton, {11, -11}},
                        {lepton, {13, -13}}, {neutrino, {12, -12}}, {neutrino, {14, -14}},
                        {lepton, {15, -15}}, {neutrino, {16, -16}}};
  return draw_mode(modes, rng);
}

/// In GeV: the masses for which `draw_higgs_products` holds.
inline constexpr double lightest_higgs = 110, heaviest_higgs = 150;

/// The width of H > V V* over the Higgs boson's mass, but for a constant factor: W.-Y. Keung and
/// W. J. Marciano, Phys. Rev. D 30 (1984) 248.
WS_INLINE double off_shell_pair_rate(double higgs_mass, double boson_mass) {
  double const x = square(boson_mass / higgs_mass);
  return 3 * (1 - 8 * x + 20 * x * x) / std::sqrt(4 * x - 1) *
             std::acos((3 * x - 1) / (2 * x * std::sqrt(x))) -
         (1 - x) / (2 * x) * (2 - 13 * x + 47 * x * x) -
         1.5 * (1 - 6 * x + 4 * x * x) * std::log(x);
}

/// The Standard Model's ratios at 125 GeV (LHC Higgs working group, arXiv:1610.07922), with each
/// partial width scaled to the mass as at the lowest order.
WS_NOINLINE Products draw_higgs_products(double mass, Rng& rng) {
  constexpr double reference = 125, w_mass = 80.37, z_mass = 91.19;
  double const loop = square(mass / reference);
  double const ww = off_shell_pair_rate(mass, w_mass) / off_shell_pair_rate(reference, w_mass);
  double const zz = off_shell_pair_rate(mass, z_mass) / off_shell_pair_rate(reference, z_mass);
  double const room = (1 - square(z_mass / mass)) / (1 - square(z_mass / reference));
  Mode const modes[] = {
      {0.5824, {5, -5}},           {0.2137 * ww, {24, -24}},
      {0.08187 * loop, {21, 21}},  {0.06272, {15, -15}},
      {0.02891, {4, -4}},          {0.02619 * zz, {23, 23}},
      {2.270e-3 * loop, {22, 22}}, {1.533e-3 * loop * room * square(room), {23, 22}},
      {2.176e-4, {13, -13}}};
  return draw_mode(modes, rng);
}

}  // namespace wellspring::hadrons
