#include <HepMC3/GenParticle.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "conventions.hpp"
#include "event_files/event_tags.hpp"
#include "event_files/formats.hpp"
#include "event_files/origin_clues.hpp"
#include "event_files/sample_keys.hpp"
#include "event_files/weight_survey.hpp"
#include "event_lines.hpp"
#include "listing.hpp"
#include "wellspring/core/text_input.hpp"
#include "wellspring/physics/weights.hpp"

namespace wellspring::physics {
namespace {

using hepmc::real_attribute;
using HepMC3::GenEvent;

std::uint64_t number_of(GenEvent const& event) {
  return whole_number(event.attribute_as_string("full_event_number"))
      .value_or(std::max(event.event_number(), 0));
}

/// Of an event or of the run.
std::string long_attribute(auto const& owner, std::string const& name) {
  std::string text;
  for (std::size_t i = 0;; ++i) {
    std::string const piece = owner.attribute_as_string(hepmc::name_of_piece(name, i));
    if (piece.empty()) return text;
    text += piece;
  }
}

/// The attributes wellspring_*.
SampleKeys keys_in(auto const& owner) {
  constexpr std::string_view prefix = "wellspring_";
  SampleKeys keys;
  for (auto const& name : owner.attribute_names()) {
    if (!name.starts_with(prefix) || !is_plain_key(name.substr(prefix.size()))) continue;
    keys[name.substr(prefix.size())] = long_attribute(owner, name);
  }
  return keys;
}

/// As in Rivet, an empty name goes
/// before the others that mean the nominal weight.
std::optional<std::size_t> place_of_nominal(std::vector<std::string> const& names) {
  auto found = std::ranges::find(names, "");
  if (found == names.end()) found = std::ranges::find_if(names, names_nominal_weight);
  return found == names.end() ? std::nullopt : std::optional<std::size_t>{found - names.begin()};
}

/// Reads the file twice, since the cross section is that of its last event.
class HepmcReader final : public EventReader {
 public:
  HepmcReader(std::string const& path, ReadFor purpose)
      : EventReader{path, "HepMC3", purpose}, listing_{path} {
    survey();
  }

  HostEvents read(std::size_t count) override {
    HostEvents events{.weight_count = sample_.weight_count()};
    for (GenEvent event; events.size() < count && next_event_ < sample_.events; ++next_event_) {
      if (!listing_.next(event)) listing_.refuse("it has changed while it was read");
      read_event(event, events);
    }
    return events;
  }

 private:
  void survey() {
    hepmc::Listing listing{path_};
    GenEvent event;
    if (!listing.next(event)) listing.refuse("it has no events");
    if (listing.is_version_2()) format_ = "HepMC2";
    read_run(event);
    name_weights(listing.weight_names(event.weights().size()), event.weights().size());
    WeightSurvey weights{sample_.processes.size()};
    NumberSurvey numbers;
    EventClues clues;
    std::string cross_sections;
    SampleKeys late;
    bool is_showered = false;
    do {
      require_whole(event, listing);
      auto const lines = lines_of(event);
      weights.add(process_of(event), weight_of(event, 0), 1, lines.size());
      numbers.add(number_of(event));
      if (is_ours()) {
        late = keys_in(event);
        overweights_ = {whole_number(event.attribute_as_string("overweight_events")).value_or(0),
                        real_attribute(event, "overweight_share", 0)};
      } else {
        widen_beams(event, lines);
        is_showered = is_showered || hepmc::is_showered(event);
        if (auto text = event.attribute_as_string("GenCrossSection"); !text.empty()) {
          cross_sections = std::move(text);
        }
      }
      if (sample_.foreign) clues.add(lines);
    } while (listing.next(event));

    take_late_keys(late, sample_);
    if (!is_ours()) describe_foreign_run(cross_sections);
    // Other programs' weights have no stated unit, as in the accord's strategy 3.
    take(weights.normalise(
        sample_, {.strategy = is_ours() ? weight_strategy : -3, .is_sealed = is_sealed_}, path_));
    take_matching(is_showered ? complete_events : clues.matching());
    keeps_numbers_ = is_ours() && numbers.rise();
    sample_.numbers = keeps_numbers_ ? numbers.range() : NumberRange{0, sample_.events};
    if (!listing.has_end_line()) {
      note_missing_end(
          std::string{listing.is_version_2() ? hepmc::end_of_version_2 : hepmc::end_of_listing});
    }
  }

  bool is_ours() const { return sample_.provenance.has_value(); }

  std::vector<Particle> lines_of(GenEvent const& event) const {
    return is_ours() ? hepmc::our_lines(event) : hepmc::foreign_lines(event);
  }

  void read_run(GenEvent const& first) {
    sample_.beams = {.id = {0, 0}};
    SampleKeys keys = keys_in(*first.run_info());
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
    widen_beams(first, {});
    if (std::string const energies = take_key("beam_energies"); !energies.empty()) {
      std::tie(sample_.beams.energy[0], sample_.beams.energy[1]) =
          pairs_in(energies, "beam_energies").front();
    }
    take_keys(std::move(keys), sample_, path_);
    for (int const id : process_ids(sample_)) {
      process_of_id_.emplace(id, static_cast<int>(process_of_id_.size()) + 1);
    }
  }

  std::vector<std::pair<double, double>> pairs_in(std::string_view words, char const* key) const {
    std::vector<std::pair<double, double>> pairs;
    do {
      auto const first = parse_real(take_word(words));
      auto const second = parse_real(take_word(words));
      if (!first || !second) {
        listing_.refuse(fmt::format("its wellspring_{} are not pairs of numbers", key));
      }
      pairs.emplace_back(*first, *second);
    } while (!trimmed(words).empty());
    return pairs;
  }

