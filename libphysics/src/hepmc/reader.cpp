#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "conventions.hpp"
#include "event_files/event_tags.hpp"
#include "event_files/formats.hpp"
#include "event_files/origin_clues.hpp"
#include "event_files/sample_keys.hpp"
#include "event_files/text_event_reader.hpp"
#include "event_files/weight_survey.hpp"
#include "event_lines.hpp"
#include "listing.hpp"
#include "wellspring/core/detail/text_input.hpp"
#include "wellspring/physics/detail/weights.hpp"

namespace wellspring::physics {
namespace {

using hepmc::Record;

std::uint64_t number_of(Record const& event) {
  return whole_number(event.attributes.text("full_event_number"))
      .value_or(static_cast<std::uint64_t>(std::clamp<double>(event.number, 0, INT32_MAX)));
}

/// The attributes wellspring_*.
SampleKeys keys_in(hepmc::Attributes const& attributes) {
  constexpr std::string_view prefix = "wellspring_";
  SampleKeys keys;
  for (auto const& [name, value] : attributes.entries) {
    if (!name.starts_with(prefix) || !is_plain_key(name.substr(prefix.size()))) continue;
    keys[std::string{name.substr(prefix.size())}] = attributes.long_text(std::string{name});
  }
  return keys;
}

/// As in Rivet, an empty name goes before the others that mean the nominal weight.
std::optional<std::size_t> place_of_nominal(std::vector<std::string> const& names) {
  auto found = std::ranges::find(names, "");
  if (found == names.end()) found = std::ranges::find_if(names, names_nominal_weight);
  return found == names.end() ? std::nullopt : std::optional<std::size_t>{found - names.begin()};
}

/// With the one along +z first. `lines` stand in for missing beams, and then the ids are 0.
Beams beams_in(Record const& event, std::vector<Particle> const& lines) {
  Beams beams{.id = {0, 0}};
  auto const places = hepmc::beams_of(event);
  for (std::size_t side = 0; side < 2 && (places || side < lines.size()); ++side) {
    Particle const& beam = places ? event.entries[(*places)[side]].particle : lines[side];
    beams.id[side] = places ? beam.id : 0;
    beams.energy[side] = beam.momentum.e;
  }
  auto const pz = [&](int side) { return event.entries[(*places)[side]].particle.momentum.z; };
  if (places && pz(0) < pz(1)) {
    std::swap(beams.id[0], beams.id[1]);
    std::swap(beams.energy[0], beams.energy[1]);
  }
  return beams;
}

/// What the first pass needs of an event.
struct Skimmed {
  int process;
  double weight;
  std::size_t particles;
  std::uint64_t number;
  EventClue clue = {};
  /// These are only of another program's.
  Beams beams = {};
  bool is_showered = false;
  /// Of the events of a piece, only the last that states them has them.
  std::string cross_sections = {};
};

/// Reads the file twice, since the cross section is that of its last event.
class HepmcReader final : public TextEventReader {
 public:
  HepmcReader(std::string const& path, ReadFor purpose, ReaderOptions const& options)
      : TextEventReader{path, "HepMC3", purpose, options, hepmc_marks, hepmc::find_event_end} {
    blaming_damage([this] {
      read_head();
      survey();
    });
    settle_checksum();
  }

 private:
  [[noreturn]] void refuse(std::string const& reason) const {
    TextPiece{.path = path_}.refuse(reason);
  }

  bool is_ours() const { return sample_.provenance.has_value(); }

  void read_head() {
    for (Record first;; pieces_.lengthen()) {
      TextPiece const piece = pieces_.peek();
      hepmc::Listing listing{piece, {}};
      if (!listing.next(first)) {
        if (piece.is_last) refuse("it has no events");
        continue;
      }
      dialect_ = listing.dialect();
      if (dialect_.is_version_2) format_ = "HepMC2";
      read_run(keys_in(listing.run_attributes()), first);
      name_weights(listing.weight_names(first.weights.size()), first.weights.size());
      return;
    }
  }

