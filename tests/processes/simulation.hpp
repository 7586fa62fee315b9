#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "support/pull.hpp"
#include "wellspring/processes/built_in.hpp"
#include "wellspring/spring/generator.hpp"

namespace wellspring::test {

using Event = Span<physics::Particle const>;

inline constexpr processes::ModelSettings madgraph_model{.inputs =
                                                             processes::ModelInputs::madgraph};

/// 13.6 TeV, with the model and the cuts of the MadGraph runs that the tests compare with.
processes::ProcessSettings lhc(std::string const& line);
processes::ProcessSettings lep(std::string const& line);

/// A relative error: `quick` in CI, and less in a validation run.
double precision(double quick);

struct Simulation {
  processes::Description description;
  processes::CrossSections cross_sections;
  bases::Result result;
  physics::HostEvents events;
  spring::Statistics statistics;

  /// From the events and their trials alone, of those that `select` keeps.
  bases::Estimate event_cross_section(std::function<bool(Event)> const& select = {},
                                      std::size_t weight = 0) const;
};

/// Integrates on the device under test, and makes hard events.
Simulation simulate(processes::ProcessSettings const& settings, double relative_error,
                    std::uint64_t events = 0, std::uint64_t seed = 1);

/// The chance of a chi2 above this one.
double chi2_probability(double chi2, int degrees);

/// Outgoing partons, by falling pT.
std::vector<physics::Particle> jets_of(Event event);
/// The outgoing charged lepton; of two, the positive one.
physics::Particle lepton_of(Event event);

/// One phase-space point of massless particles, at a random boost. Two come in.
std::vector<physics::FourVector> random_point(Rng& rng, std::size_t particles);

}  // namespace wellspring::test
