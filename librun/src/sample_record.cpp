#include "sample_record.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "final_states.hpp"
#include "wellspring/core/version.hpp"
#include "wellspring/run/card.hpp"

namespace wellspring::run {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t max_parts_bytes = 4'000'000;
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

std::vector<std::string> lines_of(std::string const& text) {
  std::vector<std::string> lines;
  std::istringstream stream{text};
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

/// The cards of a stack differ in a few lines, so each is stored as those: [[number, text], ...].
Json packed(std::string const& card, std::string const& first) {
  auto const lines = lines_of(card), usual = lines_of(first);
  if (lines.size() != usual.size() || !card.ends_with('\n')) return card;
  Json changes = Json::array();
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (lines[i] != usual[i]) changes.push_back(Json::array({i, lines[i]}));
  }
  return changes;
}

std::string unpacked(Json const& card, Json const& first) {
  if (card.is_string()) return card;
  Json lines = lines_of(first);
  for (Json const& change : card) lines.at(change.at(0).get<std::size_t>()) = change.at(1);
  std::string text;
  for (Json const& line : lines) text += line.get<std::string>() + '\n';
  return text;
}

/// Reads one of our notes with `read`; nothing if the sample lacks it.
template <class Read>
auto read_note(physics::SampleInfo const& sample, std::string const& key, Read const& read)
    -> std::optional<decltype(read(Json{}))> {
  if (!sample.provenance || !sample.provenance->notes.contains(key)) return std::nullopt;
  try {
    return read(Json::parse(sample.provenance->notes.at(key)));
  } catch (Json::exception const& error) {
    throw InputError(fmt::format("the file's record '{}' is damaged: {}", key, error.what()));
  }
}

}  // namespace

std::vector<std::string> recorded_stages(physics::SampleInfo const& sample) {
  using Names = std::vector<std::string>;
  return read_note(sample, "stages", [](Json const& names) { return names.get<Names>(); })
      .value_or(Names{});
}

void record_stage(std::string const& name, physics::SampleInfo& sample) {
  auto names = recorded_stages(sample);
  names.push_back(name);
  sample.provenance->notes["stages"] = dumped(names);
}

std::set<physics::FinalState> recorded_final_states(physics::SampleInfo const& sample) {
  using States = std::set<physics::FinalState>;
  return read_note(sample, "final_states", [](Json const& states) { return states.get<States>(); })
      .value_or(States{});
}

void record_final_states(std::set<physics::FinalState> const& states, physics::SampleInfo& sample) {
  constexpr std::size_t most = 500;
  auto all = recorded_final_states(sample);
  for (auto const& state : states) {
    if (all.size() < most) all.insert(state);
  }
  if (!all.empty()) sample.provenance->notes["final_states"] = dumped(all);
}

std::optional<Survey> recorded_survey(physics::SampleInfo const& sample) {
  return read_note(sample, "survey",
                   [](Json const& row) { return Survey{row.at(0), {row.at(1), row.at(2)}}; });
}

void record_survey(std::optional<Survey> const& survey, physics::SampleInfo& sample) {
  sample.provenance->notes.erase("survey");
  if (!survey) return;
  sample.provenance->notes["survey"] = dumped(
      Json::array({survey->events, survey->cross_section.value, survey->cross_section.error}));
}

std::vector<SamplePart> parts_of(physics::SampleInfo const& sample, std::string const& path) {
  auto const& made = *sample.provenance;
  if (made.parts.empty()) {
    return {{sample.foreign ? "" : made.card, made.integration_seed, made.generation_seed,
             made.shower_seed, sample.numbers}};
  }
  try {
    Json const record = Json::parse(made.parts);
    Json const& cards = record.at("cards");
    std::vector<SamplePart> parts;
    for (Json const& row : record.at("parts")) {
      parts.push_back({unpacked(cards.at(row.at(0).get<std::size_t>()), cards.at(0)),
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
  std::map<std::string_view, std::size_t> places;
  Json cards = Json::array(), rows = Json::array();
  for (SamplePart const& part : parts) {
    auto const [place, is_new] = places.emplace(part.card, places.size());
    if (is_new) cards.push_back(cards.empty() ? Json(part.card) : packed(part.card, parts[0].card));
    rows.push_back(Json::array({place->second, part.integration_seed, part.generation_seed,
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
  if (sample.is_showered() || sample.foreign->matching == physics::complete_events) return;
  if (start.pool.empty()) return;
  physics::HostEvents witnesses{.weight_count = start.weight_count};
  while (witnesses.size() < std::min(start.size(), final_state_witnesses)) {
    witnesses.append(start, witnesses.size());
  }
  record_final_states(physics::final_states_of(witnesses), sample);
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
                    {"parts", made.parts},
                    {"notes", made.notes},
                    {"warnings", sample.warnings}};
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
    // Release 0.1 stored neither.
    if (record.contains("notes")) record.at("notes").get_to(sample.provenance->notes);
    if (record.contains("warnings")) record.at("warnings").get_to(sample.warnings);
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
