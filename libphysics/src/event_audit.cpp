#include "wellspring/physics/detail/event_audit.hpp"

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "vertices.hpp"
#include "wellspring/core/detail/text_input.hpp"

namespace wellspring::physics {
namespace {

using pdg::higgs;

std::optional<int> elementary_charge(int code) {
  constexpr int w_prime = 34, charged_higgs = 37, graviton = 39;
  if (code == w_prime || code == charged_higgs) return 3;
  bool const is_known = pdg::is_quark(code) || pdg::is_lepton(code) ||
                        (code >= pdg::gluon && code <= higgs) ||
                        (code >= 32 && code <= charged_higgs) || code == graviton;
  return is_known ? std::optional{pdg::three_charge(code)} : std::nullopt;
}

/// Nothing if `number_of(id)` does not know some particle.
template <class NumberOf>
std::optional<bool> conserves(Span<Particle const> event, Vertices const& vertices,
                              NumberOf const& number_of) {
  std::vector<int> balance(vertices.size());
  for (std::size_t i = 0; i < event.size(); ++i) {
    std::optional<int> const number = number_of(event[i].id);
    if (!number) return std::nullopt;
    if (vertices.production(i) != Vertices::none) balance[vertices.production(i)] -= *number;
    if (vertices.end(i) != Vertices::none) balance[vertices.end(i)] += *number;
  }
  return std::ranges::all_of(balance, [](int left) { return left == 0; });
}

bool conserves_momentum(Span<Particle const> event, Vertices const& vertices, double limit) {
  std::vector<FourVector> balance(vertices.size());
  for (std::size_t i = 0; i < event.size(); ++i) {
    FourVector const& p = event[i].momentum;
    if (vertices.production(i) != Vertices::none) balance[vertices.production(i)] -= p;
    if (vertices.end(i) != Vertices::none) balance[vertices.end(i)] += p;
  }
  return std::ranges::all_of(balance, [&](auto const& left) { return is_within(left, limit); });
}

/// Whether a particle of the Standard Model has the tags of its kind, and any other has no two
/// equal ones.
bool has_fitting_tags(Particle const& line) {
  if (line.colour != 0 && line.colour == line.anticolour) return false;
  if (pdg::magnitude(line.id) > higgs) return true;
  bool const is_gluon = line.id == pdg::gluon, is_quark = pdg::is_quark(line.id);
  return line.colour >= 0 && line.anticolour >= 0 &&
         (line.colour != 0) == (is_gluon || (is_quark && line.id > 0)) &&
         (line.anticolour != 0) == (is_gluon || (is_quark && line.id < 0));
}

/// Counts the colour lines that leave a vertex, less those that enter it. A negative tag is a
/// sextet's second line, of the other kind.
void count_lines(Particle const& line, int direction, std::map<std::int32_t, int>& ends) {
  if (line.colour != 0) ends[std::abs(line.colour)] += line.colour > 0 ? direction : -direction;
  if (line.anticolour != 0) {
    ends[std::abs(line.anticolour)] -= line.anticolour > 0 ? direction : -direction;
  }
}

/// In the collision and in each decay every line goes on, or is one of three that meet in a
/// junction (hep-ph/0109068).
bool is_valid_at_each_vertex(Span<Particle const> event, Vertices const& vertices) {
  std::vector<std::map<std::int32_t, int>> lines(vertices.size());
  for (std::size_t i = 0; i < event.size(); ++i) {
    if (!has_fitting_tags(event[i])) return false;
    if (i >= 2) count_lines(event[i], 1, lines[vertices.production(i)]);
    if (vertices.end(i) != Vertices::none) count_lines(event[i], -1, lines[vertices.end(i)]);
  }
  return std::ranges::all_of(lines, [](auto const& ends) {
    int colours = 0, anticolours = 0;
    for (auto const& [tag, count] : ends) {
      if (std::abs(count) > 1) return false;
      colours += count > 0 ? 1 : 0;
      anticolours += count < 0 ? 1 : 0;
    }
    return colours % 3 == 0 && anticolours % 3 == 0 && (colours == 0 || anticolours == 0);
  });
}

/// As at a junction, such as that of t > b~ c~ mu+.
bool violates_quark_number(Span<Particle const> event, Vertices const& vertices) {
  auto const quarks = [](int id) {
    return std::optional{!pdg::is_quark(id) ? 0 : id > 0 ? 1 : -1};
  };
  return !*conserves(event, vertices, quarks);
}

/// A particle beyond the Standard Model's own is taken to have the colour that its tags say.
bool has_valid_colours(Span<Particle const> event, Vertices const& vertices) {
  std::vector<Particle> lines(event.begin(), event.end());
  bool is_exotic = violates_quark_number(event, vertices);
  for (Particle& line : lines) {
    if (pdg::magnitude(line.id) <= higgs) continue;
    is_exotic = true;
    if (line.colour == 0 && line.anticolour == 0) continue;
    line.id = line.anticolour == 0 ? pdg::up : line.colour == 0 ? -pdg::up : pdg::gluon;
  }
  return has_valid_colour_flow({lines.data(), lines.size()}) ||
         (is_exotic && is_valid_at_each_vertex(event, vertices));
}

/// Whether the digits are those of a hadron or a diquark. Models give their own particles numbers
/// such as 1023, which only look so, and a hidden sector's hadrons have no quarks of ours.
bool is_hadron_code(int code) {
  int const first = code / 1000 % 10, second = code / 100 % 10, third = code / 10 % 10;
  bool const is_fermion = code % 2 == 0;
  int const family = code / 1'000'000;
  if (code == 130 || code == 310) return true;  // K_L and K_S
  if (code % 10 == 0 || std::max({first, second, third}) > pdg::top) return false;
  if (family != 0 && family != 9 && !(family == 1 && code / 10'000 % 100 == 0)) return false;
  if (first == 0) return third != 0 && second >= third && is_fermion == (family == 1);
  if (second == 0 || first < std::max(second, third)) return false;
  return family == 1 || is_fermion == (third != 0);
}

/// Three times the baryon number of a field, hadron, diquark or nucleus of the Standard Model.
std::optional<int> three_baryon_number(int id) {
  int const code = pdg::magnitude(id), sign = id < 0 ? -1 : 1;
  if (code >= 1'000'000'000) return sign * 3 * (code / 10 % 1000);  // 10LZZZAAAI
  if (pdg::is_standard(id)) return pdg::is_quark(id) ? sign : 0;
  if (code < 100 || code / 1'000'000 == 1 || !is_hadron_code(code)) return std::nullopt;
  if (code / 1000 % 10 == 0) return 0;
  return sign * (code / 10 % 10 == 0 ? 2 : 3);
}

}  // namespace

std::optional<int> three_charge_of_any(int id) {
  int const code = pdg::magnitude(id);
  int const sign = id < 0 ? -1 : 1;
  if (code >= 1'000'000'000) return sign * 3 * (code / 10'000 % 1000);  // 10LZZZAAAI
  int const first = code / 1000 % 10, second = code / 100 % 10, third = code / 10 % 10;
  if (first == 0 && second == 0) {
    bool const is_plain_or_partner = code < 100 || (code / 100 % 10'000 == 0 && code < 3'000'000);
    auto const charge = is_plain_or_partner ? elementary_charge(code % 100) : std::nullopt;
    return charge ? std::optional{sign * *charge} : std::nullopt;
  }
  if (!is_hadron_code(code)) return std::nullopt;
  auto const of = [](int quark) { return pdg::three_charge(quark); };
  if (first != 0) return sign * (of(first) + of(second) + of(third));
  // A meson with a positive number has its heavier flavour as an up-type quark, or else as a
  // down-type antiquark.
  return sign * (second % 2 == 0 ? 1 : -1) * (of(second) - of(third));
}

std::map<int, int> declared_charges(std::string_view slha) {
  auto const whole = [](std::string_view word) {
    return static_cast<int>(std::clamp(parse_real(word).value_or(0), -1e9, 1e9));
  };
  std::map<int, int> charges;
  int particle = 0;
  TextLines lines{slha, ""};
  while (auto line = lines.next()) {
    std::string const first = lower_case(take_word(*line));
    if (first == "block" || first == "decay" || first.starts_with('<')) {
      particle = lower_case(take_word(*line)) == "qnumbers" ? whole(take_word(*line)) : 0;
    } else if (particle > 0 && first == "1") {
      charges[particle] = std::clamp(whole(take_word(*line)), -1000, 1000);
    }
  }
  return charges;
}

EventAudit audit_event(Span<Particle const> event, Beams const& beams, double tolerance,
                       std::map<int, int> const& declared_charges) {
  Vertices vertices;
  if (!vertices.find(event)) return {};
  double const limit = tolerance * (event[0].momentum.e + event[1].momentum.e);
  int const forward = event[0].momentum.z >= event[1].momentum.z ? 0 : 1;
  auto const is_right = [limit](Particle const& line) { return is_on_shell(line, limit); };
  auto const is_tagged = [](Particle const& line) {
    return line.colour != 0 || line.anticolour != 0;
  };
  auto const charge_of = [&](int id) {
    auto const own = declared_charges.find(pdg::magnitude(id));
    if (own == declared_charges.end()) return three_charge_of_any(id);
    return std::optional{id < 0 ? -own->second : own->second};
  };
  bool const has_hadrons = std::any_of(event.begin() + 2, event.end(), [](Particle const& line) {
    return !pdg::is_standard(line.id);
  });
  return {.has_valid_history = true,
          .conserves_momentum = conserves_momentum(event, vertices, limit),
          .beam_fraction = std::max((event[forward].momentum.e - limit) / beams.energy[0],
                                    (event[1 - forward].momentum.e - limit) / beams.energy[1]),
          .is_on_shell = std::all_of(event.begin(), event.end(), is_right),
          .conserves_charge = conserves(event, vertices, charge_of),
          .conserves_baryon_number =
              has_hadrons ? conserves(event, vertices, three_baryon_number) : std::nullopt,
          .has_valid_colours = has_valid_colours(event, vertices),
          .has_colour_tags = std::any_of(event.begin(), event.end(), is_tagged)};
}

}  // namespace wellspring::physics
