#include "cores.hpp"

#include <algorithm>
#include <utility>

#include "common/mapping.hpp"
#include "wellspring/physics/particle_id.hpp"

namespace wellspring::processes {
namespace {

namespace pdg = physics::pdg;
using Ids = std::vector<int>;

constexpr int max_jets_with_tops = 4;
constexpr int max_dis_jets = 3;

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

/// Massless leptons of any family have the amplitude of the first; with ee beams, of the second.
Ids standard_leptons(Ids ids, bool hadronic) {
  if (std::ranges::count(ids, pdg::tau, pdg::magnitude) > 0) return ids;
  for (int& id : ids) {
    if (!pdg::is_lepton(id)) continue;
    int const standard = (hadronic ? pdg::electron : pdg::muon) + (pdg::is_neutrino(id) ? 1 : 0);
    id = id > 0 ? standard : -standard;
  }
  return ids;
}

std::vector<Core> boson_cores(ProcessLine const& line, std::vector<Choices> const& names, int jets,
                              bool hadronic) {
  std::vector<Core> cores;
  for (Ids ids : multisets(names)) {
    if (!is_one_boson(ids)) continue;
    if (!hadronic && (jets > 0 || ids.size() == 1 || three_charge(ids) != 0 ||
                      ids[1] <= pdg::electron_neutrino)) {
      line.refuse("it is not an annihilation of e+ e- to jets or to a pair of other leptons");
    }
    if (pdg::is_neutrino(ids.front())) std::ranges::reverse(ids);
    cores.push_back({ids, standard_leptons(ids, hadronic), three_charge(ids)});
  }
  if (cores.empty()) {
    line.refuse("besides jets it needs a top pair, or the products of exactly one W or Z");
  }
  return cores;
}

/// Quarks of one type have one amplitude.
int standard_quark(int id) {
  int const light = id % 2 == 0 ? pdg::up : pdg::down;
  return id > 0 ? light : -light;
}

std::vector<Core> boson_decays(ProcessLine const& line, int boson, Model const& model) {
  constexpr int colours = 3;
  int const charge = pdg::three_charge(boson);
  auto const is_light_quark = [](int id) { return pdg::magnitude(id) <= pdg::bottom; };
  std::vector<Core> cores;
  for (Ids ids : multisets(line.boson_products)) {
    if (three_charge(ids) != charge) continue;
    if (is_one_boson(ids)) {
      if (pdg::is_neutrino(ids.front())) std::ranges::reverse(ids);
      cores.push_back({ids, standard_leptons(ids, true), charge});
    } else if (std::ranges::all_of(ids, is_light_quark) && (charge != 0 || ids[0] == -ids[1])) {
      double const ckm = charge == 0  ? 1
                         : charge > 0 ? model.ckm_element(ids[1], -ids[0])
                                      : model.ckm_element(-ids[0], ids[1]);
      cores.push_back(
          {ids, {standard_quark(ids[0]), standard_quark(ids[1])}, charge, colours * square(ckm)});
    }
  }
  if (cores.empty()) line.refuse("its W or Z cannot decay to those particles");
  return cores;
}

std::vector<Core> scattered_leptons(ProcessLine const& line, std::vector<Choices> const& names) {
  int const beam = line.incoming[0].front();
  std::vector<Core> cores;
  for (int const id : {beam, beam > 0 ? pdg::electron_neutrino : -pdg::electron_neutrino}) {
    if (names.size() != 1 || std::ranges::count(names[0], id) == 0) continue;
    cores.push_back({{id}, {id}, pdg::three_charge(id) - pdg::three_charge(beam)});
  }
  if (cores.empty()) line.refuse("besides jets it needs the scattered lepton, or its neutrino");
  return cores;
}

/// A stable top; or its b quark, and then a stable W or the W's analyser and partner.
struct TopState {
  Ids ids;
  double coupling = 1;
};

std::vector<TopState> top_states(ProcessLine const& line, int sign, Model const& model) {
  std::vector<Choices> names = line.decays[sign > 0 ? 0 : 1].products;
  if (names.empty()) return {{{sign * pdg::top}}};
  int const bottom = sign * pdg::bottom;
  auto const named_bottom = std::ranges::find(names, Choices{bottom});
  if (named_bottom == names.end()) line.refuse("a top decays to b and w+, an antitop to b~ and w-");
  names.erase(named_bottom);
  double const v_tb2 = square(model.ckm_element(pdg::top, pdg::bottom));
  std::vector<TopState> states;
  for (Ids ids : multisets(names)) {
    if (three_charge(ids) != 3 * sign) continue;
    bool const is_hadronic = ids.size() == 2 && std::ranges::all_of(ids, [](int id) {
                               return pdg::magnitude(id) <= pdg::bottom;
                             });
    if (!is_hadronic && !is_one_boson(ids)) continue;
    if (ids.front() % 2 == 0) std::ranges::reverse(ids);
    double const ckm = is_hadronic ? model.ckm_element(sign * ids[1], -sign * ids[0]) : 1;
    ids.insert(ids.begin(), bottom);
    states.push_back({ids, v_tb2 * square(ckm)});
  }
  if (states.empty()) line.refuse("a top decays to a b quark and a W, or that W's two products");
  return states;
}

/// Where a particle goes among a group's legs.
int rank_of(int id) {
  if (pdg::is_charged_lepton(id)) return id < 0 ? 0 : 1;
  return pdg::is_neutrino(id) ? 2 : pdg::is_weak_boson(id) ? 3 : 4;
}

Core top_pair(TopState const& top, TopState const& antitop, int first_leg) {
  Core core{.coupling = top.coupling * antitop.coupling};
  std::array<Ids, 2> const parts{top.ids, antitop.ids};
  std::array<std::array<int, 3>, 2> legs{{{-1, -1, -1}, {-1, -1, -1}}};
  for (int rank = 0; rank <= rank_of(pdg::top); ++rank) {
    for (std::size_t owner = 0; owner < parts.size(); ++owner) {
      for (std::size_t role = 0; role < parts[owner].size(); ++role) {
        int const id = parts[owner][role];
        if (rank_of(id) != rank) continue;
        legs[owner][role] = first_leg + static_cast<int>(core.ids.size());
        core.ids.push_back(id);
        core.standard_ids.push_back(role == 0 || !pdg::is_quark(id) ? id : standard_quark(id));
      }
    }
  }
  for (std::size_t owner = 0; owner < parts.size(); ++owner) {
    auto const [bottom, analyser, partner] = legs[owner];
    if (analyser < 0) continue;
    core.decays.push_back({owner == 0 ? pdg::top : -pdg::top, bottom, analyser, partner});
  }
  return core;
}

}  // namespace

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

Cores find_cores(ProcessLine const& line, std::vector<Choices> const& names, int jets,
                 Model const& model) {
  auto const require_jets = [&](int least, int most) {
    if (jets < least) line.refuse("it has too few jets");
    if (jets > most) line.refuse("it has too many jets");
  };
  bool const hadronic = pdg::is_parton(line.incoming[0].front());
  if (!hadronic && pdg::is_parton(line.incoming[1].front())) {
    require_jets(1, max_dis_jets);
    return {Family::dis, scattered_leptons(line, names)};
  }
  if (hadronic && names.size() == 2 && multisets(names) == std::set{Ids{-pdg::top, pdg::top}}) {
    require_jets(0, max_jets_with_tops);
    Cores cores{Family::tops, {}};
    for (TopState const& top : top_states(line, 1, model)) {
      for (TopState const& antitop : top_states(line, -1, model)) {
        cores.choices.push_back(top_pair(top, antitop, 2 + jets));
      }
    }
    return cores;
  }
  require_jets(names.empty() ? 2 : 0, max_jets);
  if (names.empty()) return {hadronic ? Family::jets : Family::annihilation, {Core{}}};
  if (hadronic && names.size() == 1 && !line.boson_products.empty()) {
    return {Family::boson, boson_decays(line, names[0].front(), model), names[0].front()};
  }
  return {hadronic ? Family::boson : Family::annihilation,
          boson_cores(line, names, jets, hadronic)};
}

}  // namespace wellspring::processes