  /// A beam gets the most energy that it has in any event. `lines` stand in for missing beams.
  void widen_beams(GenEvent const& event, std::vector<Particle> const& lines) {
    auto beams = hepmc::beams_of(event);
    if (!beams.empty() && beams[0]->momentum().pz() < beams[1]->momentum().pz()) {
      std::swap(beams[0], beams[1]);
    }
    for (std::size_t side = 0; side < 2 && !(beams.empty() && lines.empty()); ++side) {
      double& energy = sample_.beams.energy[side];
      energy =
          std::max(energy, beams.empty() ? lines[side].momentum.e : beams[side]->momentum().e());
      if (sample_.beams.id[side] == 0 && !beams.empty())
        sample_.beams.id[side] = beams[side]->pid();
    }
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
      listing_.refuse("its events have neither beams nor particles of status 1");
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
      listing_.refuse(fmt::format("it has more than the limit of {} weights", max_weights));
    }
    if (names.size() > count && count > 0) {
      listing_.refuse(
          fmt::format("it names {} weights, but its first event has {}", names.size(), count));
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

  void require_whole(GenEvent const& event, hepmc::Listing const& listing) const {
    auto const refuse = [&](std::string const& reason) {
      listing.refuse(fmt::format("the event at line {} {}", listing.line(), reason));
    };
    if (std::max<std::size_t>(event.weights().size(), 1) != sample_.weight_count()) {
      refuse("does not have as many weights as the first");
    }
    if (process_of(event) == 0) refuse("is of a process that the file does not list");
    auto const is_final = [](auto const& line) { return line->status() == hepmc::final_status; };
    auto const kept =
        is_ours() ? std::ssize(event.particles()) - 4
                  : std::count_if(event.particles().begin(), event.particles().end(), is_final) + 4;
    if (std::cmp_greater(kept, max_particles)) {
      refuse(fmt::format("has more than the limit of {} particles", max_particles));
    }
  }

  /// `weight` counts in our order.
  double weight_of(GenEvent const& event, std::size_t weight) const {
    return event.weights().empty() ? 1 : event.weights()[places_[weight]];
  }

  /// 0 if it is not one of the file's.
  int process_of(GenEvent const& event) const {
    if (!is_ours()) return 1;
    auto const found = process_of_id_.find(real_attribute(event, "signal_process_id", 0.5));
    return found == process_of_id_.end() ? 0 : found->second;
  }

  /// GenPdfInfo starts with the two partons, their momentum fractions and the scale.
  void read_hard_partons(GenEvent const& event, EventHeader& header) const {
    std::string const text = event.attribute_as_string("GenPdfInfo");
    std::string_view words = text;
    double numbers[5] = {};
    for (double& number : numbers) number = parse_real(take_word(words)).value_or(0);
    if (!(numbers[2] > 0 && numbers[3] > 0 && numbers[4] > 0)) return;
    if (!is_ours()) header.factorisation_scale = real_attribute(event, "muf", numbers[4]);
    for (int side : {0, 1}) {
      auto const id = static_cast<int>(std::clamp(numbers[side], -1e9, 1e9));
      header.hard_id[side] = id == 0 ? pdg::gluon : id;
      header.hard_pz[side] =
          as_float((side == 0 ? 1 : -1) * numbers[2 + side] * sample_.beams.energy[side]);
    }
  }

  void read_event(GenEvent const& event, HostEvents& events) {
    require_whole(event, listing_);
    double const scale = real_attribute(event, "event_scale", 0);
    EventHeader header{.number = keeps_numbers_ ? number_of(event) : next_event_,
                       .process = process_of(event),
                       .failed = is_ours() && real_attribute(event, "failed", 0) != 0,
                       .scale = scale,
                       .factorisation_scale = real_attribute(event, "muf", scale),
                       .renormalisation_scale = real_attribute(event, "mur", scale),
                       .alpha_qed = real_attribute(event, "alphaQED", 0),
                       .alpha_qcd = real_attribute(event, "alphaQCD", 0)};
    if (!is_ours() || sample_.is_showered() || sample_.foreign) read_hard_partons(event, header);
    for (std::size_t i = 0; i < events.weight_count; ++i) {
      events.weights.push_back(factors_[header.process - 1] * weight_of(event, i));
    }
    sum_of_weights_ += weight_of(event, 0);

    auto lines = lines_of(event);
    if (header.failed && lines.size() <= 2) lines.clear();
    if (!header.failed && (sample_.foreign || !keeps_numbers_)) {
      adopt(header, lines, fmt::format("line {}", listing_.line()));
    }
    append(header, lines, events);
    if (!is_ours() || !sample_.foreign) return;
    std::string tags = long_attribute(event, "lhe_tags");
    if (!tags.empty() && tags.front() != '\n') tags.insert(0, " ");  // which its line has lost
    set_last_tags(std::move(tags), events);
  }

  hepmc::Listing listing_;
  /// In the file, of each of our weights.
  std::vector<std::size_t> places_;
  std::map<double, int> process_of_id_;
  bool is_sealed_ = false, keeps_numbers_ = false;
  std::uint64_t next_event_ = 0;
};

}  // namespace

std::unique_ptr<EventReader> make_hepmc_reader(std::string const& path, ReadFor purpose) {
  return std::make_unique<HepmcReader>(path, purpose);
}

}  // namespace wellspring::physics
