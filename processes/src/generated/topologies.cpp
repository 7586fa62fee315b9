#include "topologies.hpp"

#include <algorithm>
#include <bitset>
#include <numeric>
#include <unordered_set>

namespace wellspring::processes::generated {
namespace {

/// A bit for each set of legs that has a propagator.
using Shape = std::bitset<1 << max_generated_legs>;

Shape shape_of(Topology const& topology) {
  Shape shape;
  for (auto const& entry : topology) shape.set(entry.first);
  return shape;
}

void add(Topology& topology, Pole const& pole) {
  auto& poles = topology[pole.legs];
  if (std::ranges::find(poles, pole.species, &Pole::species) == poles.end()) poles.push_back(pole);
}

std::vector<Topology> topologies_of(Group const& group) {
  std::multimap<std::size_t, Diagram, std::greater<>> diagrams;
  for (Diagram const& diagram : group.diagrams) diagrams.emplace(diagram.size(), diagram);
  std::vector<Topology> topologies;
  std::vector<Shape> shapes;
  for (auto const& [size, diagram] : diagrams) {
    Shape shape;
    for (Pole const& pole : diagram) shape.set(pole.legs);
    auto const covers = [&](Shape const& other) { return (shape & ~other).none(); };
    if (std::ranges::none_of(shapes, covers)) {
      shapes.push_back(shape);
      topologies.emplace_back();
    }
    for (std::size_t i = 0; i < shapes.size(); ++i) {
      if (!covers(shapes[i])) continue;
      for (Pole const& pole : diagram) add(topologies[i], pole);
    }
  }
  return topologies;
}

/// Appends those that keep the places of the legs before `leg`. Identical particles from unlike
/// decays cannot change places.
void add_exchanges(Group const& group, Exchange exchange, int leg, std::vector<Exchange>& found) {
  if (leg == group.leg_count()) {
    auto const is_kept = [&](DecayStep const& decay) {
      DecayStep const* const image = group.decay_to(exchange(decay.legs));
      return image != nullptr && image->species == decay.species;
    };
    if (std::ranges::all_of(group.decays, is_kept)) found.push_back(exchange);
    return;
  }
  // Each swap brings the next larger place forward, so the order is lexicographic.
  for (int other = leg; other < group.leg_count(); ++other) {
    std::swap(exchange.places[leg], exchange.places[other]);
    Leg const& image = group.legs[exchange.places[leg]];
    if (image.species == group.legs[leg].species && image.kind == group.legs[leg].kind) {
      add_exchanges(group, exchange, leg + 1, found);
    }
  }
}

std::vector<Exchange> exchanges_of(Group const& group) {
  std::vector<Exchange> exchanges;
  Exchange identity{};
  std::iota(identity.places.begin(), identity.places.end(), 0);
  add_exchanges(group, identity, 0, exchanges);
  return exchanges;
}

/// Takes the family with the most new propagators, again and again. A resonance outweighs all else.
std::vector<Family> best_families(std::vector<Family> left, std::size_t most) {
  std::vector<Family> chosen;
  std::map<std::pair<LegSet, Species const*>, int> uses;
  auto const novelty = [&](Family const& family) {
    double sum = 0;
    for (auto const& [legs, poles] : family.topology) {
      for (Pole const& pole : poles) {
        bool const is_resonant = !pole.is_spacelike() && pole.width > 0;
        sum += (is_resonant ? 10.0 : 1.0) / square(1 + uses[{legs, pole.species}]);
      }
    }
    return sum;
  };
  while (chosen.size() < most) {
    auto const best = std::ranges::max_element(left, {}, novelty);
    for (auto const& [legs, poles] : best->topology) {
      for (Pole const& pole : poles) ++uses[{legs, pole.species}];
    }
    chosen.push_back(std::move(*best));
    left.erase(best);
  }
  return chosen;
}

}  // namespace

LegSet Exchange::operator()(LegSet set) const {
  LegSet image = 0;
  for (int leg = 0; leg < max_generated_legs; ++leg) image |= (set >> leg & 1) << places[leg];
  return image;
}

std::vector<Family> families_of(Group const& group, std::size_t most) {
  auto const exchanges = exchanges_of(group);
  std::vector<Family> families;
  std::unordered_set<Shape> taken;
  for (Topology const& topology : topologies_of(group)) {
    if (taken.contains(shape_of(topology))) continue;
    Family& family = families.emplace_back(Family{topology});
    for (Exchange const& exchange : exchanges) {
      Shape image;
      for (auto const& entry : topology) image.set(group.side_of(exchange(entry.first)));
      if (taken.insert(image).second) family.exchanges.push_back(exchange);
    }
  }
  return families.size() > most ? best_families(std::move(families), most) : families;
}

}  // namespace wellspring::processes::generated
