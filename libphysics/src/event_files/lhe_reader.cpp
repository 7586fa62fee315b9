#include "lhe_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "event_tags.hpp"
#include "lhe_event.hpp"
#include "origin_clues.hpp"
#include "weight_names.hpp"
#include "weight_survey.hpp"
#include "wellspring/core/detail/text_input.hpp"

namespace wellspring::physics {
namespace {

using Extras = LheBlocks::Extras;

/// The events that decide which named weights and which tags a file has.
constexpr std::uint64_t witnesses = 100;

/// What the first pass needs of an event.
struct Skimmed {
  int process;
  double weight;
  std::uint64_t trials;
  std::size_t particles;
  std::optional<std::uint64_t> number;
  bool states_trials;
  bool is_subtracted = false;
  EventClue clue = {};
  /// These are only of a witness.
  bool has_dropped_list = false, has_subtraction_comment = false;
  std::vector<std::string> weight_names = {}, tags = {};
};

void note_extras(LheBlock const& block, Skimmed& event) {
  event.has_dropped_list = block.has_dropped_list;
  event.has_subtraction_comment = block.other_markup.find("#aMCatNLO") != std::string::npos;
  for (auto const& weight : block.weights) event.weight_names.emplace_back(weight.name);
  std::string const others = other_attributes(block);
  for (std::string_view rest = others; auto const found = take_escaped_attribute(rest);) {
    event.tags.push_back(excerpt(found->first));
  }
  for (auto const name : block.other_elements) event.tags.push_back('<' + excerpt(name) + '>');
}

/// `before` counts the events of earlier rounds. The piece's first ones may be witnesses.
void skim_events(LheBlocks& blocks, LheHeader const& file, std::uint64_t before,
                 std::vector<Skimmed>& events) {
  LheBlock block;
  std::vector<Particle> particles;
  while (true) {
    bool const is_witness = before + events.size() < witnesses;
    if (!blocks.next(block, is_witness ? Extras::all : Extras::none)) return;
    EventStart const start = start_of(block, file);
    EventHeader const& header = start.header;
    Skimmed& event =
        events.emplace_back(Skimmed{header.process, start.weight, header.trials,
                                    header.particle_count, start.number, start.states_trials});
    if (is_witness) note_extras(block, event);
    if (!file.sample.foreign || !start.fault.empty()) continue;
    event.is_subtracted = start.is_nlo;
    skim_particles(block, header.particle_count, particles);
    event.clue = clue_of(particles);
  }
}

}  // namespace

LheReader::LheReader(std::string const& path, ReadFor purpose, ReaderOptions const& options)
    : TextEventReader{path, "Les Houches", purpose, options, lhe_marks, find_lhe_event_end} {
  blaming_damage([&] {
    header_ = read_lhe_header(pieces_);
    sample_ = header_.sample;
    is_read_once_ = options.reads_once && header_.is_sealed && header_.has_outline;
    if (is_read_once_) return trust_header();
    survey();
    settle_checksum();
  });
}

void LheReader::trust_header() {
  for (auto const& process : sample_.processes) {
    sample_.cross_section += process.cross_section;
    sample_.error = std::hypot(sample_.error, process.error);
  }
  factors_.assign(sample_.processes.size(), 1);
  keeps_numbers_ = true;
  choose_variations(header_.declared_weights, 1);
  name_variations();
}

void LheReader::survey() {
  constexpr std::size_t most_tags = 20;
  TextPieces pieces{path_, find_lhe_event_end, threads_};
  read_lhe_header(pieces);
  WeightSurvey weights{sample_.processes.size()};
  WeightConvention convention{.strategy = header_.strategy, .is_sealed = header_.is_sealed};
  NumberSurvey numbers;
  EventClues clues;
  std::vector<std::string> names;
  std::set<std::string> tags;
  bool is_subtracted = false, has_dropped_lists = false;
  std::uint64_t events = 0;
  auto const look = [&](TextPiece const& piece, std::vector<Skimmed>& found) {
    LheBlocks blocks{piece, header_, events};
    skim_events(blocks, header_, events, found);
    if (piece.is_last) ending_ = blocks.ending();
    return blocks.outcome();
  };
  survey_pieces<Skimmed>(pieces, look, [&](Skimmed& event) {
    weights.add(event.process, event.weight, event.trials, event.particles);
    convention.counts_trials = convention.counts_trials || event.states_trials;
    numbers.add(event.number);
    clues.add(event.clue);
    is_subtracted = is_subtracted || event.is_subtracted;
    if (++events > witnesses) return;
    is_subtracted = is_subtracted || event.has_subtraction_comment;
    has_dropped_lists = has_dropped_lists || event.has_dropped_list;
    for (auto& name : event.weight_names) names.push_back(std::move(name));
    for (auto& tag : event.tags) {
      if (tags.size() < most_tags) tags.insert(std::move(tag));
    }
  });

  take_ending(sample_.warnings);
  take(weights.normalise(sample_, convention, path_));
  take_matching(is_subtracted ? unnamed_nlo_matching : clues.matching());
  keeps_numbers_ = sample_.provenance && numbers.rise();
  sample_.numbers = keeps_numbers_ ? numbers.range() : NumberRange{0, events};
  choose_variations(names, std::min(events, witnesses));
  name_variations();
  if (sample_.foreign) sample_.foreign->event_tags.assign(tags.begin(), tags.end());
  if (has_dropped_lists) {
    omissions_.emplace_back(
        "the numbers in <weights> are not kept, since they are not the weights that the header "
        "declares; those of <rwgt> are");
  }
  if (!ending_.has_closing_tag) note_missing_end("</LesHouchesEvents>");
}

void LheReader::take_ending(std::vector<std::string>& warnings) {
  if (!sample_.provenance) return;
  take_late_keys(ending_.keys, warnings);
  auto const stated = [&](char const* name) {
    return parse_real(attribute(ending_.overweights_comment, name).value_or("")).value_or(0);
  };
  overweights_ = {static_cast<std::uint64_t>(std::clamp(stated("overweight_events"), 0.0, 0x1p53)),
                  stated("overweight_share")};
}

void LheReader::finish() {
  if (is_read_once_) take_ending(late_warnings_);
}

/// Keeps the names that half of the first events have, so that one bad event cannot spoil the rest.
void LheReader::choose_variations(std::vector<std::string> const& names, std::uint64_t events) {
  std::map<std::string_view, std::uint64_t> counts;
  for (auto const& name : names) ++counts[name];
  std::set<std::string_view> rare;
  for (auto const& name : names) {
    if (2 * counts[name] < events) {
      rare.insert(name);
    } else if (places_.emplace(name, ids_.size() + 1).second) {
      ids_.push_back(name);
    }
  }
  if (ids_.size() >= max_weights) {
    throw InputError(fmt::format("'{}' has more than the limit of {} weights", path_, max_weights));
  }
  if (rare.empty()) return;
  warn(fmt::format("{} named weights, such as '{}', are dropped, since most events lack them",
                   rare.size(), excerpt(*rare.begin())));
}

/// Another program's weight whose declaration states its scales or its PDF gets the standard name.
void LheReader::name_variations() {
  auto const& meanings = header_.meanings;
  std::set<std::string> taken(ids_.begin(), ids_.end());
  for (auto const& id : ids_) {
    std::string& name = sample_.variation_names.emplace_back(id);
    auto const declared = meanings.find(id);
    if (!sample_.foreign || declared == meanings.end()) continue;
    WeightMeaning meaning = declared->second;
    auto stated = stated_variation(meaning.attributes);
    if (stated.is_empty() && stated_variation(id).is_empty()) {
      stated = stated_variation(meaning.text);
    }
    if (!sample_.provenance && !stated.is_empty() && stated.standard_name() != id) {
      name = stated.standard_name();
      while (!taken.insert(name).second) name += "__ID=" + id;
      meaning.attributes = attributes_text(meaning.attributes + attribute_text("original_id", id));
    }
    sample_.foreign->weights[name] = std::move(meaning);
  }
}

std::optional<std::uint64_t> LheReader::parse(TextPiece const& piece, ParsedEvents& parsed) {
  LheBlocks blocks{piece, header_, next_event_};
  LheBlock block;
  std::vector<Particle> lines;
  Extras const extras = sample_.foreign && options_.keeps_tags ? Extras::all
                        : ids_.empty()                         ? Extras::none
                                                               : Extras::weights;
  while (blocks.next(block, extras)) read_event(block, lines, parsed);
  if (piece.is_last) ending_ = blocks.ending();
  return blocks.outcome();
}

void LheReader::read_event(LheBlock const& block, std::vector<Particle>& lines,
                           ParsedEvents& parsed) const {
  HostEvents& events = parsed.events;
  EventStart start = start_of(block, header_);
  EventHeader& header = start.header;
  header.number = start.number.value_or(0);
  EventFindings& found =
      parsed.findings.emplace_back(EventFindings{block.line, start.weight, std::move(start.fault)});
  std::string tags;
  if (sample_.foreign && options_.keeps_tags) {
    if (start.has_other_attributes) tags = other_attributes(block);
    if (!tags.empty() || !block.other_markup.empty()) tags.append("\n").append(block.other_markup);
  }

  lines.clear();
  read_particles(block, header.particle_count, lines, found.fault);
  events.weights.resize(events.weights.size() + events.weight_count, start.weight);
  Span<double> const weights{&events.weights.back() + 1 - events.weight_count, events.weight_count};
  if (header.trials > 0 || found.fault.empty()) read_variations(block, weights, found.fault);
  for (double& weight : weights) weight *= factors_[header.process - 1];

  if (!found.fault.empty()) {
    lines.clear();
  } else if (!header.failed && (sample_.foreign || !keeps_numbers_)) {
    renumber_particles_in(tags, adopt(header, lines, found));
  }
  append(header, lines, events);
  set_last_tags(std::move(tags), events);
}

/// One that is missing or unreadable keeps the nominal value, and the event is damaged.
void LheReader::read_variations(LheBlock const& block, Span<double> weights,
                                std::string& fault) const {
  auto const& names = ids_;
  if (names.empty()) return;
  std::vector<bool> is_read(weights.size());
  std::size_t place = 0;
  for (auto const& [name, value, is_listed] : block.weights) {
    if (place < names.size() && name == names[place]) {
      ++place;
    } else if (auto const found = places_.find(name); found != places_.end()) {
      place = found->second;
    } else {
      continue;
    }
    if (!value) continue;
    if (is_read[place] && weights[place] != *value && fault.empty()) {
      fault = fmt::format("it has two different weights named '{}'", excerpt(name));
    }
    weights[place] = *value;
    is_read[place] = true;
  }
  for (std::size_t i = 0; i < names.size() && fault.empty(); ++i) {
    if (is_read[i + 1]) continue;
    fault = fmt::format("its weight '{}' is missing, or is not a number", excerpt(names[i]));
  }
}

}  // namespace wellspring::physics
