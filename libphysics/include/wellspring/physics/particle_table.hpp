#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "wellspring/physics/particle_id.hpp"

// What the Particle Data Group knows of particles: a table on the host, and for kernels what
// follows from a number's digits (the Review's "Monte Carlo particle numbering scheme").
namespace wellspring::physics::pdg {

/// The digits of a hadron's or diquark's number that name its quarks; 0 where there is none.
struct QuarkDigits {
  int first, second, third;
};

WS_INLINE constexpr QuarkDigits quark_digits(int id) {
  // The seventh digit is 0 or 9 for hadrons. Its other values mark new physics.
  constexpr int limit = 10'000'000;
  if (id <= -limit || id >= limit) return {};
  int const number = magnitude(id);
  if (number < 100 || number / 1'000'000 % 9 != 0) return {};
  QuarkDigits const digits{number / 1000 % 10, number / 100 % 10, number / 10 % 10};
  return digits.first > top || digits.second > top || digits.third > top ? QuarkDigits{} : digits;
}

WS_INLINE constexpr bool is_nucleus(int id) { return id >= 1'000'000'000 || id <= -1'000'000'000; }

/// Mesons, baryons and nuclei.
WS_INLINE constexpr bool is_hadron(int id) {
  QuarkDigits const quarks = quark_digits(id);
  return (quarks.second > 0 && quarks.third > 0) || is_nucleus(id);
}

/// Whether it is a hadron or diquark with that quark or its antiquark.
WS_INLINE constexpr bool has_quark(int id, int quark) {
  QuarkDigits const quarks = quark_digits(id);
  return quarks.first == quark || quarks.second == quark || quarks.third == quark;
}

/// Three times the charge of any particle: also of hadrons, diquarks, nuclei and superpartners.
WS_HOST_DEVICE constexpr int any_three_charge(int id) {
  int const sign = id < 0 ? -1 : 1;
  if (is_nucleus(id)) return 3 * (id / 10'000 % 1000);
  QuarkDigits const quarks = quark_digits(id);
  if (quarks.second == 0) {
    constexpr int w_prime = 34, charged_higgs = 37;
    int const field = magnitude(id) % 10'000;
    if (field >= 100) return 0;
    return sign * (field == w_prime || field == charged_higgs ? 3 : three_charge(field));
  }
  int const second = three_charge(quarks.second), third = three_charge(quarks.third);
  if (quarks.first > 0) return sign * (three_charge(quarks.first) + second + third);
  // A meson's heavier flavour is a quark if it is up-like, and an antiquark if it is down-like.
  return sign * (quarks.second % 2 == 0 ? second - third : third - second);
}

/// A particle with a positive number, and its antiparticle.
struct Species {
  int id;
  /// In lower case. The fields of the Standard Model have MadGraph's names.
  std::string_view name;
  /// Empty if it is its own antiparticle.
  std::string_view antiparticle_name;
  /// In GeV. Quarks lighter than the top have no pole mass, and 0 here: a stage has its own.
  double mass, width;
};

/// The fields of the Standard Model and the common hadrons, by rising number.
std::span<Species const> species_table();

/// Of a particle or its antiparticle.
std::optional<Species> find_species(int id);

/// The number of the particle or antiparticle with that name.
std::optional<int> id_of_name(std::string_view name);

}  // namespace wellspring::physics::pdg
