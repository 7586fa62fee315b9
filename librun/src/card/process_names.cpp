#include "process_names.hpp"

#include <algorithm>
#include <sstream>
#include <tuple>
#include <utility>

#include "wellspring/core/detail/text_input.hpp"
#include "wellspring/physics/detail/particle_names.hpp"
#include "wellspring/physics/particle_id.hpp"
#include "wellspring/processes/hard_point.hpp"

namespace wellspring::run {
namespace {

namespace pdg = physics::pdg;
using Names = std::vector<std::string>;

/// The name, such as "j" or "l+", that stands for this particle and others.
std::string family_of(std::string const& name) {
  int const id = physics::particle_from_name(name).value_or(0);
  if (pdg::is_parton(id) && pdg::magnitude(id) != pdg::top) return "j";
  if (pdg::is_charged_lepton(id)) return id > 0 ? "l-" : "l+";
  if (pdg::is_neutrino(id)) return id > 0 ? "vl" : "vl~";
  return name;
}

bool overlap(std::string const& a, std::string const& b) {
  return a == b || a == family_of(b) || b == family_of(a);
}

/// Whether the names can be paired off. Families do not overlap, so it is enough to pair equal
/// particles first, and then the rest with the other side's families.
bool overlap(std::vector<std::string> a, std::vector<std::string> b) {
  auto const pair_off = [&](auto const& matches) {
    std::erase_if(a, [&](std::string const& name) {
      auto const partner =
          std::ranges::find_if(b, [&](auto& other) { return matches(name, other); });
      if (partner == b.end()) return false;
      b.erase(partner);
      return true;
    });
  };
  pair_off([](auto const& x, auto const& y) { return x == y && x != family_of(x); });
  pair_off([](auto const& x, auto const& y) { return x != y && overlap(x, y); });
  pair_off([](auto const& x, auto const& y) { return x == y; });
  return a.empty() && b.empty();
}

/// The pairs of leptons that a line's W or Z may decay to.
std::vector<Names> leptonic_decays(ProcessNames const& line, std::string const& boson) {
  std::vector<Names> any;
  if (boson == "w+") any = {{"l+", "vl"}};
  if (boson == "w-") any = {{"l-", "vl~"}};
  if (boson == "z") any = {{"l+", "l-"}, {"vl", "vl~"}};
  if (!line.decays.contains(boson)) return any;
  std::vector<Names> named = line.decays.at(boson);
  std::erase_if(named, [&](Names const& products) {
    return std::ranges::none_of(any, [&](Names const& pair) { return overlap(pair, products); });
  });
  return named;
}

/// Whether `stable`, of `line`, overlaps with `decayed` once some of its bosons from `first` on
/// have decayed.
bool decays_to(ProcessNames const& line, Names const& stable, Names const& decayed,
               std::size_t first = 0) {
  if (stable.size() >= decayed.size()) return first > 0 && overlap(stable, decayed);
  for (std::size_t i = first; i < stable.size(); ++i) {
    for (Names const& pair : leptonic_decays(line, stable[i])) {
      auto products = stable;
      products[i] = pair[0];
      products.push_back(pair[1]);
      if (decays_to(line, products, decayed, i + 1)) return true;
    }
  }
  return false;
}

bool either_decays(ProcessNames const& a, ProcessNames const& b) {
  // The search grows exponentially, and no line that can be computed is longer.
  if (std::max(a.outgoing.size(), b.outgoing.size()) + 2 > processes::max_generated_legs)
    return false;
  return decays_to(a, a.outgoing, b.outgoing) || decays_to(b, b.outgoing, a.outgoing);
}

bool beams_overlap(ProcessNames const& a, ProcessNames const& b) {
  auto const same_beam = [](std::string const& x, std::string const& y) { return overlap(x, y); };
  return std::ranges::equal(a.incoming, b.incoming, same_beam);
}

/// Unlike numbers of products may be the same ones, if the fewer decay further.
bool products_overlap(Names const& a, Names const& b) {
  if (a.size() == b.size()) return overlap(a, b);
  return std::ranges::any_of(a.size() < b.size() ? a : b, [](std::string const& name) {
    return name != "a" && !names_parton(name) && !names_charged_lepton(name) &&
           !family_of(name).starts_with("vl");
  });
}

/// Whether each decay of one line can be paired with one of the other. As in MadGraph, a single
/// decay is that of all particles of its name.
bool can_be_paired(std::vector<Names> a, std::vector<Names> b) {
  constexpr std::size_t most = 4;
  if (a.size() > b.size()) std::swap(a, b);
  if (a.size() == 1) a.resize(b.size(), Names{a.front()});
  if (a.size() != b.size() || a.size() > most) return true;
  std::ranges::sort(a);
  do {
    if (std::ranges::equal(a, b, products_overlap)) return true;
  } while (std::ranges::next_permutation(a).found);
  return false;
}

/// A particle that is stable stands for all its decays.
bool decays_overlap(ProcessNames const& a, ProcessNames const& b) {
  return std::ranges::all_of(a.decays, [&](auto const& decay) {
    auto const other = b.decays.find(decay.first);
    return other == b.decays.end() || can_be_paired(decay.second, other->second);
  });
}

/// The names before and after the arrow; the latter are sorted.
std::pair<std::vector<std::string>, std::vector<std::string>> sides_of(std::string_view step) {
  auto const names_in = [](std::string_view side) {
    std::vector<std::string> names;
    for (auto name = take_word(side); !name.empty(); name = take_word(side)) {
      names.emplace_back(name == "p" ? "j" : name);
    }
    return names;
  };
  std::size_t const arrow = step.find('>');
  auto after = names_in(arrow == std::string_view::npos ? "" : step.substr(arrow + 1));
  std::ranges::sort(after);
  return {names_in(step.substr(0, arrow)), after};
}

}  // namespace

ProcessNames::ProcessNames(std::string_view line) {
  std::string lower = lower_case(line);
  std::erase_if(lower, [](char c) { return c == '(' || c == ')'; });
  std::istringstream steps{lower};
  std::string step;
  std::getline(steps, step, ',');
  std::tie(incoming, outgoing) = sides_of(step);
  while (std::getline(steps, step, ',')) {
    auto [parents, products] = sides_of(step);
    if (parents.size() != 1) continue;
    std::string parent = parents.front();
    if ((parent == "t" || parent == "t~") && std::erase(products, parent == "t" ? "b" : "b~") > 0) {
      if (products.size() != 2) continue;
      parent = parent == "t" ? "w+" : "w-";
    }
    decays[parent].push_back(products);
  }
}

bool names_parton(std::string const& name) { return family_of(name) == "j"; }

bool names_charged_lepton(std::string const& name) {
  return family_of(name) == "l+" || family_of(name) == "l-";
}

bool overlap(ProcessNames const& a, ProcessNames const& b) {
  return beams_overlap(a, b) && overlap(a.outgoing, b.outgoing) && decays_overlap(a, b);
}

bool overlap_by_decay(ProcessNames const& a, ProcessNames const& b) {
  return beams_overlap(a, b) && either_decays(a, b);
}

bool differ_in_jets_alone(ProcessNames a, ProcessNames b) {
  return std::erase_if(a.outgoing, names_parton) != std::erase_if(b.outgoing, names_parton) &&
         (overlap(a.outgoing, b.outgoing) || either_decays(a, b)) && decays_overlap(a, b);
}

}  // namespace wellspring::run
