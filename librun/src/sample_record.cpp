#include "sample_record.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "wellspring/core/version.hpp"
#include "wellspring/run/card.hpp"

namespace wellspring::run {
namespace {

using Json = nlohmann::ordered_json;

/// With its escapes, it must fit in one line of a HepMC3 file.
constexpr std::size_t max_parts_bytes = 200'000;
constexpr std::string_view sample_label = "# sample: ";

std::string dumped(Json const& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json json_of(std::optional<std::uint64_t> seed) { return seed ? Json(*seed) : Json(); }

std::optional<std::uint64_t> seed_of(Json const& value) {
  return value.is_null() ? std::nullopt : std::optional{value.get<std::uint64_t>()};
}

[[noreturn]] void refuse_record(std::string const& path, std::exception const& error) {
  throw InputError(fmt::format("'{}' has a damaged record of its runs: {}", path, error.what()));
}

}  // namespace

std::vector<SamplePart> parts_of(physics::SampleInfo const& sample, std::string const& path) {
  auto const& made = *sample.provenance;
  if (made.parts.empty()) {
    return {{sample.foreign ? "" : made.card, made.integration_seed, made.generation_seed,
             made.shower_seed, sample.numbers}};
  }
  try {
    Json const record = Json::parse(made.parts);
    std::vector<SamplePart> parts;
    for (Json const& row : record.at("parts")) {
      parts.push_back({record.at("cards").at(row.at(0).get<std::size_t>()),
                       row.at(1),
                       row.at(2),
                       seed_of(row.at(3)),
                       {row.at(4), row.at(5)}});
    }
    if (parts.empty()) refuse_record(path, Error{"it lists none"});
    return parts;
  } catch (Json::exception const& error) {
    refuse_record(path, error);
  }
}

std::string parts_text(std::vector<SamplePart> const& parts) {
  std::vector<std::string> cards;
  Json rows = Json::array();
  for (SamplePart const& part : parts) {
    std::size_t const card = std::ranges::find(cards, part.card) - cards.begin();
    if (card == cards.size()) cards.push_back(part.card);
    rows.push_back(Json::array({card, part.integration_seed, part.generation_seed,
                                json_of(part.shower_seed), part.numbers.first, part.numbers.end}));
  }
  std::string text = dumped({{"cards", cards}, {"parts", rows}});
  if (text.size() > max_parts_bytes) {
    throw InputError(
        fmt::format("the record of {} runs with {} different cards takes {} bytes; the limit is {}",
                    parts.size(), cards.size(), text.size(), max_parts_bytes));
  }
  return text;
}

void name_foreign_source(physics::SampleInfo& sample, physics::HostEvents const& start) {
  if (!sample.foreign || start.size() == 0) return;
  if (!sample.provenance) {
    sample.provenance = {.version = version(), .card = to_foreign_toml({.shower_enabled = false})};
  }
  if (!sample.provenance->parts.empty()) return;
  sample.provenance->parts =
      parts_text({{.generation_seed = start.headers.front().salt, .numbers = {0, sample.events}}});
}

std::string yoda_settings(physics::SampleInfo const& sample) {
  auto const& made = *sample.provenance;
  Json const record{{"version", made.version},
                    {"seeds", Json::array({made.integration_seed, made.generation_seed,
                                           json_of(made.shower_seed)})},
                    {"numbers", Json::array({sample.numbers.first, sample.numbers.end})},
                    {"beams", sample.beams.id},
                    {"energies", sample.beams.energy},
                    {"pdf_id", sample.pdf_id},
                    {"pdf_hash", made.pdf_hash},
                    {"acceptance", sample.acceptance},
                    {"foreign_matching", sample.foreign ? Json(sample.foreign->matching) : Json()},
                    {"parts", made.parts}};
  std::string const hard_seeds = sample.foreign || !made.parts.empty()
                                     ? ""
                                     : fmt::format("integration {}, generation {}, ",
                                                   made.integration_seed, made.generation_seed);
  return fmt::format("# Wellspring {}; seeds: {}shower {}\n{}{}\n{}", made.version, hard_seeds,
                     made.shower_seed ? std::to_string(*made.shower_seed) : "none", sample_label,
                     dumped(record), made.card);
}

std::optional<physics::SampleInfo> sample_in_yoda(std::string_view settings,
                                                  std::string const& path) {
  std::size_t const start = settings.find(sample_label);
  if (start == std::string_view::npos) return std::nullopt;
  settings.remove_prefix(start + sample_label.size());
  std::size_t const end = std::min(settings.find('\n'), settings.size());
  try {
    Json const record = Json::parse(settings.substr(0, end));
    Json const& seeds = record.at("seeds");
    physics::SampleInfo sample{.numbers = {record.at("numbers").at(0), record.at("numbers").at(1)},
                               .pdf_id = record.at("pdf_id"),
                               .acceptance = record.at("acceptance")};
    for (int side : {0, 1}) {
      sample.beams.id[side] = record.at("beams").at(side);
      sample.beams.energy[side] = record.at("energies").at(side);
    }
    sample.provenance = {.version = record.at("version"),
                         .card = std::string{settings.substr(end)},
                         .integration_seed = seeds.at(0),
                         .generation_seed = seeds.at(1),
                         .shower_seed = seed_of(seeds.at(2)),
                         .pdf_hash = record.at("pdf_hash"),
                         .parts = record.at("parts")};
    if (Json const& matching = record.at("foreign_matching"); !matching.is_null()) {
      sample.foreign = {matching.get<std::string>()};
    }
    if (!(sample.acceptance > 0)) refuse_record(path, Error{"its acceptance is not positive"});
    return sample;
  } catch (Json::exception const& error) {
    refuse_record(path, error);
  }
}

std::vector<std::string> weight_names(physics::SampleInfo const& sample) {
  auto names = sample.variation_names;
  names.insert(names.begin(), "NOMINAL");
  return names;
}

}  // namespace wellspring::run