  std::optional<std::uint64_t> skim(TextPiece const& piece, std::vector<Skimmed>& found) {
    hepmc::Listing listing{piece, dialect_};
    std::vector<Particle> lines;
    std::pair<std::size_t, std::string_view> last_stated;
    for (Record event; listing.next(event);) {
      read_lines(event, lines);
      Skimmed& skimmed = found.emplace_back(
          Skimmed{process_of(event), weight_of(event, 0), lines.size(), number_of(event)});
      if (sample_.foreign) skimmed.clue = clue_of(lines);
      if (is_ours()) {
        if (piece.is_last && !event.attributes.text("overweight_events").empty()) take_last(event);
        continue;
      }
      skimmed.beams = beams_in(event, lines);
      skimmed.is_showered = hepmc::is_showered(event);
      if (auto const text = event.attributes.text("GenCrossSection"); !text.empty()) {
        last_stated = {found.size() - 1, text};
      }
    }
    if (!found.empty()) found[last_stated.first].cross_sections = last_stated.second;
    if (piece.is_last) has_end_line_ = listing.has_end_line();
    return listing.outcome();
  }

  void take_last(Record const& event) {
    late_keys_ = keys_in(event.attributes);
    overweights_ = {whole_number(event.attributes.text("overweight_events")).value_or(0),
                    event.attributes.real("overweight_share", 0)};
  }

  void survey() {
    TextPieces pieces{path_, hepmc::find_event_end, threads_};
    WeightSurvey weights{sample_.processes.size()};
    NumberSurvey numbers;
    EventClues clues;
    std::string cross_sections;
    bool is_showered = false;
    auto const look = [this](auto const& piece, auto& found) { return skim(piece, found); };
    survey_pieces<Skimmed>(pieces, look, [&](Skimmed& event) {
      weights.add(event.process, event.weight, 1, event.particles);
      numbers.add(event.number);
      clues.add(event.clue);
      if (!is_ours()) widen_beams(event.beams);
      is_showered = is_showered || event.is_showered;
      if (!event.cross_sections.empty()) cross_sections = std::move(event.cross_sections);
    });

    take_late_keys(late_keys_, sample_.warnings);
    if (!is_ours()) describe_foreign_run(cross_sections);
    // Other programs' weights have no stated unit, as in the accord's strategy 3.
    take(weights.normalise(
        sample_, {.strategy = is_ours() ? weight_strategy : -3, .is_sealed = is_sealed_}, path_));
    take_matching(is_showered ? complete_events : clues.matching());
    keeps_numbers_ = is_ours() && numbers.rise();
    sample_.numbers = keeps_numbers_ ? numbers.range() : NumberRange{0, sample_.events};
    if (!has_end_line_) {
      note_missing_end(
          std::string{dialect_.is_version_2 ? hepmc::end_of_version_2 : hepmc::end_of_listing});
    }
  }

  void read_run(SampleKeys keys, Record const& first) {
    sample_.beams = {.id = {0, 0}};
    if (!keys.contains("version")) {
      sample_.foreign.emplace();
      sample_.processes.resize(1);
      return;
    }
    auto const take_key = [&](char const* key) {
      auto entry = keys.extract(key);
      return entry ? std::move(entry.mapped()) : std::string{};
    };
    is_sealed_ = !take_key("format").empty();
    sample_.pdf_id = static_cast<int>(whole_number(take_key("pdf_id")).value_or(0) & INT32_MAX);
    sample_.unit_weight = parse_real(take_key("unit_weight")).value_or(0);
    for (auto const& [value, error] : pairs_in(take_key("processes"), "processes")) {
      sample_.processes.push_back({value, error});
    }
    widen_beams(beams_in(first, {}));
    if (std::string const energies = take_key("beam_energies"); !energies.empty()) {
      std::tie(sample_.beams.energy[0], sample_.beams.energy[1]) =
          pairs_in(energies, "beam_energies").front();
    }
    take_keys(std::move(keys), sample_, path_);
    for (int const id : process_ids(sample_)) {
      process_of_id_.emplace(id, static_cast<int>(process_of_id_.size()) + 1);
    }
  }

