#include "channel_plan.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "topologies.hpp"

namespace wellspring::processes::generated {
namespace {

namespace pdg = physics::pdg;

/// Builds the tree of one topology.
class Planter {
 public:
  Planter(Group const& group, Bounds const& bounds, Topology const& topology,
          std::vector<Peak>& peaks)
      : group_{group}, bounds_{bounds}, topology_{topology}, peaks_{peaks} {
    sets_.push_back(group.outgoing());
    for (std::size_t i = 0; i < sets_.size(); ++i) grow(i);
    tree.node_count = static_cast<int>(sets_.size());
    // Resonances come first, so that the systems around them start at their thresholds.
    for (bool const with_peaks : {true, false}) {
      for (int i = group.has_hadron_beams() ? 0 : 1; i < tree.node_count; ++i) {
        Node const& node = tree.nodes[i];
        if (node.first_part > 0 && (node.spectrum.peak_count > 0) == with_peaks) {
          tree.draws[tree.draw_count++] = i;
        }
      }
    }
  }

  Tree tree;
  std::vector<Resonance> resonances;

 private:
  std::vector<Pole> poles_at(LegSet set) const {
    auto const found = topology_.find(set);
    return found == topology_.end() ? std::vector<Pole>{} : found->second;
  }

  void grow(std::size_t index) {
    LegSet const set = sets_[index];
    Node& node = tree.nodes[index];
    node.least = bounds_.least_mass(set);
    node.most = bounds_.most_mass(set);
    if (std::has_single_bit(set)) {
      node.leg = std::countr_zero(set);
      return;
    }
    if (index == 0 && !group_.has_hadron_beams()) {
      node.least = bounds_.sqrt_s();
    } else {
      node.spectrum = mass_spectrum(set);
    }
    LegSet second = beyond_exchange(set);
    node.has_exchange = second != 0;
    if (node.has_exchange) {
      set_transfer(node, second);
    } else {
      second = largest_part(set);
    }
    node.first_part = sets_.size();
    for (LegSet const part : {set & ~second, second}) {
      tree.nodes[sets_.size()].parent = index;
      sets_.push_back(part);
    }
  }

  /// The legs beyond the next spacelike propagator in the set; 0 if it has none.
  LegSet beyond_exchange(LegSet set) const {
    LegSet largest = 0;
    for (auto const& [side, poles] : topology_) {
      LegSet const beyond = group_.outgoing() & ~side;
      if (poles.front().is_spacelike() && beyond != set && contains(set, beyond)) largest |= beyond;
    }
    return largest;
  }

  LegSet largest_part(LegSet set) const {
    LegSet largest = std::bit_floor(set);
    for (auto const& entry : topology_) {
      LegSet const part = entry.first;
      if (part != set && contains(set, part) && std::popcount(part) > std::popcount(largest)) {
        largest = part;
      }
    }
    return largest;
  }

  /// In GeV: below this, the cuts take most of the points.
  double soft_scale() const {
    double least = infinity;
    for (int leg = 2; leg < group_.leg_count(); ++leg) {
      if (double const pt = bounds_.least_pt(1U << leg); pt > 0) least = std::min(least, pt);
    }
    return least < infinity ? least / 2 : 1;
  }

  Spectrum mass_spectrum(LegSet set) {
    double const least2 = square(bounds_.least_mass(set));
    // From the least squared mass to the nearest pole; the PDFs make one at 0.
    double gap = set == group_.outgoing() ? std::max(least2, 1.0) : square(bounds_.sqrt_s());
    Spectrum spectrum{.first_peak = static_cast<int>(peaks_.size())};
    DecayStep const* const decay = group_.decay_to(set);
    if (decay != nullptr) {
      int const id = decay->species->id;
      resonances.push_back(
          {.legs = set, .id = decay->colours < 0 ? -id : id, .colours = std::abs(decay->colours)});
    }
    for (Pole const& pole : poles_at(set)) {
      double const mass2 = square(pole.mass);
      double const distance = least2 - mass2;
      gap = std::min(gap, std::abs(distance) <= 1e-9 * mass2
                              ? soft_scale() * std::max(soft_scale(), pole.mass)
                          : distance > 0 ? distance
                                         : least2 + mass2 / 4);
      if (pole.width == 0 || !bounds_.can_reach(pole)) continue;
      if (decay == nullptr) add_resonance(pole);
      Peak const peak{mass2, pole.mass * pole.width};
      if (std::none_of(peaks_.begin() + spectrum.first_peak, peaks_.end(), [&](Peak const& other) {
            return other.mass2 == peak.mass2 && other.damping == peak.damping;
          })) {
        peaks_.push_back(peak);
        ++spectrum.peak_count;
      }
    }
    spectrum.offset = gap - least2;
    return spectrum;
  }

