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

std::vector<Exchange> exchanges_of(Group const& group) {
  std::vector<Exchange> exchanges;
  Exchange exchange{};
  auto& places = exchange.places;
  std::iota(places.begin(), places.end(), 0);
  do {
    bool is_symmetry = true;
    for (int leg = 0; leg < group.leg_count(); ++leg) {
      Leg const& other = group.legs[places[leg]];
      is_symmetry &= other.species == group.legs[leg].species && other.kind == group.legs[leg].kind;
    }
    if (is_symmetry) exchanges.push_back(exchange);
  } while (std::next_permutation(places.begin(), places.begin() + group.leg_count()));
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
