#pragma once

#include <cmath>
#include <stdexcept>
#include <string>
#include <vector>

#include "wellspring/physics/detail/evaluator.hpp"
#include "wellspring/physics/detail/observable_program.hpp"

namespace wellspring::test {

inline physics::FourVector momentum_at(double pt, double eta, double phi, double mass = 0) {
  return {std::hypot(pt * std::cosh(eta), mass), pt * std::cos(phi), pt * std::sin(phi),
          pt * std::sinh(eta)};
}

/// One event, of which expressions are evaluated on the host.
struct TestEvent {
  physics::ObjectDefinitions objects{.beams = {{2212, 2212}, {1000, 1000}},
                                     .jet_radius = 0.4,
                                     .jet_pt = 20,
                                     .lepton_dressing = 0.1};
  physics::ExpressionParser parser;
  std::vector<physics::Particle> entries{
      {.momentum = {100, 0, 0, 100}, .id = 21, .status = physics::Status::incoming},
      {.momentum = {400, 0, 0, -400}, .id = 21, .status = physics::Status::incoming}};

  /// Returns the entry's number, by which its daughters name it. Its mother has then decayed.
  int add(int id, physics::FourVector const& momentum, int mother = 0) {
    if (mother > 0) entries[mother - 1].status = physics::Status::resonance;
    entries.push_back(
        {.momentum = momentum, .id = id, .mother1 = static_cast<std::int16_t>(mother)});
    return static_cast<int>(entries.size());
  }

  /// From one program, so that they share what they can. Throws unless a warp's way gives the same.
  std::vector<double> values(std::vector<std::string> const& texts) const {
    std::vector<physics::Statement> statements;
    statements.reserve(texts.size());
    for (auto const& text : texts) {
      statements.push_back({.key = "value",
                            .values = {parser.parse(text, physics::ValueType::number, "value")},
                            .output = static_cast<int>(statements.size())});
    }
    auto const program = physics::compile_observables(
        statements, parser.parse("visible - leptons - tops", physics::ValueType::collection, ""));
    std::vector<physics::Cluster> space(program.clusters_a_particle() * (entries.size() - 2));
    std::vector<double> found(texts.size(), -999);
    Span<physics::Instruction const> const steps{program.instructions.data(),
                                                 program.instructions.size()};
    physics::evaluate(steps,
                      {objects, {entries.data(), entries.size()}, {space.data(), space.size()}},
                      [&](int output, double value, double, double) { found[output] = value; });

    using Sites = physics::detail::SiteColumns;
    std::size_t const room = entries.size() + 4;
    std::vector<physics::EntryNote> notes(room);
    std::vector<double> reals(room * Sites::reals_a_site), by_warp(texts.size(), -999);
    std::vector<int> integers(room * Sites::integers_a_site);
    physics::evaluate_by_warp(
        steps,
        {objects, {entries.data(), entries.size()}, {space.data(), space.size()}, {}, notes.data()},
        {reals.data(), integers.data(), static_cast<int>(room)},
        [&](int output, double value, double, double) { by_warp[output] = value; });
    for (std::size_t i = 0; i < texts.size(); ++i) {
      if (by_warp[i] == found[i] || (std::isnan(by_warp[i]) && std::isnan(found[i]))) continue;
      throw std::logic_error("a thread and a warp differ in " + texts[i]);
    }
    return found;
  }

  double operator[](std::string const& text) const { return values({text})[0]; }
  bool holds(std::string const& text) const { return (*this)["if(" + text + ", 1, 0)"] == 1; }
  bool lacks(std::string const& text) const { return std::isnan((*this)[text]); }
};

}  // namespace wellspring::test
