#include "suggestions.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "wellspring/core/detail/edit_distance.hpp"
#include "wellspring/core/detail/text_input.hpp"

namespace wellspring::run {
namespace {

using NameWords = std::vector<std::string>;

NameWords words_of(std::string_view name) {
  NameWords words(1);
  for (char const c : name) {
    if (c == '_' || c == '-') {
      words.emplace_back();
    } else {
      words.back() += c;
    }
  }
  return words;
}

std::string joined(NameWords const& words) {
  return std::accumulate(words.begin(), words.end(), std::string{});
}

/// One letter tells short words apart, as in pt and ht, mll and mjj, or jet and bjet. So these may
/// only have their letters swapped or doubled, or take a plural.
bool is_slip_for(std::string const& typed, std::string const& word) {
  if (typed == word || typed == word + 's') return true;
  if (edit_distance(typed, word) <= 2 && std::ranges::is_permutation(typed, word)) return true;
  if (word.size() > 3) {
    bool const has_digit = typed.find_first_of("0123456789") != std::string::npos;
    return !has_digit && edit_distance(typed, word) <= (word.size() > 7 ? 2U : 1U);
  }
  auto const without_doubles = [](std::string text) {
    text.erase(std::ranges::unique(text).begin(), text.end());
    return text;
  };
  return without_doubles(typed) == without_doubles(word);
}

bool is_slip_for(NameWords const& typed, NameWords const& name) {
  auto const is_slip = [](auto const& a, auto const& b) { return is_slip_for(a, b); };
  return joined(typed) == joined(name) || std::ranges::is_permutation(typed, name) ||
         std::ranges::equal(typed, name, is_slip);
}

/// As alpha_s for alpha_s_mz, or jet_pt_min for jet_pt.
bool is_other_form_of(NameWords typed, NameWords const& name) {
  if (typed.size() > 1 && typed.size() + 1 == name.size()) {
    return std::equal(typed.begin(), typed.end(), name.begin());
  }
  std::erase(typed, name.back() == "eta" ? "max" : "min");
  return typed == name;
}

/// MadGraph's run card has lines of the form "value = key ! comment".
bool sets_madgraph_key(std::string_view line, std::string_view key) {
  line = line.substr(0, line.find('!'));
  auto const place = line.find('=');
  if (place == std::string_view::npos) return false;
  line.remove_prefix(place + 1);
  return take_word(line) == key;
}

}  // namespace

std::string intended_key(std::vector<Key> const& keys, std::string_view name) {
  std::string const typed = lower_case(excerpt(name));
  auto const [typed_section, typed_key] = split_name(typed);
  NameWords const words = words_of(typed_key);
  std::string best;
  std::pair<bool, std::size_t> best_rank{true, SIZE_MAX};
  for (Key const& key : keys) {
    auto const [section, within] = split_name(key.name);
    bool const is_at_home = is_slip_for(words_of(typed_section), words_of(section));
    if (!is_slip_for(words, words_of(within)) &&
        !(is_at_home && is_other_form_of(words, words_of(within)))) {
      continue;
    }
    std::pair const rank{!is_at_home, edit_distance(typed_key, within)};
    if (rank >= best_rank) continue;
    best = key.name;
    best_rank = rank;
  }
  return best;
}

std::string intended_section(std::vector<Key> const& keys, std::string_view name) {
  NameWords const typed = words_of(lower_case(excerpt(name)));
  for (Key const& key : keys) {
    auto const section = split_name(key.name).first;
    if (!section.empty() && is_slip_for(typed, words_of(section))) return std::string{section};
  }
  return "";
}

bool is_madgraph_card(std::string_view text) {
  std::string const lower = lower_case(text);
  TextLines lines{lower, ""};
  while (auto const next = lines.next()) {
    std::string_view line = *next;
    for (char const* const key : {"nevents", "ebeam1", "lpp1", "run_tag", "pdlabel", "ptj"}) {
      if (sets_madgraph_key(line, key)) return true;
    }
    auto const first = take_word(line);
    auto const second = take_word(line);
    if ((first == "block" && (second == "mass" || second == "sminputs")) ||
        (first == "import" && second == "model") || (first == "generate" && second != "=")) {
      return true;
    }
  }
  return false;
}

}  // namespace wellspring::run
