#include "lhe_reader.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "lhe_fields.hpp"
#include "line_order.hpp"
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

/// LHEF 3 has muf and mur in <scales>, and Sherpa their squares in <event>.
double scale_of(LheBlock const& block, char const* name, char const* square_name, double usual) {
  if (auto const scale = real_attribute(block.scales, name)) return *scale;
  auto const squared = real_attribute(block.attributes, square_name);
  return squared && *squared > 0 ? std::sqrt(*squared) : usual;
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
  if (particle.colour < 0 || particle.anticolour < 0) {
    fields.complain("a colour tag is negative, as for a sextet");
  }
  FourVector& p = particle.momentum;
  for (double* value : {&p.x, &p.y, &p.z, &p.e, &particle.mass}) *value = fields.real("PUP");
  fields.real("VTIMUP");
  particle.spin = static_cast<float>(std::clamp(fields.real("SPINUP"), -9.0, 9.0));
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
  using Weights = LheBlocks::Weights;
  LheBlocks blocks{path_};
  WeightSurvey weights{sample_.processes.size()};
  std::vector<std::string> names;
  bool counts_trials = false;
  std::uint64_t events = 0;
  NumberSurvey numbers;
  for (; blocks.next(block_, events < weight_witnesses ? Weights::read : Weights::skip); ++events) {
    EventStart const start = start_of(block_, blocks.header());
    weights.add(start.header.process, start.weight, start.header.trials,
                start.header.particle_count);
    counts_trials = counts_trials || start.states_trials;
    numbers.add(start.number);
    for (auto& weight : block_.weights) names.push_back(std::move(weight.name));
  }

  take(weights.normalise(sample_, blocks.header().strategy, counts_trials, path_));
  keeps_numbers_ = sample_.provenance && numbers.rise();
  sample_.numbers = keeps_numbers_ ? numbers.range() : NumberRange{0, events};
  choose_variations(names, std::min(events, weight_witnesses));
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
    } else if (places_.emplace(name, sample_.weight_count()).second) {
      sample_.variation_names.push_back(name);
    }
  }
  if (sample_.weight_count() > max_weights) {
    throw InputError(fmt::format("'{}' has more than the limit of {} weights", path_, max_weights));
  }
  if (rare.empty()) return;
  file_warnings_.push_back(
      fmt::format("{} named weights, such as '{}', are dropped, since most events lack them",
                  rare.size(), excerpt(*rare.begin())));
}

HostEvents LheReader::read(std::size_t count) {
  HostEvents events{.weight_count = sample_.weight_count()};
  for (; events.size() < count && next_event_ < sample_.events; ++next_event_) {
    if (!blocks_.next(block_, LheBlocks::Weights::read)) {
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
    adopt(header, lines_, place);
  }
  append(header, lines_, events);
}

/// One that is missing or unreadable keeps the nominal value, and the event is damaged.
void LheReader::read_variations(Span<double> weights, std::string& fault) {
  auto const& names = sample_.variation_names;
  std::vector<bool> is_read(weights.size());
  std::size_t place = 0;
  for (auto const& [name, value] : block_.weights) {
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
