#include "wellspring/physics/event_audit.hpp"

#include <algorithm>
#include <vector>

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

/// In the collision and in each decay.
std::optional<bool> conserves_any_charge(Span<Particle const> event) {
  std::vector<int> balance(event.size());  // line 1 stands for the collision
  for (std::size_t i = 0; i < event.size(); ++i) {
    auto const charge = three_charge_of_any(event[i].id);
    if (!charge) return std::nullopt;
    if (i >= 2) balance[std::max(parent_resonance(event[i]), 1)] -= *charge;
    if (event[i].status != Status::outgoing) balance[std::max<std::size_t>(i, 1)] += *charge;
  }
  return std::ranges::all_of(balance, [](int left) { return left == 0; });
}

/// A particle beyond the Standard Model's own is taken to have the colour that its tags say.
bool has_valid_colours(Span<Particle const> event) {
  std::vector<Particle> lines(event.begin(), event.end());
  for (Particle& line : lines) {
    if (pdg::magnitude(line.id) <= higgs || (line.colour == 0 && line.anticolour == 0)) continue;
    line.id = line.anticolour == 0 ? pdg::up : line.colour == 0 ? -pdg::up : pdg::gluon;
  }
  return has_valid_colour_flow({lines.data(), lines.size()});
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
  if (std::max({first, second, third}) > pdg::top) return std::nullopt;
  auto const of = [](int quark) { return pdg::three_charge(quark); };
  if (first != 0) return sign * (of(first) + of(second) + of(third));
  // A meson with a positive number has its heavier flavour as an up-type quark, or else as a
  // down-type antiquark.
  return sign * (second % 2 == 0 ? 1 : -1) * (of(second) - of(third));
}

EventAudit audit_event(Span<Particle const> event, Beams const& beams, double tolerance) {
  double const limit = tolerance * (event[0].momentum.e + event[1].momentum.e);
  int const forward = event[0].momentum.z >= event[1].momentum.z ? 0 : 1;
  auto const is_right = [limit](Particle const& line) { return is_on_shell(line, limit); };
  auto const is_tagged = [](Particle const& line) {
    return line.colour != 0 || line.anticolour != 0;
  };
  return {.conserves_momentum = is_balanced(event, limit),
          .fits_beams = event[forward].momentum.e <= beams.energy[0] + limit &&
                        event[1 - forward].momentum.e <= beams.energy[1] + limit,
          .is_on_shell = std::all_of(event.begin(), event.end(), is_right),
          .conserves_charge = conserves_any_charge(event),
          .has_valid_colours = has_valid_colours(event),
          .has_colour_tags = std::any_of(event.begin(), event.end(), is_tagged)};
}

}  // namespace wellspring::physics
