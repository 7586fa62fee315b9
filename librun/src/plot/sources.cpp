#include "sources.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "tex.hpp"

namespace wellspring::run {
namespace {

using analysis::Labels;
using analysis::Points;

Labels hard_labels(std::string const& name) {
  static std::map<std::string, Labels> const labels{
      {"lepton_pt", {"Lepton transverse momentum", R"($p_T(\ell)$ [GeV])"}},
      {"lepton_eta", {"Lepton pseudorapidity", R"($\eta(\ell)$)"}},
      {"boson_pt", {"Boson transverse momentum", "$p_T(V)$ [GeV]"}},
      {"boson_mass", {"Boson mass", "$m(V)$ [GeV]"}},
      {"jet1_pt", {"Transverse momentum of jet 1", "$p_T(j_1)$ [GeV]"}},
      {"jet1_eta", {"Pseudorapidity of jet 1", R"($\eta(j_1)$)"}},
      {"jet1_x", {"Energy fraction of jet 1", "$x_1$"}},
      {"jet_min_dr", {"Smallest distance between jets", R"($\Delta R(j, j)$)"}}};
  auto const found = labels.find(name);
  return found != labels.end() ? found->second : Labels{};
}

}  // namespace

HistogramSource source_of(StoredGrid const& stored) {
  HistogramSource source{.is_in_pb = stored.hard.has_value()};
  for (auto const& distribution : stored.cross_sections.distributions) {
    auto const& spec = distribution.spec;
    if (!spec.y.edges.empty()) continue;
    Points& object = source.objects.emplace_back(
        Points{"/hard/" + spec.name, Points::Kind::sums, {}, hard_labels(spec.name)});
    for (std::size_t i = 1; i < spec.x.edges.size(); ++i) {
      double const low = spec.x.edges[i - 1], high = spec.x.edges[i];
      double const value = distribution.cell(i).value / (high - low);
      double const error = distribution.cell(i).error / (high - low);
      object.points.push_back({low, high, (low + high) / 2, value, error, error});
    }
  }
  return source;
}

HistogramSource source_of(analysis::YodaFile file) {
  HistogramSource source{.objects = std::move(file.points), .is_in_pb = file.results.has_value()};
  if (!file.results) return source;
  auto const usual_labels = analysis::built_in_labels();
  // The weights come in one order, but their paths spell their names in their own way.
  auto const& weights = file.results->weights;
  std::map<std::string_view, double> cross_sections;
  for (Points& object : source.objects) {
    auto const [path, name] = analysis::split_weight_name(object.path);
    if (cross_sections.size() < weights.size()) {
      cross_sections.emplace(name, weights[cross_sections.size()].cross_section_pb);
    }
    if (object.labels.x.empty() && usual_labels.contains(object.path)) {
      object.labels = usual_labels.at(object.path);
    }
    if (object.kind != Points::Kind::sums || !cross_sections.contains(name)) continue;
    double const factor = cross_sections.at(name);
    for (Point& point : object.points) {
      point.y *= factor, point.down *= std::abs(factor), point.up *= std::abs(factor);
    }
  }
  return source;
}

void describe_process(Card const& card, HistogramSource& source) {
  auto const& process = card.process;
  source.pdf = process.beams.pdf;
  if (process.lines.empty()) return;
  std::string lines = verbatim(fmt::format("{}", fmt::join(process.lines, "; ")));
  for (auto at = lines.find('>'); at != std::string::npos; at = lines.find('>', at)) {
    lines.replace(at, 1, "→");
  }
  double const sqrt_s = 2 * std::sqrt(process.beams.energies[0] * process.beams.energies[1]);
  source.process =
      fmt::format(R"({}{}, $\sqrt s$ = {:.4g} {})", lines,
                  process.order == processes::Order::nlo ? " at NLO" : "",
                  sqrt_s < 1000 ? sqrt_s : sqrt_s / 1000, sqrt_s < 1000 ? "GeV" : "TeV");
  if (card.merging.jets)
    source.process += fmt::format(", up to {} jets merged", *card.merging.jets);
}

bool has_data_alone(HistogramSource const& source) {
  return !source.objects.empty() && std::ranges::all_of(source.objects, [](Points const& object) {
    return object.path.starts_with("/REF/");
  });
}

std::set<std::string> analyses_in(HistogramSource const& source) {
  std::set<std::string> names;
  for (Points const& object : source.objects) {
    if (!object.path.starts_with('/')) continue;
    std::size_t const start = object.path.starts_with("/REF/") ? 5 : 1;
    names.insert(object.path.substr(start, object.path.find_first_of("/:", start) - start));
  }
  return names;
}

}  // namespace wellspring::run
