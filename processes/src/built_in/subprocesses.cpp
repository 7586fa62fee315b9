#include "subprocesses.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>
#include <tuple>
#include <utility>

#include "cores.hpp"
#include "wellspring/core/math.hpp"
#include "wellspring/physics/detail/particle_names.hpp"
#include "wellspring/physics/particle_id.hpp"

namespace wellspring::processes {
namespace {

namespace pdg = physics::pdg;
using Ids = std::vector<int>;

/// The flavours that a W joins; zeros for a neutral boson.
struct Transition {
  int up = 0;
  int down = 0;
};

/// Nothing if gluons and one boson of this charge cannot join these partons.
std::optional<Transition> find_transition(Ids const& ids, int boson_three_charge, bool has_boson) {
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
  if ((has_boson && !has_quarks) || (sign != 0 && (transition.up == 0 || transition.down == 0))) {
    return std::nullopt;
  }
  return transition;
}

/// The flavours that may be renamed without changing the amplitude: those that a W leaves alone,
/// or, for a neutral boson, the up-type ones and the down-type ones among themselves. In QCD, all.
std::vector<std::array<int, pdg::bottom + 1>> renamings(Transition transition, bool has_boson) {
  std::vector<std::array<int, pdg::bottom + 1>> all;
  std::array<int, pdg::bottom + 1> to{};
  std::iota(to.begin(), to.end(), 0);
  do {
    bool const keeps_types = to[pdg::up] % 2 == 0 && to[pdg::charm] % 2 == 0;
    if (transition.up == 0 ? keeps_types || !has_boson
                           : to[transition.up] == pdg::up && to[transition.down] == pdg::down) {
      all.push_back(to);
    }
  } while (std::next_permutation(to.begin() + 1, to.end()));
  return all;
}

/// The one representative of all subprocesses with the same amplitude, and the subprocess with its
/// legs in that representative's order.
std::pair<Ids, Subprocess> standardise(Ids const& partons, Transition transition, bool has_boson) {
  std::optional<std::pair<Ids, Subprocess>> best;
  bool const can_swap = pdg::is_parton(partons[0]);
  for (auto const& to : renamings(transition, has_boson)) {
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

class Grouper {
 public:
  Grouper(Model const& model, Cores const& cores, int line, int jets)
      : model_{model}, cores_{cores}, line_{line}, jets_{jets} {}

  /// Adds the incoming particles and jets with each core. Returns whether some subprocess exists
  /// for some CKM matrix.
  bool add(Ids const& partons) {
    bool const has_boson = cores_.family != Family::jets && cores_.family != Family::tops;
    bool exists = false;
    std::map<int, std::pair<Ids, Subprocess>> by_charge;
    for (Core const& core : cores_.choices) {
      auto const transition = cores_.family == Family::annihilation && jets_ == 0
                                  ? Transition{}
                                  : find_transition(partons, core.three_charge, has_boson);
      if (!transition) continue;
      exists = true;
      double const coupling =
          core.coupling *
          (transition->up == 0 ? 1 : square(model_.ckm_element(transition->up, transition->down)));
      if (coupling == 0) continue;

      auto const [known, is_new] = by_charge.try_emplace(core.three_charge);
      if (is_new) known->second = standardise(partons, *transition, has_boson);
      auto [standard, subprocess] = known->second;
      subprocess.coupling = coupling;
      standard.insert(standard.end(), core.standard_ids.begin(), core.standard_ids.end());
      subprocess.ids.insert(subprocess.ids.end(), core.ids.begin(), core.ids.end());
      auto& [decays, members] = groups_[standard];
      decays = core.decays;
      members.push_back(std::move(subprocess));
    }
    return exists;
  }

  std::vector<SubprocessGroup> groups() && {
    std::vector<SubprocessGroup> groups;
    for (auto& [ids, group] : groups_) {
      auto& [decays, members] = group;
      std::ranges::sort(members, {},
                        [](auto const& member) { return std::tie(member.swapped, member.ids); });
      groups.push_back({{.ids = ids,
                         .current_legs = current_legs(ids),
                         .decays = decays,
                         .resonance = cores_.resonance},
                        cores_.family,
                        line_,
                        jets_,
                        std::move(members)});
    }
    return groups;
  }

 private:
  std::vector<int> current_legs(Ids const& ids) const {
    int const first = 2 + jets_;
    if (cores_.family == Family::jets || cores_.family == Family::tops) return {};
    if (cores_.family == Family::dis) return {0, first};
    // The recursion's fermions are massless, so taus must be the current.
    if (cores_.family == Family::annihilation && ids.back() != pdg::tau) return {0, 1};
    std::vector<int> legs(ids.size() - first);
    std::iota(legs.begin(), legs.end(), first);
    return legs;
  }

  Model const& model_;
  Cores const& cores_;
  int line_;
  int jets_;
  std::map<Ids, std::pair<std::vector<TopDecay>, std::vector<Subprocess>>> groups_;
};

}  // namespace

int SubprocessGroup::colourless() const {
  if (amplitude.resonance != 0) return 2;
  return static_cast<int>(std::count_if(amplitude.ids.begin() + 2, amplitude.ids.end(),
                                        [](int id) { return !pdg::is_parton(id); }));
}

int SubprocessGroup::symmetry_factor() const {
  int factor = 1;
  auto const end = amplitude.ids.begin() + 2 + jets;
  for (auto id = end - jets; id != end; ++id) factor *= static_cast<int>(std::count(id, end, *id));
  return factor;
}

std::string subprocess_name(Subprocess const& subprocess, SubprocessGroup const& group) {
  using physics::particle_name;
  int const jets = group.jets, resonance = group.amplitude.resonance;
  auto const& decays = group.amplitude.decays;
  Ids const& ids = subprocess.ids;
  int const first = subprocess.swapped ? 1 : 0;
  std::string name = particle_name(ids[first]) + " " + particle_name(ids[1 - first]) + " >";
  Ids outgoing{ids.begin() + 2, ids.end()};
  if (!decays.empty()) {
    outgoing.resize(jets);
    outgoing.insert(outgoing.end(), {pdg::top, -pdg::top});
  } else if (resonance != 0) {
    outgoing.resize(jets);
    outgoing.push_back(resonance);
  }
  std::ranges::sort(outgoing.begin(), outgoing.begin() + jets, {},
                    [](int id) { return std::pair{pdg::magnitude(id), id < 0}; });
  std::ranges::rotate(outgoing, outgoing.begin() + jets);
  for (int const id : outgoing) name += " " + particle_name(id);
  if (resonance != 0) {
    name += ", " + particle_name(resonance) + " > " + particle_name(ids[2 + jets]) + " " +
            particle_name(ids.back());
  }
  for (TopDecay const& decay : decays) {
    name += ", " + particle_name(decay.id) + " >";
    for (int const leg : {decay.bottom, decay.analyser, decay.partner}) {
      if (leg >= 0) name += " " + particle_name(ids[leg]);
    }
  }
  return name;
}

std::vector<SubprocessGroup> group_subprocesses(ProcessLine const& line, int line_index,
                                                Model const& model) {
  std::vector<Choices> jet_names;
  std::vector<Choices> other_names;
  for (auto const& choices : line.outgoing) {
    int const id = choices.front();
    (pdg::is_parton(id) && pdg::magnitude(id) != pdg::top ? jet_names : other_names)
        .push_back(choices);
  }
  int const jets = static_cast<int>(jet_names.size());
  Cores const cores = find_cores(line, other_names, jets, model);
  auto const jet_flavours = multisets(jet_names);

  Grouper grouper{model, cores, line_index, jets};
  bool possible = false;
  for (int const first : line.incoming[0]) {
    for (int const second : line.incoming[1]) {
      for (auto const& outgoing : jet_flavours) {
        Ids partons{first, second};
        partons.insert(partons.end(), outgoing.begin(), outgoing.end());
        possible |= grouper.add(partons);
      }
    }
  }
  if (!possible) line.refuse("no diagram at the lowest electroweak order joins these flavours");
  return std::move(grouper).groups();
}

}  // namespace wellspring::processes
