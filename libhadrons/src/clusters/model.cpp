#include "clusters/model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "clusters/hadron_weights.hpp"
#include "wellspring/core/error.hpp"

namespace wellspring::hadrons {
namespace {

using Choices = std::vector<HadronChoice>;

double constituent_mass(Flavour flavour) {
  constexpr double of_quarks[quark_flavours] = {0.325, 0.325, 0.45, 1.6, 4.6};
  if (!is_diquark(flavour)) return of_quarks[flavour];
  Diquark const diquark{flavour};
  return of_quarks[diquark.heavier - 1] + of_quarks[diquark.lighter - 1];
}

/// Of a new pair, against a pair of d quarks or of (ud) diquarks of spin 0.
double flavour_weight(Flavour flavour, double strange_weight, ClusterSettings const& settings) {
  if (!is_diquark(flavour)) return flavour < strange ? 1 : flavour == strange ? strange_weight : 0;
  Diquark const diquark{flavour};
  int const strange_quarks =
      (diquark.heavier == physics::pdg::strange) + (diquark.lighter == physics::pdg::strange);
  double const by_strangeness[] = {1, settings.strange_diquark, settings.double_strange_diquark};
  return (diquark.spin == 1 ? 3 * settings.vector_diquark : 1) * by_strangeness[strange_quarks];
}

void set_flavours(double (&cumulative)[flavour_count], double strange_weight, double diquark_share,
                  ClusterSettings const& settings) {
  double totals[2] = {};
  for (Flavour flavour = 0; flavour < flavour_count; ++flavour) {
    totals[is_diquark(flavour)] += flavour_weight(flavour, strange_weight, settings);
  }
  double sum = 0;
  for (Flavour flavour = 0; flavour < flavour_count; ++flavour) {
    sum += flavour_weight(flavour, strange_weight, settings) / totals[is_diquark(flavour)] *
           (is_diquark(flavour) ? diquark_share : 1 - diquark_share);
    cumulative[flavour] = sum;
  }
  // Rounding must not open the flavours that have no weight.
  for (double& value : cumulative) value /= sum;
}

class TableBuilder {
 public:
  TableBuilder(ClusterSettings const& settings, SpeciesTable const& table)
      : settings_{settings}, table_{table} {
    for (Flavour a = 0; a < flavour_count; ++a) {
      for (Flavour b = 0; b < flavour_count; ++b)
        hadrons_[a][b] = hadrons_of(a, b, settings, table);
    }
    for (Flavour a = 0; a < flavour_count; ++a) {
      for (Flavour b = 0; b < flavour_count; ++b) pairs.push_back(describe(a, b));
    }
  }

  std::vector<FlavourPair> pairs;
  Choices choices;

 private:
  FlavourPair describe(Flavour a, Flavour b) {
    Choices singles, by_quarks, by_diquarks;
    for (WeightedHadron const& hadron : hadrons_[a][b]) {
      singles.push_back({mass_of(hadron), hadron.weight, {hadron.id}, {hadron.species}});
    }
    for (Flavour fresh = 0; fresh < flavour_count; ++fresh) {
      add_pairs(hadrons_[a][fresh], hadrons_[fresh][b],
                flavour_weight(fresh, settings_.strange_decay, settings_),
                is_diquark(fresh) ? by_diquarks : by_quarks);
    }
    if (is_diquark(a) && is_diquark(b)) add_rearrangements(Diquark{a}, Diquark{b}, by_quarks);
    if (by_quarks.empty()) {
      throw InputError(fmt::format(
          "the table of particles has no two hadrons for a cluster of the flavours {} and {}",
          number_of(a), number_of(b)));
    }

    FlavourPair pair{append(singles), append(by_quarks), append(by_diquarks)};
    pair.pair_threshold = by_quarks.front().threshold;
    pair.baryon_threshold = by_diquarks.empty() ? infinity : by_diquarks.front().threshold;
    double const limit = a == bottom || b == bottom ? settings_.fission_mass_bottom
                         : a == charm || b == charm ? settings_.fission_mass_charm
                                                    : settings_.fission_mass;
    pair.fission_limit = constituent_mass(a) + constituent_mass(b) + limit;
    return pair;
  }

  double mass_of(WeightedHadron const& hadron) const {
    return table_.species()[hadron.species].mass;
  }

  void add_pairs(std::vector<WeightedHadron> const& firsts,
                 std::vector<WeightedHadron> const& seconds, double weight, Choices& list) const {
    if (weight == 0) return;
    for (WeightedHadron const& first : firsts) {
      for (WeightedHadron const& second : seconds) {
        list.push_back({mass_of(first) + mass_of(second),
                        weight * first.weight * second.weight,
                        {first.id, second.id},
                        {first.species, second.species},
                        static_cast<float>(mass_of(first))});
      }
    }
  }

  /// An antidiquark and a diquark that are too light for two baryons make two mesons.
  void add_rearrangements(Diquark antidiquark, Diquark diquark, Choices& list) const {
    constexpr double last_resort = 1e-9;
    add_pairs(hadrons_[diquark.heavier - 1][antidiquark.lighter - 1],
              hadrons_[diquark.lighter - 1][antidiquark.heavier - 1], last_resort, list);
    add_pairs(hadrons_[diquark.heavier - 1][antidiquark.heavier - 1],
              hadrons_[diquark.lighter - 1][antidiquark.lighter - 1], last_resort, list);
  }

  /// Sorts a list whose `cumulative` holds plain weights, and sums those.
  ChoiceList append(Choices& list) {
    std::ranges::stable_sort(list, {}, &HadronChoice::threshold);
    double sum = 0;
    for (HadronChoice& choice : list) choice.cumulative = sum += choice.cumulative;
    ChoiceList const place{static_cast<std::uint32_t>(choices.size()),
                           static_cast<std::uint32_t>(list.size())};
    choices.insert(choices.end(), list.begin(), list.end());
    return place;
  }

  ClusterSettings const& settings_;
  SpeciesTable const& table_;
  std::array<std::array<std::vector<WeightedHadron>, flavour_count>, flavour_count> hadrons_;
};

}  // namespace

ClusterModel::ClusterModel(Device const& device, ClusterSettings const& settings,
                           SpeciesTable const& table)
    : species_{device, table}, pairs_{device}, choices_{device} {
  validate(settings);
  TableBuilder const tables{settings, table};
  pairs_.assign(tables.pairs);
  choices_.assign(tables.choices);
  view_ = {.table = species_.view(),
           .pairs = pairs_.span(),
           .choices = choices_.span(),
           .gluon_mass = settings.gluon_mass,
           .fission_exponent = settings.fission_exponent,
           .fission_exponent_soft = settings.fission_exponent_soft,
           .fission_exponent_bottom = settings.fission_exponent_bottom,
           .baryon_decay = settings.baryon_decay,
           .baryon_leading = settings.baryon_leading,
           .smearing = settings.smearing,
           .smearing_soft = settings.smearing_soft,
           .smearing_bottom = settings.smearing_bottom,
           .reconnection_probability = settings.reconnection_probability};
  for (Flavour flavour = 0; flavour < flavour_count; ++flavour) {
    view_.constituent_mass[flavour] = constituent_mass(flavour);
  }
  set_flavours(view_.gluon_flavours, 0, 0, settings);
  set_flavours(view_.fission_flavours, settings.strange_fission, settings.baryon_fission, settings);
}

}  // namespace wellspring::hadrons
