#include "subprocesses.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>
#include <set>
#include <tuple>
#include <utility>

#include "wellspring/core/math.hpp"
#include "wellspring/physics/particle_id.hpp"
#include "wellspring/physics/particle_names.hpp"

namespace wellspring::processes {
namespace {

namespace pdg = physics::pdg;
using Ids = std::vector<int>;

/// Every way to choose one particle from each list, as sorted lists without repeats.
std::set<Ids> multisets(std::vector<Choices> const& lists) {
  std::set<Ids> chosen{{}};
  for (auto const& choices : lists) {
    std::set<Ids> longer;
    for (auto const& before : chosen) {
      for (int const id : choices) {
        Ids ids = before;
        ids.insert(std::ranges::upper_bound(ids, id), id);
        longer.insert(std::move(ids));
      }
    }
    chosen = std::move(longer);
  }
  return chosen;
}

int three_charge(Ids const& ids) {
  int sum = 0;
  for (int const id : ids) sum += pdg::three_charge(id);
  return sum;
}

/// Whether one photon, W or Z can be, or decay to, these sorted particles.
bool is_one_boson(Ids const& ids) {
  if (ids.size() == 1) return pdg::is_weak_boson(ids[0]);
  return ids.size() == 2 && pdg::is_lepton(ids[0]) && pdg::is_lepton(ids[1]) && ids[0] < 0 &&
         ids[1] > 0 && (1 - ids[0]) / 2 == (1 + ids[1]) / 2;
}

/// The colourless final states that the line allows, each in the order of a group's legs.
std::vector<Ids> colourless_states(ProcessLine const& line, std::vector<Choices> const& names,
                                   int jets) {
  bool const hadronic = pdg::is_parton(line.incoming[0].front());
  if (jets > (hadronic ? max_hadronic_jets : max_jets)) line.refuse("it has too many jets");
  if (!hadronic && names.empty()) return {{}};
  std::vector<Ids> states;
  for (Ids ids : multisets(names)) {
    if (!is_one_boson(ids)) continue;
    if (!hadronic && (jets > 0 || ids.size() == 1 || three_charge(ids) != 0 ||
                      ids[1] <= pdg::electron_neutrino)) {
      line.refuse("it is not an annihilation of e+ e- to jets or to a pair of other leptons");
    }
    if (pdg::is_neutrino(ids.front())) std::ranges::reverse(ids);
    states.push_back(ids);
  }
  if (states.empty()) line.refuse("besides jets it needs the products of exactly one W or Z");
  return states;
}

/// The flavours that a W joins; zeros for a neutral boson.
struct Transition {
  int up = 0;
  int down = 0;
};

/// Nothing if gluons and one boson of this charge cannot join these partons.
std::optional<Transition> find_transition(Ids const& ids, int boson_three_charge) {
  std::array<int, pdg::bottom + 1> net{};
  bool has_quarks = false;
  for (std::size_t leg = 0; leg < ids.size(); ++leg) {
    if (!pdg::is_quark(ids[leg])) continue;
    has_quarks = true;
    net[pdg::magnitude(ids[leg])] += (ids[leg] > 0) == (leg < 2) ? 1 : -1;
  }
  Transition transition;
  int const sign = boson_three_charge / 3;
  for (int flavour = 1; flavour <= pdg::bottom; ++flavour) {
    if (net[flavour] == 0) continue;
    int& end = flavour % 2 == 0 ? transition.up : transition.down;
    if (end != 0 || net[flavour] != (flavour % 2 == 0 ? sign : -sign)) return std::nullopt;
    end = flavour;
  }
  if (!has_quarks || (sign != 0 && (transition.up == 0 || transition.down == 0))) {
    return std::nullopt;
  }
  return transition;
}

/// The flavours that may be renamed without changing the amplitude: those that a W leaves alone,
/// or, for a neutral boson, the up-type ones and the down-type ones among themselves.
std::vector<std::array<int, pdg::bottom + 1>> renamings(Transition transition) {
  std::vector<std::array<int, pdg::bottom + 1>> all;
  std::array<int, pdg::bottom + 1> to{};
  std::iota(to.begin(), to.end(), 0);
  do {
    bool const keeps_types = to[pdg::up] % 2 == 0 && to[pdg::charm] % 2 == 0;
    if (transition.up == 0 ? keeps_types
                           : to[transition.up] == pdg::up && to[transition.down] == pdg::down) {
      all.push_back(to);
    }
  } while (std::next_permutation(to.begin() + 1, to.end()));
  return all;
}

/// The one representative of all subprocesses with the same amplitude, and the subprocess with its
/// legs in that representative's order.
std::pair<Ids, Subprocess> standardise(Ids const& partons, Transition transition) {
  std::optional<std::pair<Ids, Subprocess>> best;
  bool const can_swap = pdg::is_parton(partons[0]);
  for (auto const& to : renamings(transition)) {
    auto const renamed = [&](int id) {
      return !pdg::is_quark(id) ? id : id > 0 ? to[id] : -to[-id];
    };
    auto const rank = [&](int id) { return 2 * pdg::magnitude(renamed(id)) + (id < 0 ? 1 : 0); };
    for (int swapped = 0; swapped <= static_cast<int>(can_swap); ++swapped) {
      Ids ordered = partons;
      if (swapped != 0) std::swap(ordered[0], ordered[1]);
      std::ranges::sort(ordered.begin() + 2, ordered.end(), {}, rank);
      Ids key;
      for (int const id : ordered) key.push_back(rank(id));
      key.push_back(swapped);
      if (!best || key < best->first) best = {key, {ordered, swapped != 0}};
    }
  }
  best->first.pop_back();
  for (int& id : best->first) id = id % 2 == 0 ? id / 2 : -(id / 2);
  return *best;
}

/// Leptons of any family have the amplitude of the first; with ee beams, of the second.
int standard_colourless(int id, bool hadronic) {
  if (!pdg::is_lepton(id)) return id;
  int const standard = (hadronic ? pdg::electron : pdg::muon) + (pdg::is_neutrino(id) ? 1 : 0);
  return id > 0 ? standard : -standard;
}

class Grouper {
 public:
  Grouper(Model const& model, int line, int jets) : model_{model}, line_{line}, jets_{jets} {}

