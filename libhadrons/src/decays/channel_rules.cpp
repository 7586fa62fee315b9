#include "decays/channel_rules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

namespace wellspring::hadrons {
namespace {

namespace pdg = physics::pdg;
using Products = std::span<std::int32_t const>;

int sign_of(int id) { return id < 0 ? -1 : 1; }

int quark_number(int id) {
  if (pdg::is_quark(id)) return sign_of(id);
  pdg::QuarkDigits const quarks = pdg::quark_digits(id);
  return quarks.first == 0 ? 0 : sign_of(id) * (quarks.third == 0 ? 2 : 3);
}

int lepton_number(int id) { return pdg::is_lepton(id) ? sign_of(id) : 0; }

/// 1 for a colour triplet, -1 for an antitriplet, and 0 for a singlet.
int triality(int id) { return (quark_number(id) + 4) % 3 - 1; }

int sum_of(Products products, int (*number)(int)) {
  int sum = 0;
  for (int const id : products) sum += number(id);
  return sum;
}

bool is_singlet(int a, int b) { return triality(a) != 0 && triality(a) == -triality(b); }

std::string fault_of_quarks(Products p, bool is_crossed) {
  std::size_t const size = p.size();
  bool is_paired = size >= 2 && size <= 4 && is_singlet(p[size - 2], p[size - 1]);
  if (is_paired && size == 3) is_paired = triality(p[0]) == 0;
  if (is_paired && size == 4) {
    is_paired = is_singlet(p[0], p[1]) || (triality(p[0]) == 0 && triality(p[1]) == 0);
  }
  if (!is_paired) {
    return "a decay to quarks has two to four products, and ends with a colour singlet, such as "
           "'c u~' or 'c ud0'; the first two of four are another singlet, or hold no quark";
  }
  return is_crossed && (size != 4 || triality(p[0]) == 0) ? "'crossed' needs four quarks" : "";
}

/// `p` has no spectator.
std::string fault_of_model(int parent, Products p, Channel const& channel) {
  bool const is_three_body = p.size() == 3;
  switch (channel.model) {
    case DecayModel::phase_space:
      return "";
    case DecayModel::weak_down:
      if (pdg::is_charged_lepton(parent) && p.size() == 2 && !channel.has_quarks) {
        return pdg::is_neutrino(p[0]) ? "" : "'weak_down' needs the neutrino before the meson";
      }
      [[fallthrough]];
    case DecayModel::weak_up:
      if (is_three_body && ((pdg::is_charged_lepton(p[0]) && pdg::is_neutrino(p[1])) ||
                            (pdg::is_quark(p[0]) && p[0] % 2 != 0 && p[1] % 2 == 0))) {
        return "";
      }
      return "a weak model needs a charged lepton (or d or s), its neutrino (or u or c) and one "
             "more product, in that order, before any spectator";
    case DecayModel::dalitz:
      return is_three_body && !channel.has_quarks && pdg::is_charged_lepton(p[0]) && p[1] == -p[0]
                 ? ""
                 : "'dalitz' needs a charged lepton, its antiparticle and one more particle";
    case DecayModel::p_wave:
      return is_three_body && !channel.has_quarks ? "" : "'p_wave' needs three particles";
  }
  return "";
}

}  // namespace

bool may_be_own_antiparticle(int id) {
  constexpr int k_long = 130, k_short = 310;
  pdg::QuarkDigits const quarks = pdg::quark_digits(id);
  return id == k_long || id == k_short ||
         (pdg::any_three_charge(id) == 0 && quark_number(id) == 0 && lepton_number(id) == 0 &&
          quarks.second == quarks.third);
}

std::string fault_of_channel(int parent, Channel const& channel) {
  Products const products{channel.product, channel.size};
  struct Law {
    char const* name;
    int (*number)(int);
    double unit;
  };
  for (auto const& [name, number, unit] :
       {Law{"charge", pdg::any_three_charge, 3}, Law{"baryon number", quark_number, 3},
        Law{"lepton number", lepton_number, 1}}) {
    if (sum_of(products, number) == number(parent)) continue;
    return fmt::format("the {} changes from {:.3g} to {:.3g}", name, number(parent) / unit,
                       sum_of(products, number) / unit);
  }
  if (channel.has_quarks || channel.is_crossed) {
    if (auto fault = fault_of_quarks(products, channel.is_crossed); !fault.empty()) return fault;
  }
  bool const has_spectator = channel.has_quarks && channel.size > 2;
  return fault_of_model(parent, products.first(channel.size - (has_spectator ? 1 : 0)), channel);
}

}  // namespace wellspring::hadrons