  /// A beam gets the most energy that it has in any event.
  void widen_beams(Beams const& of_event) {
    Beams& beams = sample_.beams;
    for (int side : {0, 1}) {
      beams.energy[side] = std::max(beams.energy[side], of_event.energy[side]);
      if (beams.id[side] == 0) beams.id[side] = of_event.id[side];
    }
  }

  std::vector<std::pair<double, double>> pairs_in(std::string_view words, char const* key) const {
    std::vector<std::pair<double, double>> pairs;
    do {
      auto const first = parse_real(take_word(words));
      auto const second = parse_real(take_word(words));
      if (!first || !second) {
        refuse(fmt::format("its wellspring_{} are not pairs of numbers", key));
      }
      pairs.emplace_back(*first, *second);
    } while (!trimmed(words).empty());
    return pairs;
  }

  void describe_foreign_run(std::string_view cross_sections) {
    // After the first pair come two counts of events, and then a pair for each further weight.
    std::vector<double> numbers;
    while (!trimmed(cross_sections).empty()) {
      numbers.push_back(parse_real(take_word(cross_sections)).value_or(0));
    }
    std::size_t const own = 2 * places_.front() + 2;
    bool const has_own = places_.front() > 0 && own + 1 < numbers.size() && numbers[own] != 0;
    numbers.resize(std::max<std::size_t>(numbers.size(), 2));
    sample_.processes[0] = {numbers[has_own ? own : 0], numbers[has_own ? own + 1 : 1]};

    Beams& beams = sample_.beams;
    if (!(beams.energy[0] > 0 && beams.energy[1] > 0)) {
      refuse("its events have neither beams nor particles of status 1");
    }
    if (beams.id[0] == 0 || beams.id[1] == 0) {
      warn(
          "its events do not say what collided: each gets two incoming particles of number 0, "
          "which share its momentum");
    } else if (std::ranges::any_of(beams.id, pdg::is_parton)) {
      std::ranges::replace_if(beams.id, pdg::is_parton, pdg::proton);
      warn(
          fmt::format("its events start from partons: the beams are taken for protons, with the "
                      "partons' highest energies, {:.6g} and {:.6g} GeV",
                      beams.energy[0], beams.energy[1]));
    }
    omissions_.emplace_back(
        "of these HepMC events, what collides and the final state are kept, but not the particles "
        "between them, the vertices or the generator's own attributes");
  }

  void name_weights(std::vector<std::string> names, std::size_t count) {
    if (count > max_weights) {
      refuse(fmt::format("it has more than the limit of {} weights", max_weights));
    }
    if (names.size() > count && count > 0) {
      refuse(fmt::format("it names {} weights, but its first event has {}", names.size(), count));
    }
    names.resize(std::min(names.size(), count));
    auto const nominal = place_of_nominal(names);
    auto const is_weight = [](auto const& name) {
      return weight_kind(name) != WeightKind::bookkeeping;
    };
    std::size_t const first = std::ranges::find_if(names, is_weight) - names.begin();
    places_ = {nominal.value_or(first < count ? first : 0)};
    if (!nominal && names.size() > 1 && places_.front() < names.size()) {
      warn(
          fmt::format("no weight has a name for the nominal one, such as 'Weight' or 'NOMINAL'; "
                      "'{}' is taken for it",
                      excerpt(names[places_.front()])));
    }
    for (std::size_t i = 0; i < count; ++i) {
      if (i == places_.front()) continue;
      places_.push_back(i);
      bool const is_named = i < names.size() && !names[i].empty();
      sample_.variation_names.push_back(is_named ? names[i] : fmt::format("weight_{}", i));
    }
  }

  void read_lines(Record const& event, std::vector<Particle>& lines) const {
    auto const refuse_event = [&](std::string const& reason) {
      refuse(fmt::format("the event at line {} {}", event.line, reason));
    };
    if (std::max<std::size_t>(event.weights.size(), 1) != sample_.weight_count()) {
      refuse_event("does not have as many weights as the first");
    }
    if (process_of(event) == 0) refuse_event("is of a process that the file does not list");
    if (is_ours()) {
      hepmc::our_lines(event, lines);
    } else {
      hepmc::foreign_lines(event, lines);
    }
    if (lines.size() > max_particles) {
      refuse_event(fmt::format("has more than the limit of {} particles", max_particles));
    }
  }

