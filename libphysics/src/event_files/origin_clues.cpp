#include "origin_clues.hpp"

#include <algorithm>

#include "line_order.hpp"
#include "wellspring/core/detail/hash.hpp"
#include "wellspring/core/detail/text_input.hpp"
#include "wellspring/physics/event_reader.hpp"

namespace wellspring::physics {
namespace {

constexpr char const* ckkwl_merging = "CKKW-L merging";

/// Every hadronised sample has some. The decay of a tau has them too, but that has a mother.
bool is_pion(int id) { return pdg::magnitude(id) == 211; }

}  // namespace

void OriginClues::add(std::string_view line) {
  for (char const* banner : {"generated with POWHEG", "powheg.input"}) {
    if (line.find(banner) != std::string_view::npos) is_powheg_ = true;
  }
  line = line.substr(0, line.find_first_of("!#"));

  // MadGraph writes "value = key"; POWHEG "key value"; Sherpa "key: value" or "key value".
  if (std::size_t const equals = line.find('='); equals != std::string_view::npos) {
    add_madgraph_setting(lower_case(trimmed(line.substr(equals + 1))),
                         trimmed(line.substr(0, equals)));
  }
  std::string_view const key = take_word(line);
  std::string_view const value = take_word(line);
  if ((key == "CKKW:" || key == "CKKW") && !value.empty()) merging_ = "CKKW merging";
  if (value.find("MC@NLO") != std::string_view::npos && lower_case(key).starts_with("nlo_")) {
    subtracted_shower_ = "Sherpa";
  }
  if (key == "lhans1") {
    double const id = parse_real(value).value_or(0);
    if (id > 0 && id < 2e9) pdf_id_ = static_cast<int>(id);
  }
}

void OriginClues::add_madgraph_setting(std::string_view key, std::string_view value) {
  double const number = parse_real(value).value_or(0);
  if (key == "parton_shower") subtracted_shower_ = excerpt(value);
  if ((key == "ktdurham" || key == "ptlund") && number > 0) has_merging_cut_ = true;
  if (key == "event_norm") {
    std::string const norm = lower_case(value);
    weights_have_no_unit_ =
        norm.find("sum") != std::string::npos || norm.find("unit") != std::string::npos;
  }
  if (key != "ickkw") return;
  if (number == 1) merging_ = "MLM merging";
  if (number == 2) merging_ = "CKKW merging";
  if (number == 3) merging_ = "FxFx merging";
  if (number == 4) merging_ = "UNLOPS merging";
}

std::string OriginClues::matching(std::size_t processes) const {
  if (!subtracted_shower_.empty()) {
    return (merging_.empty() ? "" : merging_ + " and ") + "MC@NLO matching to " +
           subtracted_shower_;
  }
  if (!merging_.empty()) return merging_;
  // With one process, it is a cut like any other.
  if (has_merging_cut_ && processes > 1) return ckkwl_merging;
  return is_powheg_ ? powheg_matching : "";
}

EventClue clue_of(std::vector<Particle> const& lines) {
  if (std::ranges::count(lines, Status::incoming, &Particle::status) != 2) return {};
  EventClue clue{.is_valid = true};
  for (Particle const& line : lines) {
    if (line.status != Status::outgoing) continue;
    bool const has_mother = line.mother1 > 0 && line.mother1 <= std::ssize(lines);
    Status const source = has_mother ? lines[line.mother1 - 1].status : Status::incoming;
    if (source == beam_line) continue;
    clue.has_hadrons = clue.has_hadrons || (source == Status::incoming && is_pion(line.id));
    bool const is_jet = is_light_parton(line.id);
    if (is_jet && source == Status::incoming) {
      ++clue.jets;
    } else {  // a sum, so that the order does not matter
      clue.rest += mix_bits(static_cast<std::uint64_t>(is_jet ? pdg::gluon : line.id));
    }
  }
  return clue;
}

void EventClues::add(EventClue const& clue) {
  if (!clue.is_valid) return;
  has_hadrons_ = has_hadrons_ || clue.has_hadrons;
  constexpr std::size_t most_final_states = 1 << 16;
  if (jets_beside_.size() < most_final_states) jets_beside_.try_emplace(clue.rest, clue.jets);
  auto const seen = jets_beside_.find(clue.rest);
  overlap_ = overlap_ || (seen != jets_beside_.end() && seen->second != clue.jets);
}

std::string EventClues::matching() const {
  return has_hadrons_ ? complete_events : overlap_ ? overlapping_jets : "";
}

bool is_tree_level(ForeignOrigin const& origin) {
  return origin.matching.empty() || origin.matching == ckkwl_merging ||
         origin.matching == overlapping_jets;
}

std::set<FinalState> final_states_of(HostEvents const& events) {
  std::set<FinalState> found;
  for (std::size_t i = 0; i < events.size(); ++i) {
    auto const particles = events.view().particles(i);
    EventClue const clue = clue_of({particles.begin(), particles.end()});
    if (clue.is_valid) found.emplace(clue.rest, clue.jets);
  }
  return found;
}

std::string reason_not_to_shower(SampleInfo const& sample) {
  if (!sample.foreign) return "";
  std::string const& matching = sample.foreign->matching;
  if (matching.empty() || matching == powheg_matching) return "";
  if (matching == complete_events) {
    return "another program has showered these events already, so they would radiate twice. To "
           "analyse them as they are, set shower.enabled=false";
  }
  if (is_tree_level(*sample.foreign)) {
    return "these events have one process with different numbers of jets, as for merging or NLO "
           "matching, so a plain shower would count the extra jets twice. If they are tree-level "
           "events, set merging.jets and merging.scale";
  }
  return "these events were made for " + excerpt(matching) +
         ", which this shower does not carry out: it would count emissions twice, or miss them. "
         "Use the shower that they were made for";
}

}  // namespace wellspring::physics
