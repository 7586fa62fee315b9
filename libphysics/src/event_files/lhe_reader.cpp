#include "lhe_reader.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "event_tags.hpp"
#include "formats.hpp"
#include "lhe_fields.hpp"
#include "line_order.hpp"
#include "origin_clues.hpp"
#include "weight_names.hpp"
#include "weight_survey.hpp"

namespace wellspring::physics {
namespace {

/// The events that decide which named weights a file has.
constexpr std::uint64_t weight_witnesses = 100;
constexpr double largest_whole = 0x1p53;

std::string_view take_line(std::string_view& table) {
  std::string_view const line = table.substr(0, table.find('\n'));
  table.remove_prefix(std::min(line.size() + 1, table.size()));
  return line;
}

std::optional<double> real_attribute(std::string_view attributes, std::string_view name) {
  return parse_real(attribute(attributes, name).value_or(""));
}

/// An event's first line and its attributes, which both passes need.
struct EventStart {
  EventHeader header;
  double weight = 0;
  bool states_trials = false;
  std::optional<std::uint64_t> number;
  std::string fault;
};

EventStart start_of(LheBlock const& block, LheHeader const& file) {
  EventStart start{.fault = block.fault};
  EventHeader& header = start.header;
  std::string_view table = block.table;
  std::string_view const line = take_line(table);
  LheFields fields{line, start.fault};
  auto const particles = fields.whole<std::uint32_t>("NUP", 1, EventReader::max_particles);
  if (particles >= block.table_lines) {
    fields.complain(fmt::format("NUP is {}, but fewer particles follow", particles));
  } else {
    header.particle_count = particles;
  }
  int const id = fields.whole("IDPRUP");
  if (auto const process = file.process_of_id.find(id); process != file.process_of_id.end()) {
    header.process = process->second;
  } else if (file.sample.processes.size() > 1) {
    fields.complain(fmt::format("its process, {}, is not in <init>", id));
  }
  start.weight = fields.real("XWGTUP");
  header.scale = fields.real("SCALUP");
  header.alpha_qed = fields.real("AQEDUP");
  header.alpha_qcd = fields.real("AQCDUP");

  std::string uncounted;
  for (char const* name : {"trials", "ntries"}) {  // Sherpa's name, and that of LHEF 3
    if (auto const text = attribute(block.attributes, name)) {
      header.trials = LheFields{*text, uncounted}.whole<std::uint64_t>(name, 0, largest_whole);
      start.states_trials = true;
    }
  }
  // The third word is the weight only in a line of six numbers. An event without a weight or
  // without its trials counts for nothing, so that the others' mean stays right.
  std::string_view words = line;
  std::size_t word_count = 0;
  for (std::string_view word; !(word = take_word(words)).empty() && word.front() != '#';) {
    if (++word_count == 3 && !parse_real(word)) header.trials = 0;
  }
  if (word_count != 6 || !uncounted.empty()) {
    fields.complain(uncounted.empty() ? "its first line does not have six numbers" : uncounted);
    start.weight = 0;
    header.trials = 0;
  }

  if (auto const text = attribute(block.attributes, "number")) {
    std::string fault;
    auto const number = LheFields{*text, fault}.whole<std::uint64_t>("number", 0, largest_whole);
    if (fault.empty()) start.number = number;
  }
  return start;
}

/// LHEF 3 has muf and mur in <scales>, we in our comment, and Sherpa their squares in <event>.
double scale_of(LheBlock const& block, char const* name, char const* square_name, double usual) {
  if (auto const scale = real_attribute(block.attributes, name)) return *scale;
  if (auto const scale = real_attribute(block.scales, name)) return *scale;
  auto const squared = real_attribute(block.attributes, square_name);
  return squared && *squared > 0 ? std::sqrt(*squared) : usual;
}

void read_hard_partons(std::string_view attributes, EventHeader& header) {
  std::string const text = attribute(attributes, "hard").value_or("");
  if (text.empty()) return;
  std::string fault;
  LheFields fields{text, fault};
  for (int i : {0, 1}) {
    header.hard_id[i] = fields.whole("id");
    header.hard_pz[i] = as_float(fields.real("pz"));
  }
}

/// Those that are not in the EventHeader.
std::string other_attributes(std::string_view attributes) {
  constexpr std::string_view interpreted[] = {"number", "failed", "trials", "ntries", "hard",
                                              "muf",    "mur",    "muf2",   "mur2"};
  std::string others;
  while (auto const found = take_attribute(attributes)) {
    if (std::ranges::count(interpreted, found->first) > 0) continue;
    others += attribute_text(found->first, found->second);
  }
  return attributes_text(others);
}

void note_tags(LheBlock const& block, std::set<std::string>& names) {
  constexpr std::size_t most_names = 20;
  std::string const others = other_attributes(block.attributes);
  std::string_view rest = others;
  while (auto const found = take_attribute(rest)) {
    if (names.size() < most_names) names.insert(excerpt(found->first));
  }
  for (auto const& name : block.other_elements) {
    if (names.size() < most_names) names.insert('<' + excerpt(name) + '>');
  }
}

/// MadGraph marks the events of MC@NLO and of NLO merging in these two ways.
bool is_subtracted(LheBlock const& block) {
  return real_attribute(block.attributes, "npNLO").value_or(-1) >= 0 ||
         block.other_markup.find("#aMCatNLO") != std::string::npos;
}

/// What EventClues needs of the lines; none if they are damaged.
void skim_lines(LheBlock const& block, std::size_t count, std::vector<Particle>& lines) {
  std::string_view table = block.table;
  take_line(table);
  std::string fault;
  lines.resize(count);
  for (Particle& line : lines) {
    LheFields fields{take_line(table), fault};
    line.id = fields.whole("IDUP");
    line.status = static_cast<Status>(fields.whole("ISTUP", -9, 3));
    line.mother1 = fields.whole<std::int16_t>("MOTHUP", 0, count);
  }
  if (!fault.empty() || block.table_lines != count + 1) lines.clear();
}

Particle particle_of(std::string_view line, std::size_t lines, std::string& fault) {
  LheFields fields{line, fault};
  Particle particle;
  particle.id = fields.whole("IDUP");
  int const status = fields.whole("ISTUP", -9, 3);
  if (!is_accord_status(status)) fields.complain(fmt::format("ISTUP is {}", status));
  particle.status = static_cast<Status>(status);
  particle.mother1 = fields.whole<std::int16_t>("MOTHUP", 0, lines);
  particle.mother2 = fields.whole<std::int16_t>("MOTHUP", 0, lines);
  particle.colour = fields.whole("ICOLUP");
  particle.anticolour = fields.whole("ICOLUP");
  FourVector& p = particle.momentum;
  for (double* value : {&p.x, &p.y, &p.z, &p.e, &particle.mass}) *value = fields.real("PUP");
  particle.lifetime = as_float(fields.real("VTIMUP"));
  particle.spin = fields.real("SPINUP");
  return particle;
}

void read_lines(LheBlock const& block, std::size_t count, std::vector<Particle>& lines,
                std::string& fault) {
  std::string_view table = block.table;
  take_line(table);
  for (std::size_t i = 0; i < count && fault.empty(); ++i) {
    lines.push_back(particle_of(take_line(table), count, fault));
    if (!fault.empty()) fault = fmt::format("in particle {}, {}", i + 1, fault);
  }
  if (!fault.empty() || table.empty()) return;
  std::string not_a_particle;
  particle_of(take_line(table), EventReader::max_particles, not_a_particle);
  if (not_a_particle.empty()) fault = fmt::format("NUP is {}, but more particles follow", count);
}

}  // namespace

LheReader::LheReader(std::string const& path, ReadFor purpose)
    : EventReader{path, "Les Houches", purpose}, blocks_{path} {
  sample_ = blocks_.header().sample;
  survey();
}

void LheReader::survey() {
  using Extras = LheBlocks::Extras;
  LheBlocks blocks{path_};
  WeightSurvey weights{sample_.processes.size()};
  WeightConvention convention{.strategy = blocks.header().strategy,
                              .is_sealed = blocks.header().is_sealed};
  NumberSurvey numbers;
  EventClues clues;
  std::vector<std::string> names;
  std::set<std::string> tags;
  bool has_subtracted_events = false;
  std::uint64_t events = 0;
  for (; blocks.next(block_, events < weight_witnesses ? Extras::read : Extras::skip); ++events) {
    EventStart const start = start_of(block_, blocks.header());
    weights.add(start.header.process, start.weight, start.header.trials,
                start.header.particle_count);
    convention.counts_trials = convention.counts_trials || start.states_trials;
    numbers.add(start.number);
    for (auto& weight : block_.weights) names.push_back(std::move(weight.name));
    if (!sample_.foreign || !start.fault.empty()) continue;
    if (events < weight_witnesses) note_tags(block_, tags);
    has_subtracted_events = has_subtracted_events || is_subtracted(block_);
    skim_lines(block_, start.header.particle_count, lines_);
    clues.add(lines_);
  }

  take_late_keys(blocks.late_keys(), sample_);
  take(weights.normalise(sample_, convention, path_));
  take_matching(has_subtracted_events ? unnamed_nlo_matching : clues.matching());
  keeps_numbers_ = sample_.provenance && numbers.rise();
  sample_.numbers = keeps_numbers_ ? numbers.range() : NumberRange{0, events};
  choose_variations(names, std::min(events, weight_witnesses));
  name_variations();
  if (sample_.foreign) sample_.foreign->event_tags.assign(tags.begin(), tags.end());
  if (blocks.has_dropped_lists()) {
    omissions_.emplace_back(
        "the numbers in <weights> are not kept, since they are not the weights that the header "
        "declares; those of <rwgt> are");
  }
  if (!blocks.has_closing_tag()) note_missing_end("</LesHouchesEvents>");
  if (sample_.provenance) {
    std::string const& comment = blocks.overweights_comment();
    double const count = real_attribute(comment, "overweight_events").value_or(0);
    overweights_ = {static_cast<std::uint64_t>(std::clamp(count, 0.0, largest_whole)),
                    real_attribute(comment, "overweight_share").value_or(0)};
  }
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
  auto const& meanings = blocks_.header().meanings;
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

HostEvents LheReader::read(std::size_t count) {
  HostEvents events{.weight_count = sample_.weight_count()};
  for (; events.size() < count && next_event_ < sample_.events; ++next_event_) {
    if (!blocks_.next(block_, LheBlocks::Extras::read)) {
      throw InputError(fmt::format("'{}' has changed while it was read", path_));
    }
    read_event(events);
  }
  return events;
}

void LheReader::read_event(HostEvents& events) {
  EventStart start = start_of(block_, blocks_.header());
  EventHeader& header = start.header;
  header.number = keeps_numbers_ ? start.number.value_or(next_event_) : next_event_;
  header.failed = sample_.provenance && attribute(block_.attributes, "failed");
  header.factorisation_scale = scale_of(block_, "muf", "muf2", header.scale);
  header.renormalisation_scale = scale_of(block_, "mur", "mur2", header.scale);
  if (auto const stated = real_attribute(block_.scales, "mups"); stated > 0) header.scale = *stated;
  if (sample_.provenance) read_hard_partons(block_.attributes, header);
  std::string tags = sample_.foreign ? other_attributes(block_.attributes) : "";
  if (sample_.foreign && !(tags.empty() && block_.other_markup.empty())) {
    tags += '\n' + block_.other_markup;
  }

  lines_.clear();
  read_lines(block_, header.particle_count, lines_, start.fault);
  events.weights.resize(events.weights.size() + events.weight_count, start.weight);
  Span<double> const weights{&events.weights.back() + 1 - events.weight_count, events.weight_count};
  if (header.trials > 0 || start.fault.empty()) read_variations(weights, start.fault);
  for (double& weight : weights) weight *= factors_[header.process - 1];
  sum_of_weights_ += start.weight;

  std::string const place = fmt::format("line {}", block_.line);
  if (!start.fault.empty()) {
    lines_.clear();
    if (!header.failed) mark_damaged(header, place, start.fault);
  } else if (!header.failed && (sample_.foreign || !keeps_numbers_)) {
    renumber_particles_in(tags, adopt(header, lines_, place));
  }
  append(header, lines_, events);
  set_last_tags(std::move(tags), events);
}

/// One that is missing or unreadable keeps the nominal value, and the event is damaged.
void LheReader::read_variations(Span<double> weights, std::string& fault) {
  auto const& names = ids_;
  std::vector<bool> is_read(weights.size());
  std::size_t place = 0;
  for (auto const& [name, value, is_listed] : block_.weights) {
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
