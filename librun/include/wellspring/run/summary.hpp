#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "wellspring/bases/result.hpp"
#include "wellspring/physics/sample_info.hpp"
#include "wellspring/processes/process.hpp"

namespace wellspring::run {

struct IntegrationSummary {
  std::uint64_t calls = 0;
  double chi2_per_dof = 0;
  std::vector<bases::Iteration> iterations;
  std::vector<processes::SubprocessCrossSection> subprocesses;
  /// In pb a bin.
  std::vector<bases::Distribution> histograms;
};

struct ScanSummary {
  std::string yoda;
  double cutoff = 0, alpha_s_mz = 0;
  std::uint64_t emissions = 0, failed_events = 0;
};

struct SampleSummary {
  std::uint64_t events = 0;
  std::uint64_t trials = 0;
  physics::Overweights overweights;
  /// Hypercubes that the classic SPRING gave up.
  std::uint64_t failed_hypercubes = 0;
  /// Events that are damaged, or that a stage could not finish. The event file marks them.
  std::uint64_t failed_events = 0;
  /// If the events were showered.
  std::optional<std::uint64_t> emissions;
  /// What each stage has counted, by the stage's name.
  std::map<std::string, std::map<std::string, std::uint64_t>> stage_counts;
  /// Of the nominal weights of an input file, as it spells them.
  std::optional<double> sum_of_weights;
  /// "NOMINAL", the hard events' variations, and the shower's.
  std::vector<std::string> weight_names;
  std::vector<ScanSummary> scan;
};

/// One process line, such as a multiplicity of a merged sample, after the stages that veto.
struct PartSummary {
  std::string name;
  bases::Estimate cross_section;
  /// The fraction of its hard events that survive.
  double survival = 0;
};

/// What a run did and found.
struct Summary {
  std::string device;
  std::uint64_t seed = 0;
  /// The complete settings.
  std::string card;
  /// The integration's result, which is more precise than the events' own, or what another
  /// program's file gives; times what survives any vetoes.
  std::optional<bases::Estimate> cross_section;
  /// Wall time: "total", and an entry for each stage.
  std::map<std::string, double> seconds;
  std::optional<IntegrationSummary> integration;
  std::optional<SampleSummary> sample;
  std::vector<std::string> warnings;
  /// What check_events found wrong, a sentence each.
  std::optional<std::vector<std::string>> faults;
  /// Empty unless a stage vetoes or reweights.
  std::vector<PartSummary> parts = {};
};

std::string to_json(Summary const& summary);

}  // namespace wellspring::run