  void set_transfer(Node& node, LegSet beyond) const {
    node.least_transfer = square(bounds_.least_pt(beyond));
    double const mass =
        std::ranges::min(poles_at((group_.outgoing() & ~beyond) | 1), {}, &Pole::mass).mass;
    node.transfer.offset = square(mass) + (node.least_transfer > 0 ? 0 : square(soft_scale()));
  }

  /// Whether it is a top that decays here, and does not just radiate.
  bool is_top_decay(Pole const& pole) const {
    auto const is_top = [](auto const& each) {
      return pdg::magnitude(each.species->id) == pdg::top;
    };
    return is_top(pole) && std::ranges::none_of(group_.legs_in(pole.legs), is_top) &&
           std::ranges::none_of(topology_, [&](auto const& entry) {
             return entry.first != pole.legs && contains(pole.legs, entry.first) &&
                    std::ranges::any_of(entry.second, is_top);
           });
  }

  /// Of those that the process line does not name: tops and colourless bosons, within the window.
  /// A top's boson needs no window, as the shower of a top takes its recoil from that.
  void add_resonance(Pole const& pole) {
    double window = decay_window * pole.width;
    if (is_top_decay(pole)) {
      resonances.push_back({.legs = pole.legs,
                            .id = pdg::top,
                            .colours = 3,
                            .least_mass = pole.mass - window,
                            .most_mass = pole.mass + window});
      return;
    }
    for (Resonance const& outer : resonances) {
      if (outer.id == pdg::top && contains(outer.legs, pole.legs)) window = infinity;
    }
    Species const& boson = *pole.species;
    if (!boson.is_boson || boson.is_coloured) return;
    if (!boson.is_own_antiparticle && boson.three_charge == 0) return;
    int charge = 0;
    bool is_standard = true;
    for (Leg const& leg : group_.legs_in(pole.legs)) {
      charge += leg.species->three_charge;
      is_standard &= pdg::is_standard(leg.species->id);
    }
    int const positive = boson.three_charge < 0 ? -boson.id : boson.id;
    resonances.push_back({.legs = pole.legs,
                          .id = !is_standard && charge < 0 ? -positive : positive,
                          .follows_charge = is_standard,
                          .least_mass = pole.mass - window,
                          .most_mass = pole.mass + window});
  }

  Group const& group_;
  Bounds const& bounds_;
  Topology const& topology_;
  std::vector<Peak>& peaks_;
  /// The legs of each node.
  std::vector<LegSet> sets_;
};

}  // namespace

int ChannelPlan::add_group(Group const& group, Bounds const& bounds, std::size_t most_components) {
  std::size_t most_lines = 0;
  for (Family const& family : families_of(group, most_components)) {
    Planter const planted{group, bounds, family.topology, peaks};
    for (Exchange const& exchange : family.exchanges) {
      Tree& tree = trees.emplace_back(planted.tree);
      for (Node& node : tree.nodes) node.leg = exchange.places[node.leg];
      tree.is_flipped = exchange.places[0] != 0;
      tree.group = group_starts.size() - 1;
      tree.component = component_starts.size() - 1;
      tree.share = 1.0 / static_cast<double>(family.exchanges.size());

      Resonances& own = resonances.emplace_back();
      std::set<LegSet> systems;
      for (std::size_t i = 0; i < std::min(own.size(), planted.resonances.size()); ++i) {
        own[i] = planted.resonances[i];
        own[i].legs = exchange(own[i].legs);
        systems.insert(own[i].legs);
      }
      most_lines = std::max(most_lines, systems.size());
    }
    component_starts.push_back(trees.size());
  }
  group_starts.push_back(trees.size());
  return static_cast<int>(most_lines);
}

}  // namespace wellspring::processes::generated
