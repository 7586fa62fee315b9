#include "support/pdf_set.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <filesystem>

#include "support/environment.hpp"
#include "wellspring/core/math.hpp"

namespace wellspring::test {
namespace {

constexpr double charm_mass = 1.3, bottom_mass = 4.5;

std::string coupling_table(ToyPdfSet const& set, int member) {
  std::vector<double> scales, values;
  for (auto const& subgrid : set.scales) {
    for (double const q : subgrid) {
      scales.push_back(q);
      values.push_back(ToyPdfSet::alpha_s(member, q));
    }
  }
  return fmt::format("AlphaS_Qs: [{}]\nAlphaS_Vals: [{}]\n", fmt::join(scales, ", "),
                     fmt::join(values, ", "));
}

}  // namespace

double ToyPdfSet::xf(int member, int id, double x, double q) {
  auto const evolution = [](double scale) { return std::log(std::log(scale / 0.2)); };
  auto const since = [&](double scale) { return larger(evolution(q) - evolution(scale), 0.0); };
  double const s = since(charm_mass);
  double const sea = 0.12 * std::pow(x, -0.2 - 0.1 * s) * std::pow(1 - x, 7 + s);
  double const valence = std::pow(x, 0.6) * std::pow(1 - x, 3 + s);
  double value = sea;
  if (id == 21) value = 1.8 * std::pow(x, -0.1 - 0.2 * s) * std::pow(1 - x, 5 + s);
  if (id == 1) value += 1.4 * valence * (1 - x);
  if (id == 2) value += 2.5 * valence;
  if (std::abs(id) == 3) value *= 0.7;
  if (std::abs(id) == 4) value *= 0.4 * s;
  if (std::abs(id) == 5) value *= 0.4 * since(bottom_mass);
  return value * std::exp(0.05 * member * std::sin(id + member + 0.3 * std::log(x)));
}

double ToyPdfSet::alpha_s(int member, double q) {
  return 1 / (1 / (0.118 + 0.002 * member) + 23 / (6 * pi) * std::log(q / 91.1876));
}

std::vector<double> ToyPdfSet::x_knots() {
  std::vector<double> knots(39);
  for (int i = 0; i < 39; ++i) knots[i] = i < 20 ? std::pow(10, -6 + i / 4.0) : (i - 18) / 20.0;
  return knots;
}

std::string ToyPdfSet::info_text() const {
  return fmt::format(
             "SetDesc: 'Made from formulas, for tests'\nSetIndex: {}\nFormat: lhagrid1\n"
             "DataVersion: 1\nNumMembers: {}\nParticle: 2212\nFlavors: [{}]\nForcePositive: 1\n"
             "XMin: 1e-6\nXMax: 1\nQMin: {}\nQMax: {}\nMCharm: {}\nMBottom: {}\n"
             "AlphaS_OrderQCD: 1\nAlphaS_Type: ipol\n",
             set_index, members, fmt::join(flavours, ", "), scales.front().front(),
             scales.back().back(), charm_mass, bottom_mass) +
         coupling_table(*this, 0);
}

std::string ToyPdfSet::member_text(int member) const {
  std::string text = member == 0 ? "PdfType: central\n" : "PdfType: error\n";
  if (member > 0) text += coupling_table(*this, member);
  text += "Format: lhagrid1\n---\n";
  auto const knots = x_knots();
  for (auto const& subgrid : scales) {
    text += fmt::format("{}\n{}\n{}\n", fmt::join(knots, " "), fmt::join(subgrid, " "),
                        fmt::join(flavours, " "));
    for (double const x : knots) {
      for (double const q : subgrid) {
        for (int const id : flavours) text += fmt::format(" {:.12e}", xf(member, id, x, q));
        text += '\n';
      }
    }
    text += "---\n";
  }
  return text;
}

void ToyPdfSet::write(std::string const& folder) const {
  std::filesystem::create_directories(folder + "/" + name);
  write_file(info_path(folder), info_text());
  for (int member = 0; member < members; ++member) {
    write_file(member_path(folder, member), member_text(member));
  }
}

std::string ToyPdfSet::info_path(std::string const& folder) const {
  return fmt::format("{0}/{1}/{1}.info", folder, name);
}

std::string ToyPdfSet::member_path(std::string const& folder, int member) const {
  return fmt::format("{0}/{1}/{1}_{2:04}.dat", folder, name, member);
}

}  // namespace wellspring::test