  /// Returns whether the subprocess exists for some CKM matrix.
  bool add(Ids const& partons, Ids const& colourless) {
    bool const hadronic = pdg::is_parton(partons[0]);
    auto const transition = !hadronic && !colourless.empty()
                                ? Transition{}
                                : find_transition(partons, three_charge(colourless));
    if (!transition) return false;
    double const coupling =
        transition->up == 0 ? 1 : square(model_.ckm_element(transition->up, transition->down));
    if (coupling == 0) return true;

    auto [standard, subprocess] = standardise(partons, *transition);
    subprocess.coupling = coupling;
    for (int const id : colourless) {
      standard.push_back(standard_colourless(id, hadronic));
      subprocess.ids.push_back(id);
    }
    members_[standard].push_back(std::move(subprocess));
    return true;
  }

  std::vector<SubprocessGroup> groups() && {
    std::vector<SubprocessGroup> groups;
    for (auto& [ids, members] : members_) {
      std::ranges::sort(members, {},
                        [](auto const& member) { return std::tie(member.swapped, member.ids); });
      std::vector<int> current_legs{0, 1};
      if (pdg::is_parton(ids[0])) {
        current_legs.resize(ids.size() - 2 - jets_);
        std::iota(current_legs.begin(), current_legs.end(), 2 + jets_);
      }
      groups.push_back({{ids, current_legs}, line_, jets_, std::move(members)});
    }
    return groups;
  }

 private:
  Model const& model_;
  int line_;
  int jets_;
  std::map<Ids, std::vector<Subprocess>> members_;
};

}  // namespace

std::string subprocess_name(Subprocess const& subprocess, int jets) {
  using physics::particle_name;
  Ids const& ids = subprocess.ids;
  int const first = subprocess.swapped ? 1 : 0;
  std::string name = particle_name(ids[first]) + " " + particle_name(ids[1 - first]) + " >";
  Ids outgoing{ids.begin() + 2, ids.end()};
  std::ranges::sort(outgoing.begin(), outgoing.begin() + jets, {},
                    [](int id) { return std::pair{pdg::magnitude(id), id < 0}; });
  std::ranges::rotate(outgoing, outgoing.begin() + jets);
  for (int const id : outgoing) name += " " + particle_name(id);
  return name;
}

int symmetry_factor(std::vector<int> const& ids) {
  int factor = 1;
  for (auto id = ids.begin() + 2; id != ids.end(); ++id) {
    factor *= static_cast<int>(std::count(id, ids.end(), *id));
  }
  return factor;
}

std::vector<SubprocessGroup> group_subprocesses(ProcessLine const& line, int line_index,
                                                Model const& model) {
  std::vector<Choices> jet_names;
  std::vector<Choices> other_names;
  for (auto const& choices : line.outgoing) {
    (pdg::is_parton(choices.front()) ? jet_names : other_names).push_back(choices);
  }
  int const jets = static_cast<int>(jet_names.size());
  auto const states = colourless_states(line, other_names, jets);
  auto const jet_flavours = multisets(jet_names);

  Grouper grouper{model, line_index, jets};
  bool possible = false;
  for (int const first : line.incoming[0]) {
    for (int const second : line.incoming[1]) {
      for (auto const& outgoing : jet_flavours) {
        Ids partons{first, second};
        partons.insert(partons.end(), outgoing.begin(), outgoing.end());
        for (auto const& state : states) possible |= grouper.add(partons, state);
      }
    }
  }
  if (!possible) line.refuse("no diagram with gluons and one photon, W or Z joins these flavours");
  return std::move(grouper).groups();
}

}  // namespace wellspring::processes
