#include "process_names.hpp"

#include <algorithm>

#include "wellspring/core/text_input.hpp"
#include "wellspring/physics/particle_id.hpp"
#include "wellspring/physics/particle_names.hpp"
#include "wellspring/processes/hard_point.hpp"

namespace wellspring::run {
namespace {

namespace pdg = physics::pdg;

/// The name, such as "j" or "l+", that stands for this particle and others.
std::string family_of(std::string const& name) {
  int const id = physics::particle_from_name(name).value_or(0);
  if (pdg::is_parton(id)) return "j";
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

/// Whether `stable` overlaps with `decayed` once some of its bosons from `first` on have decayed.
bool decays_to(std::vector<std::string> const& stable, std::vector<std::string> const& decayed,
               std::size_t first = 0) {
  if (stable.size() >= decayed.size()) return first > 0 && overlap(stable, decayed);
  struct Decay {
    char const *boson, *one, *other;
  };
  constexpr Decay decays[] = {
      {"w+", "l+", "vl"}, {"w-", "l-", "vl~"}, {"z", "l+", "l-"}, {"z", "vl", "vl~"}};
  for (std::size_t i = first; i < stable.size(); ++i) {
    for (auto const& [boson, one, other] : decays) {
      if (stable[i] != boson) continue;
      auto products = stable;
      products[i] = one;
      products.emplace_back(other);
      if (decays_to(products, decayed, i + 1)) return true;
    }
  }
  return false;
}

bool either_decays(ProcessNames const& a, ProcessNames const& b) {
  // The search grows exponentially, and no line that can be computed is longer.
  if (std::max(a.outgoing.size(), b.outgoing.size()) > std::size_t{processes::max_generated_legs})
    return false;
  return decays_to(a.outgoing, b.outgoing) || decays_to(b.outgoing, a.outgoing);
}

bool beams_overlap(ProcessNames const& a, ProcessNames const& b) {
  auto const same_beam = [](std::string const& x, std::string const& y) { return overlap(x, y); };
  return std::ranges::equal(a.incoming, b.incoming, same_beam);
}

}  // namespace

ProcessNames::ProcessNames(std::string_view line) {
  std::string const lower = lower_case(line);
  std::size_t const arrow = std::min(lower.find('>'), lower.size());
  auto const split = [](std::string_view side, std::vector<std::string>& names) {
    for (auto name = take_word(side); !name.empty(); name = take_word(side)) {
      names.emplace_back(name == "p" ? "j" : name);
    }
  };
  split(std::string_view{lower}.substr(0, arrow), incoming);
  if (arrow < lower.size()) split(std::string_view{lower}.substr(arrow + 1), outgoing);
  std::ranges::sort(outgoing);
}

bool names_parton(std::string const& name) { return family_of(name) == "j"; }

bool names_charged_lepton(std::string const& name) {
  return family_of(name) == "l+" || family_of(name) == "l-";
}

bool overlap(ProcessNames const& a, ProcessNames const& b) {
  return beams_overlap(a, b) && overlap(a.outgoing, b.outgoing);
}

bool overlap_by_decay(ProcessNames const& a, ProcessNames const& b) {
  return beams_overlap(a, b) && either_decays(a, b);
}

bool differ_in_jets_alone(ProcessNames a, ProcessNames b) {
  return std::erase_if(a.outgoing, names_parton) != std::erase_if(b.outgoing, names_parton) &&
         (overlap(a.outgoing, b.outgoing) || either_decays(a, b));
}

}  // namespace wellspring::run