  /// `weight` counts in our order.
  double weight_of(Record const& event, std::size_t weight) const {
    return event.weights.empty() ? 1 : event.weights[places_[weight]];
  }

  /// 0 if it is not one of the file's.
  int process_of(Record const& event) const {
    if (!is_ours()) return 1;
    auto const found = process_of_id_.find(event.attributes.real("signal_process_id", 0.5));
    return found == process_of_id_.end() ? 0 : found->second;
  }

  /// GenPdfInfo starts with the two partons, their momentum fractions and the scale.
  void read_hard_partons(Record const& event, EventHeader& header) const {
    std::string_view words = event.attributes.text("GenPdfInfo");
    double numbers[5] = {};
    for (double& number : numbers) number = parse_real(take_word(words)).value_or(0);
    if (!(numbers[2] > 0 && numbers[3] > 0 && numbers[4] > 0)) return;
    if (!is_ours()) header.factorisation_scale = event.attributes.real("muf", numbers[4]);
    for (int side : {0, 1}) {
      auto const id = static_cast<int>(std::clamp(numbers[side], -1e9, 1e9));
      header.hard_id[side] = id == 0 ? pdg::gluon : id;
      header.hard_pz[side] =
          as_float((side == 0 ? 1 : -1) * numbers[2 + side] * sample_.beams.energy[side]);
    }
  }

  std::optional<std::uint64_t> parse(TextPiece const& piece, ParsedEvents& parsed) override {
    hepmc::Listing listing{piece, dialect_};
    std::vector<Particle> lines;
    for (Record event; listing.next(event);) read_event(event, lines, parsed);
    return listing.outcome();
  }

  void read_event(Record const& event, std::vector<Particle>& lines, ParsedEvents& parsed) const {
    read_lines(event, lines);
    hepmc::Attributes const& stated = event.attributes;
    double const scale = stated.real("event_scale", 0);
    EventHeader header{.number = number_of(event),
                       .process = process_of(event),
                       .failed = is_ours() && stated.real("failed", 0) != 0,
                       .scale = scale,
                       .factorisation_scale = stated.real("muf", scale),
                       .renormalisation_scale = stated.real("mur", scale),
                       .alpha_qed = stated.real("alphaQED", 0),
                       .alpha_qcd = stated.real("alphaQCD", 0)};
    if (!is_ours() || sample_.is_showered() || sample_.foreign) read_hard_partons(event, header);
    HostEvents& events = parsed.events;
    for (std::size_t i = 0; i < events.weight_count; ++i) {
      events.weights.push_back(factors_[header.process - 1] * weight_of(event, i));
    }
    auto& found = parsed.findings.emplace_back(EventFindings{event.line, weight_of(event, 0)});

    if (header.failed && lines.size() <= 2) lines.clear();
    if (!header.failed && (sample_.foreign || !keeps_numbers_)) adopt(header, lines, found);
    append(header, lines, events);
    if (!is_ours() || !sample_.foreign || !options_.keeps_tags) return;
    std::string tags = stated.long_text("lhe_tags");
    if (!tags.empty() && tags.front() != '\n') tags.insert(0, " ");  // which its line has lost
    set_last_tags(std::move(tags), events);
  }

  hepmc::Dialect dialect_;
  /// In the file, of each of our weights.
  std::vector<std::size_t> places_;
  std::map<double, int> process_of_id_;
  SampleKeys late_keys_;
  bool is_sealed_ = false, has_end_line_ = false;
};

}  // namespace

std::unique_ptr<EventReader> make_hepmc_reader(std::string const& path, ReadFor purpose,
                                               ReaderOptions const& options) {
  return std::make_unique<HepmcReader>(path, purpose, options);
}

}  // namespace wellspring::physics
