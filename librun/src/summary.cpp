#include "wellspring/run/summary.hpp"

#include <nlohmann/json.hpp>

#include "wellspring/core/version.hpp"

namespace wellspring::run {
namespace {

using Json = nlohmann::ordered_json;

void put(Json& object, bases::Estimate const& cross_section) {
  object["cross_section_pb"] = cross_section.value;
  object["error_pb"] = cross_section.error;
}

Json json_of(bases::Distribution const& histogram) {
  Json object;
  object["edges"] = histogram.spec.x.edges;
  if (!histogram.spec.y.edges.empty()) object["y_edges"] = histogram.spec.y.edges;
  for (auto const& cell : histogram.cells) {
    object["cross_section_pb"].push_back(cell.value);
    object["error_pb"].push_back(cell.error);
  }
  return object;
}

void put_details(Json& object, IntegrationSummary const& integration) {
  object["subprocesses"] = Json::array();
  for (auto const& subprocess : integration.subprocesses) {
    Json& entry = object["subprocesses"].emplace_back();
    entry["name"] = subprocess.name;
    put(entry, subprocess.cross_section);
  }
  for (auto const& iteration : integration.iterations) {
    Json& entry = object["iterations"].emplace_back();
    entry["phase"] = iteration.phase == bases::Phase::adaptation ? "adaptation" : "accumulation";
    entry["calls"] = iteration.calls;
    put(entry, iteration.estimate);
  }
  object["histograms"] = Json::object();
  for (auto const& histogram : integration.histograms) {
    object["histograms"][histogram.spec.name] = json_of(histogram);
  }
}

void put(Json& object, SampleSummary const& sample) {
  object["events"] = sample.events;
  object["trials"] = sample.trials;
  object["overweight_events"] = sample.overweights.events;
  object["overweight_share"] = sample.overweights.share;
  object["failed_events"] = sample.failed_events;
  if (sample.failed_hypercubes > 0) object["failed_hypercubes"] = sample.failed_hypercubes;
  if (sample.emissions) object["emissions"] = *sample.emissions;
  if (!sample.stage_counts.empty()) object["stages"] = sample.stage_counts;
  if (sample.sum_of_weights) object["sum_of_weights"] = *sample.sum_of_weights;
  object["weight_names"] = sample.weight_names;
  for (auto const& point : sample.scan) {
    Json& entry = object["scan"].emplace_back();
    entry["yoda"] = point.yoda;
    entry["cutoff"] = point.cutoff;
    entry["alpha_s_mz"] = point.alpha_s_mz;
    entry["emissions"] = point.emissions;
    entry["failed_events"] = point.failed_events;
  }
}

}  // namespace

std::string to_json(Summary const& summary) {
  Json object;
  if (summary.cross_section) put(object, *summary.cross_section);
  object["device"] = summary.device;
  object["seed"] = summary.seed;
  object["version"] = version();
  object["seconds"] = summary.seconds;
  if (summary.integration) {
    object["calls"] = summary.integration->calls;
    object["chi2_per_dof"] = summary.integration->chi2_per_dof;
  }
  if (summary.sample) put(object, *summary.sample);
  for (auto const& part : summary.parts) {
    Json& entry = object["parts"].emplace_back();
    entry["name"] = part.name;
    put(entry, part.cross_section);
    entry["survival"] = part.survival;
  }
  object["warnings"] = summary.warnings;
  if (summary.faults) object["faults"] = *summary.faults;
  object["card"] = summary.card;
  if (summary.integration) put_details(object, *summary.integration);
  return object.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace wellspring::run
