#include "clusters/hadron_weights.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

namespace wellspring::hadrons {
namespace {

namespace pdg = physics::pdg;

constexpr int eta = 221, eta_prime = 331, long_kaon = 130, short_kaon = 310;

/// The probability to find a quark with its own antiquark in a meson. Mixing is ideal, but for eta
/// and eta', whose angle is -23 degrees.
double diagonal_share(int meson, int quark) {
  constexpr double strange_in_eta = 0.28;
  int const content = pdg::quark_digits(meson).second;
  if (content > pdg::strange || quark > pdg::strange) return content == quark ? 1 : 0;
  double const strange_share = meson == eta              ? strange_in_eta
                               : meson == eta_prime      ? 1 - strange_in_eta
                               : content == pdg::strange ? 1
                                                         : 0;
  return quark == pdg::strange ? strange_share : (1 - strange_share) / 2;
}

double multiplet_weight(int meson, ClusterSettings const& settings) {
  int const states = meson % 10;
  if (meson > 10'000 || states > 3) return states * settings.excited_weight;
  if (states == 1) return meson == eta ? settings.eta_weight : 1;
  auto const digits = pdg::quark_digits(meson);
  if (digits.second > pdg::strange) return states;
  int const strange_quarks = (digits.second == pdg::strange) + (digits.third == pdg::strange);
  return states * settings.vector_weight * std::pow(settings.strange_vector, strange_quarks);
}

using Add = std::function<void(int id, double weight)>;

void add_mesons(int quark, int antiquark, ClusterSettings const& settings,
                SpeciesTable const& table, Add const& add) {
  for (Species const& species : table.species()) {
    auto const digits = pdg::quark_digits(species.id);
    if (!pdg::is_hadron(species.id) || digits.first != 0 || pdg::is_nucleus(species.id) ||
        species.id == long_kaon || species.id == short_kaon) {
      continue;
    }
    double const weight = multiplet_weight(species.id, settings);
    if (digits.second == digits.third) {
      if (quark == antiquark) add(species.id, weight * diagonal_share(species.id, quark));
    } else if (digits.second == std::max(quark, antiquark) &&
               digits.third == std::min(quark, antiquark)) {
      // The number is positive if the heavier flavour is an up-like quark or a down-like antiquark.
      bool const is_positive = (quark > antiquark) == (digits.second % 2 == 0);
      add(is_positive ? species.id : -species.id, weight);
    }
  }
}

/// The weights are the overlaps of the SU(6) wave functions with a quark and a diquark.
void add_baryons(int quark, Diquark diquark, ClusterSettings const& settings, Add const& add) {
  std::array content{quark, diquark.heavier, diquark.lighter};
  std::ranges::sort(content, std::greater{});
  auto const [heaviest, middle, lightest] = content;
  bool const repeats = quark == diquark.heavier || quark == diquark.lighter;
  double octet = 1.0 / 6, decuplet = 1.0 / 3;
  if (diquark.spin == 0) {
    octet = repeats ? 0.75 : 0.5, decuplet = 0;
  } else if (heaviest == lightest) {
    octet = 0, decuplet = 1;
  } else if (repeats) {
    octet = 1.0 / 12, decuplet = 2.0 / 3;
  }
  // Of three different flavours, the two lighter ones have spin 0 in a Lambda and 1 in a Sigma.
  double lambda_share = 0;
  if (heaviest > middle && middle > lightest) {
    lambda_share = quark == heaviest ? 1 - diquark.spin : diquark.spin == 0 ? 0.25 : 0.75;
  }
  int const digits = 1000 * heaviest + 100 * middle + 10 * lightest;
  add(1000 * heaviest + 100 * lightest + 10 * middle + 2, octet * lambda_share);
  add(digits + 2, octet * (1 - lambda_share));
  add(digits + 4, decuplet * settings.decuplet_weight);
}

}  // namespace

std::vector<WeightedHadron> hadrons_of(Flavour first, Flavour second,
                                       ClusterSettings const& settings, SpeciesTable const& table) {
  std::vector<WeightedHadron> hadrons;
  int const sign = is_diquark(first) ? -1 : 1;
  auto const add = [&](int id, double weight) {
    int const place = table.view().find(id);
    if (place < 0 || weight <= 0) return;
    hadrons.push_back({sign * id, static_cast<std::int16_t>(place), weight});
  };
  if (!is_diquark(first) && !is_diquark(second)) {
    add_mesons(number_of(first), number_of(second), settings, table, add);
  } else if (!is_diquark(first) || !is_diquark(second)) {
    add_baryons(number_of(std::min(first, second)), Diquark{std::max(first, second)}, settings,
                add);
  }
  return hadrons;
}

}  // namespace wellspring::hadrons
