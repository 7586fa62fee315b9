#include "madgraph_cuts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <sstream>

#include "wellspring/core/detail/text_input.hpp"

namespace wellspring::run {
namespace {

constexpr char const* jet_note = "tightest_jet_cut";
constexpr char const* decay_note = "decay_cut";
constexpr char const* flavours_note = "jet_flavours";

/// The process card and the run card in a Les Houches header.
class Cards {
 public:
  explicit Cards(std::string const& header) {
    std::istringstream lines{lower_case(header)};
    for (std::string text; std::getline(lines, text);) {
      std::string_view const line =
          trimmed(std::string_view{text}.substr(0, text.find_first_of("!#")));
      if (line.starts_with("generate ") || line.starts_with("add process ")) {
        add_process(line);
      } else if (std::size_t const equals = line.find('='); equals != std::string_view::npos) {
        values_[std::string{trimmed(line.substr(equals + 1))}] = trimmed(line.substr(0, equals));
      }
    }
  }

  /// Of a line "value = key"; empty if there is none.
  std::string text(char const* key) const { return values_.contains(key) ? values_.at(key) : ""; }
  double number(char const* key) const { return parse_real(text(key)).value_or(0); }
  /// Whether a process has one of these particles before any decay.
  bool makes(std::initializer_list<char const*> names) const {
    return std::ranges::any_of(names, [&](char const* name) { return made_.contains(name); });
  }

 private:
  void add_process(std::string_view line) {
    line = line.substr(0, line.find_first_of(",/$"));
    // A header that is stored as XML may have its arrows escaped, as "&gt;".
    line.remove_prefix(line.find_last_of(">;") + 1);
    for (auto name = take_word(line); !name.empty(); name = take_word(line)) made_.emplace(name);
  }

  std::map<std::string, std::string> values_;
  std::set<std::string> made_;
};

/// Such a cut's value is a dictionary, as in {6: 100}.
bool is_by_particle(std::string_view key) { return key.ends_with("_pdg"); }

/// Old run cards turn an upper limit off with a value that no event reaches.
bool is_on(Cards const& cards, char const* key, double sqrt_s) {
  std::string_view const name = key;
  if (is_by_particle(name)) return cards.text(key).find(':') != std::string::npos;
  double const unreachable = name.starts_with("dr") ? 100 : sqrt_s;
  return cards.number(key) > 0 && !(name.ends_with("max") && cards.number(key) >= unreachable);
}

bool merging_cut_takes_tops(Cards const& cards) {
  std::string list = cards.text("pdgs_for_merging_cut");
  std::ranges::replace_if(list, [](char c) { return c < '0' || c > '9'; }, ' ');
  return cards.makes({"t", "t~"}) && (' ' + list + ' ').find(" 6 ") != std::string::npos;
}

}  // namespace

MadGraphCuts::MadGraphCuts(physics::SampleInfo const& foreign) {
  if (foreign.provenance && foreign.provenance->notes.contains(jet_note)) {
    auto notes = foreign.provenance->notes;
    std::string_view note = notes[jet_note];
    reach = parse_real(take_word(note)).value_or(0);
    jet_cut = trimmed(note);
    decay_cut = notes[decay_note];
    flavours = notes[flavours_note] == "3" ? 3 : notes[flavours_note] == "4" ? 4 : 5;
    return;
  }
  Cards const cards{foreign.foreign->header};
  auto const describe = [&](char const* key) {
    return is_by_particle(key) ? fmt::format("{} = {}", key, excerpt(cards.text(key)))
                               : fmt::format("{} = {}", key, cards.number(key));
  };
  bool const has_decaying = cards.makes({"t", "t~", "z", "w+", "w-"});
  bool const cuts_decays = cards.text("cut_decays").find('t') != std::string::npos;
  bool const hadronic = foreign.beams.has_hadron();
  bool const cuts_leptons = hadronic && (!has_decaying || cuts_decays);

  double const any_scale = foreign.beams.sqrt_s();
  auto const offer = [&](char const* key, double its_reach) {
    if (!(is_on(cards, key, any_scale) && its_reach > reach)) return;
    reach = its_reach;
    jet_cut = describe(key);
  };
  for (char const* key : {"ptj", "ptj1min", "ptj2min", "ptj3min", "ptj4min", "xptj", "htjmin",
                          "ht2min", "ht3min", "ht4min"}) {
    offer(key, hadronic ? cards.number(key) : any_scale);
  }
  for (char const* key : {"xqcut", "ktdurham", "mmjj"}) offer(key, cards.number(key));
  for (char const* key : {"ptlund", "ptjmax", "ptj1max", "ptj2max", "ptj3max", "ptj4max", "htjmax",
                          "ht2max", "ht3max", "ht4max", "ihtmin", "ihtmax", "mmjjmax", "drjjmax",
                          "etajmin", "xetamin", "deltaeta"}) {
    offer(key, any_scale);
  }
  if (cuts_leptons) offer("drjl", any_scale);
  if (hadronic) offer("dparameter", cards.number("ktdurham") * cards.number("dparameter"));
  // So loose a cut only guards the integration: it needs a pT of 20 times the merging scale.
  if (cards.number("drjj") > 0.05) offer("drjj", any_scale);
  offer("etaj", any_scale / 2 / std::cosh(cards.number("etaj")));
  if (cards.number("ktdurham") > 0 && merging_cut_takes_tops(cards)) {
    reach = any_scale;
    jet_cut = "ktdurham, with the top's 6 in pdgs_for_merging_cut,";
  }

  auto const find_decay_cut = [&](std::initializer_list<char const*> keys) {
    auto const* const key =
        std::ranges::find_if(keys, [&](auto k) { return is_on(cards, k, any_scale); });
    if (key != keys.end()) decay_cut = describe(*key);
  };
  if (cuts_decays && cards.makes({"t", "t~"}))
    find_decay_cut({"ptj", "ptb", "etab", "drbb", "drbj", "drbl", "mmll"});
  if (cuts_leptons) find_decay_cut({"ptl", "ptlmax", "xptl", "etal", "etalmin", "drll", "drllmax"});
  // These apply whatever cut_decays says.
  if (hadronic) {
    find_decay_cut({"misset", "missetmax", "ptllmin", "ptllmax", "ptl1min", "ptl2min", "ptl1max",
                    "ptl2max", "ptheavy", "pt_min_pdg", "pt_max_pdg", "eta_min_pdg", "eta_max_pdg",
                    "mxx_min_pdg"});
  }

  double const heaviest = cards.number("maxjetflavor");
  if (heaviest == 3 || heaviest == 4) flavours = static_cast<int>(heaviest);
}

void MadGraphCuts::join(MadGraphCuts const& file, bool has_jets) {
  if (decay_cut.empty()) decay_cut = file.decay_cut;
  if (!has_jets) return;
  flavours = std::min(flavours, file.flavours);
  if (file.reach > reach) {
    reach = file.reach;
    jet_cut = file.jet_cut;
  }
}

void MadGraphCuts::record(physics::SampleInfo& stack) const {
  auto& notes = stack.provenance->notes;
  notes[jet_note] = fmt::format("{} {}", reach, jet_cut);
  notes[flavours_note] = std::to_string(flavours);
  if (!decay_cut.empty()) notes[decay_note] = decay_cut;
}

}  // namespace wellspring::run
