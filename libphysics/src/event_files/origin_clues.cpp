#include "origin_clues.hpp"

#include "wellspring/core/text_input.hpp"
#include "wellspring/physics/sample_info.hpp"

namespace wellspring::physics {
namespace {

constexpr char const* powheg = "POWHEG matching";

}  // namespace

void OriginClues::add(std::string_view line) {
  if (line.find("generated with POWHEG") != std::string_view::npos) is_powheg_ = true;
  line = line.substr(0, line.find_first_of("!#"));

  // MadGraph writes "value = key"; POWHEG "key value"; Sherpa "key: value" or "key value".
  if (std::size_t const equals = line.find('='); equals != std::string_view::npos) {
    add_madgraph_setting(trimmed(line.substr(equals + 1)), trimmed(line.substr(0, equals)));
  }
  std::string_view const key = take_word(line);
  std::string_view const value = take_word(line);
  if ((key == "CKKW:" || key == "CKKW") && !value.empty()) merging_ = "CKKW merging";
  if (key == "lhans1") {
    double const id = parse_real(value).value_or(0);
    if (id > 0 && id < 2e9) pdf_id_ = static_cast<int>(id);
  }
}

void OriginClues::add_madgraph_setting(std::string_view key, std::string_view value) {
  double const number = parse_real(value).value_or(0);
  if (key == "parton_shower") subtracted_shower_ = excerpt(value);
  if ((key == "ktdurham" || key == "ptlund") && number > 0) has_merging_cut_ = true;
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
  if (has_merging_cut_ && processes > 1) return "CKKW-L merging";
  return is_powheg_ ? powheg : "";
}

std::string matching_warning(std::string const& matching) {
  if (matching == powheg) {
    return "these are POWHEG events: the shower starts at their scale, as they need, but its kT "
           "is not quite POWHEG's, and no emission is vetoed for the difference";
  }
  if (matching == complete_events) {
    return "these events come from another program's HepMC3 file: if it has showered them already, "
           "they radiate twice";
  }
  return "these events were made for " + excerpt(matching) +
         ", which this shower does not carry out: emissions are counted twice or missed, so the "
         "results do not have that method's accuracy";
}

}  // namespace wellspring::physics
