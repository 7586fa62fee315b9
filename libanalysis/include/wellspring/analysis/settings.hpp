#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "wellspring/physics/jet_algorithm.hpp"

// The card's [analysis]. Each member is the key of the same name, which docs/analyses.md describes.
// Texts are expressions (docs/observables.md), unless they are names. Units: GeV.
namespace wellspring::analysis {

inline constexpr std::size_t max_histograms = 1000;
/// In all histograms together, where a profile's count twice. Exact sums take 2 kB a bin.
inline constexpr std::size_t max_bins = 100'000;

/// One [[analysis.histogram]]. It has either `edges`, or `bins` and `range`.
struct HistogramSettings {
  std::string name;
  std::string value;
  std::vector<double> edges = {};
  std::optional<int> bins = {};
  std::optional<std::array<double, 2>> range = {};
  /// Whether the bins are equal in the logarithm.
  bool log = false;
  /// A collection, for an entry for each of its members.
  std::optional<std::string> each = {};
  /// Whether those entries share the event's weight.
  bool shared = false;
  /// Conditions without which there is no entry.
  std::vector<std::string> select = {};
  /// A factor on an entry's weight.
  std::optional<std::string> weight = {};
  /// Makes it a profile: the mean of this in each bin of `value`.
  std::optional<std::string> profile = {};
  /// For plots. A unit in brackets may end a label, and $...$ is TeX.
  std::optional<std::string> title = {}, x_label = {}, y_label = {};
  /// The path of the data that a plot compares it with, such as "/ATLAS_2017_I1514251/d03-x01-y01".
  std::optional<std::string> reference = {};

  bool operator==(HistogramSettings const&) const = default;

  /// Calls `visit(key, member)` for each, in the order of a written card.
  template <class Visit>
  void visit_keys(Visit const& visit) {
    visit("name", name);
    visit("each", each);
    visit("value", value);
    visit("profile", profile);
    visit("select", select);
    visit("weight", weight);
    visit("shared", shared);
    visit("edges", edges);
    visit("bins", bins);
    visit("range", range);
    visit("log", log);
    visit("title", title);
    visit("x_label", x_label);
    visit("y_label", y_label);
    visit("reference", reference);
  }
};

/// What is not given comes from the preset, and else has the value in its comment.
struct Settings {
  /// A built-in card to start from: "pp", "ee" or "lhc_jets". With no preset and no histograms, the
  /// beams choose one of the first two.
  std::optional<std::string> preset = {};
  /// The histograms' folder in a YODA file: "wellspring".
  std::optional<std::string> name = {};
  std::optional<physics::JetAlgorithm> jet_algorithm = {};  ///< anti-kT
  std::optional<double> jet_radius = {};                    ///< 0.4
  std::optional<double> jet_pt = {};                        ///< 20
  std::optional<double> jet_eta = {};                       ///< No limit
  std::optional<double> jet_rapidity = {};                  ///< No limit
  std::optional<std::string> jet_particles = {};            ///< "visible - leptons - tops"
  std::optional<double> lepton_dressing = {};               ///< 0.1
  /// These three add to the preset's.
  std::vector<std::string> define = {};
  std::vector<std::string> select = {};
  std::vector<HistogramSettings> histograms = {};

  bool operator==(Settings const&) const = default;

  /// Calls `visit(key, member)` for each, in the order of a written card.
  template <class Visit>
  void visit_keys(Visit const& visit) {
    visit("preset", preset);
    visit("name", name);
    visit("jet_algorithm", jet_algorithm);
    visit("jet_radius", jet_radius);
    visit("jet_pt", jet_pt);
    visit("jet_eta", jet_eta);
    visit("jet_rapidity", jet_rapidity);
    visit("jet_particles", jet_particles);
    visit("lepton_dressing", lepton_dressing);
    visit("define", define);
    visit("select", select);
    visit("histogram", histograms);
  }
};

/// Throws the InputError that an Analysis would, so that a run can refuse a mistake at its start.
void check(Settings const& settings, bool hadronic);

}  // namespace wellspring::analysis
