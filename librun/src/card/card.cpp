#include "wellspring/run/card.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "built_in_cards.hpp"
#include "key.hpp"
#include "migration.hpp"
#include "suggestions.hpp"
#include "wellspring/core/detail/text_input.hpp"
#include "wellspring/core/error.hpp"
#include "wellspring/processes/from_madgraph.hpp"

namespace wellspring::run {
namespace {

constexpr std::string_view total_energy = "beams.sqrt_s";
constexpr std::string_view beam_energies = "beams.energies";
constexpr std::string_view shower_preset = "shower.preset";

[[noreturn]] void refuse_unknown(std::vector<Key> const& keys, Entry const& entry) {
  std::string const intended = intended_key(keys, entry.name);
  throw InputError(fmt::format(
      "{}: unknown key '{}'; {}", entry.place, excerpt(entry.name),
      intended.empty() ? "docs/card.md lists the keys" : "did you mean '" + intended + "'?"));
}

void check_empty_section(std::vector<Key> const& keys, Entry const& entry) {
  std::string const intended = intended_section(keys, entry.name);
  if (!intended.empty() && intended == entry.name) return;
  throw InputError(fmt::format(
      "{}: unknown section [{}]; {}", entry.place, excerpt(entry.name),
      intended.empty() ? "docs/card.md lists the sections" : "did you mean [" + intended + "]?"));
}

std::string describe(Value const& value) {
  if (auto const* text = std::get_if<std::string>(&value.data)) {
    return "the text \"" + excerpt(*text) + '"';
  }
  if (auto const* list = std::get_if<Value::List>(&value.data)) {
    std::string items;
    for (auto const& item : *list) items += (items.empty() ? "" : ", ") + describe(item);
    return fmt::format("[{}]", excerpt(items));
  }
  if (auto const* flag = std::get_if<bool>(&value.data)) return fmt::format("{}", *flag);
  if (auto const* real = std::get_if<double>(&value.data)) return fmt::format("{}", *real);
  if (auto const* whole = std::get_if<std::int64_t>(&value.data)) return std::to_string(*whole);
  if (std::holds_alternative<Value::Table>(value.data)) return "a table";
  return std::get<Value::Other>(value.data).is_section ? "a section" : "a date or time";
}

/// The two ways to give the beams' energy are one setting.
bool same_setting(std::string_view a, std::string_view b) {
  auto const canonical = [](std::string_view name) {
    return name == total_energy ? beam_energies : name;
  };
  return canonical(a) == canonical(b);
}

/// A written card spells out its preset's values, and those must not override another preset.
void drop_values_of_preset(std::vector<Entry>& entries) {
  auto const named = std::ranges::find(entries, shower_preset, &Entry::name);
  if (named == entries.end()) return;
  Value const preset = named->value;
  std::erase_if(entries, [&](Entry const& entry) {
    if (!entry.name.starts_with("shower.") || entry.place == "--set") return false;
    Card card;
    auto const keys = keys_of(card);
    auto const key = std::ranges::find(keys, entry.name, &Key::name);
    if (key == keys.end() || !std::ranges::find(keys, shower_preset, &Key::name)->read(preset)) {
      return false;
    }
    std::string const usual = key->write();
    return key->read(entry.value) && key->write() == usual;
  });
}

/// Single keys override a preset, wherever they stand.
void put_preset_first(std::vector<Entry>& entries) {
  std::ranges::stable_partition(entries,
                                [](Entry const& entry) { return entry.name == shower_preset; });
}

void apply(std::string_view change, std::vector<Key> const& keys, std::vector<Entry>& entries) {
  auto const equals = change.find('=');
  std::string_view const text = trimmed(change.substr(std::min(equals, change.size() - 1) + 1));
  if (equals == std::string_view::npos || text.empty() || text.size() > max_card_bytes) {
    throw InputError(
        fmt::format("--set is given '{}'; it needs section.key=value", excerpt(change)));
  }
  Entry entry{std::string{trimmed(change.substr(0, equals))}, parse_loose_value(text), "--set"};
  if (std::ranges::find(keys, entry.name, &Key::name) == keys.end()) refuse_unknown(keys, entry);
  if (entry.name == shower_preset) drop_values_of_preset(entries);
  std::erase_if(entries, [&](Entry const& old) { return same_setting(old.name, entry.name); });
  if (text != "default") entries.push_back(std::move(entry));
}

std::string toml_of(std::vector<Key> const& keys) {
  std::string text;
  std::string current_section;
  for (Key const& key : keys) {
    if (!key.write) continue;
    auto const [section, name] = split_name(key.name);
    if (section != current_section) text += fmt::format("\n[{}]\n", section);
    current_section = section;
    std::string const value = key.write();
    text += value.empty() ? fmt::format("# {} is not set\n", name)
                          : fmt::format("{} = {}\n", name, value);
  }
  return text;
}

/// Outputs store the card with every setting written out, and must be able to read it again.
void require_storable(std::vector<Key> const& keys, std::string const& source) {
  constexpr std::size_t room = 4096;  // for what later stages and merges add
  std::size_t const size = toml_of(keys).size();
  if (size + room <= max_card_bytes) return;
  throw InputError(
      fmt::format("with all its settings written out, {} has {} bytes; the limit is {}", source,
                  size, max_card_bytes - room));
}

void take_merging_defaults(std::vector<Entry> const& entries, Card& card) {
  auto const lacks = [&](char const* key) {
    return std::ranges::count(entries, key, &Entry::name) == 0;
  };
  // Measuring the survival rate to 1e-3 takes a million further events.
  if (lacks("integration.precision")) card.integration.precision = 3e-3;
  // A biased sample is weighted anyway, and its tails with many jets are slow to unweight.
  if (lacks("integration.overweight_share") &&
      card.process.bias.variable != processes::BiasVariable::none) {
    card.integration.overweight_share = 0.01;
  }
}

Card card_of(std::vector<Entry> entries, std::string const& source,
             std::vector<std::string> const& changes) {
  Card card;
  auto const keys = keys_of(card);
  for (auto const& change : changes) apply(change, keys, entries);
  put_preset_first(entries);
  for (auto entry = entries.begin(); entry != entries.end(); ++entry) {
    read_entry(keys, *entry);
    auto const twin = std::find_if(entries.begin(), entry, [&](Entry const& other) {
      return same_setting(other.name, entry->name);
    });
    if (twin != entry) {
      throw InputError(fmt::format("{}: {} and {} say the same thing; give one of them",
                                   entry->place, twin->name, entry->name));
    }
  }
  if (card.merging.jets) take_merging_defaults(entries, card);
  bool const has_energy = std::ranges::any_of(
      entries, [](Entry const& entry) { return same_setting(entry.name, beam_energies); });
  processes::BeamType const type = card.process.beams.type;
  if ((type == processes::BeamType::ee || type == processes::BeamType::ep) && !has_energy) {
    throw InputError(fmt::format("{}: {} beams need {} or {}", source,
                                 type == processes::BeamType::ee ? "ee" : "ep", total_energy,
                                 beam_energies));
  }
  return card;
}

/// Any hard events may be merged. Their stage checks that they cover what is asked for.
bool applies_to_event_files(Key const& key) {
  return key.stage == RunStage::shower || key.name == "merging.jets" || key.name == "merging.scale";
}

bool applies_to_foreign_events(Key const& key) {
  return applies_to_event_files(key) || key.name == "beams.pdf";
}

std::vector<Entry> entries_in_text(std::string_view text, std::string const& source) {
  if (text.size() > max_card_bytes) {
    throw InputError(
        fmt::format("{} has {} bytes; the limit is {}", source, text.size(), max_card_bytes));
  }
  try {
    return parse_entries(with_plain_spaces(text), source);
  } catch (InputError const&) {
    if (!is_madgraph_card(text)) throw;
    throw InputError(fmt::format(
        "{} is one of MadGraph's cards, and ours are TOML: docs/from_madgraph.md, \"Coming from "
        "MadGraph\", gives our key for each of its settings",
        source));
  }
}

/// A file takes precedence over a built-in card of its name.
std::string text_of_card(std::string const& path) {
  std::error_code unreadable;
  if (!std::filesystem::is_regular_file(path, unreadable)) {
    std::string const stem = std::filesystem::path{path}.stem().string();
    for (auto const& [name, text] : built_in_cards()) {
      if (name == path) return std::string{text};
      if (name != stem) continue;
      throw InputError(
          fmt::format("cannot read {}: there is no such file. For the built-in card, give just {}",
                      path, name));
    }
  }
  return read_text_file(path, max_card_bytes);
}

/// A path in a card starts from the card's folder.
std::vector<Entry> entries_in_file(std::string const& path) {
  auto entries = entries_in_text(text_of_card(path), path);
  for (Entry& entry : entries) {
    auto* const text = std::get_if<std::string>(&entry.value.data);
    if (entry.name != "model.parameter_card" || text == nullptr) continue;
    *text = (std::filesystem::path{path}.parent_path() / trimmed(*text)).string();
  }
  return entries;
}

/// A mistake in [analysis] must show before the integration, whether or not this run has
/// histograms.
Card checked(Card card, std::string const& source) {
  if (card.analysis == analysis::Settings{} && card.process.cuts.require.empty()) return card;
  require_storable(keys_of(card), source);
  analysis::check(card.analysis, card.process.beams.type != processes::BeamType::ee);
  return card;
}

}  // namespace

void read_entry(std::vector<Key> const& keys, Entry const& entry) {
  auto const key = std::ranges::find(keys, entry.name, &Key::name);
  if (key == keys.end()) {
    auto const* other = std::get_if<Value::Other>(&entry.value.data);
    if (other == nullptr || !other->is_section || !split_name(entry.name).first.empty()) {
      refuse_unknown(keys, entry);
    }
    return check_empty_section(keys, entry);
  }
  try {
    if (key->read(entry.value)) return;
  } catch (ValueError const& error) {
    throw InputError(fmt::format("{}: {} {}", entry.place, entry.name, error.problem));
  }
  throw InputError(fmt::format("{}: {} is {}; it must be {}", entry.place, entry.name,
                               describe(entry.value), key->wanted));
}

Card parse_card(std::string_view text, std::string const& source,
                std::vector<std::string> const& changes) {
  return checked(card_of(entries_in_text(text, source), source, changes), source);
}

Card stored_card(std::string_view text, std::string const& source) {
  return card_of(migrated(entries_in_text(text, source)), source, {});
}

Card read_card(std::string const& path, std::vector<std::string> const& changes) {
  return checked(card_of(entries_in_file(path), path, changes), path);
}

std::string to_toml(Card card) { return toml_of(keys_of(card)); }

std::vector<Setting> settings_of(Card card) {
  std::vector<Setting> settings;
  for (Key const& key : keys_of(card)) {
    if (key.write) settings.push_back({key.name, key.write()});
  }
  return settings;
}

std::string to_foreign_toml(Card card) {
  auto keys = keys_of(card);
  std::erase_if(keys, [](Key const& key) { return !applies_to_foreign_events(key); });
  return toml_of(keys);
}

Card foreign_card(std::string const& pdf, std::vector<std::string> const& changes) {
  Card card;
  card.process.beams.pdf = pdf;
  auto const keys = keys_of(card);
  std::vector<Entry> entries;
  for (auto const& change : changes) apply(change, keys, entries);
  put_preset_first(entries);
  for (Entry const& entry : entries) {
    if (!applies_to_foreign_events(*std::ranges::find(keys, entry.name, &Key::name))) {
      throw InputError(fmt::format(
          "{} cannot be set for another program's events; only beams.pdf, level, [merging], "
          "[shower], [hadrons] and [analysis] can",
          entry.name));
    }
    read_entry(keys, entry);
  }
  require_storable(keys, "the card");
  return card;
}

std::vector<std::string> changes_in_card(std::string const& path) {
  auto const entries = entries_in_file(path);
  Card card = card_of(entries, path, {});
  std::vector<std::string> changes;
  for (Key const& key : keys_of(card)) {
    auto const sets_it = [&](Entry const& entry) { return same_setting(entry.name, key.name); };
    // An analysis replaces the stored one as a whole, whose selection would not fit it.
    bool const is_replaced =
        key.name.starts_with("analysis.") && card.analysis != analysis::Settings{};
    if (!key.write || (std::ranges::none_of(entries, sets_it) && !is_replaced)) continue;
    std::string& change = changes.emplace_back(key.name + "=");
    // With a bare '#', a change is plain text, and its quotes would be part of it.
    for (char const c : key.write().empty() ? "default" : key.write()) {
      change += c == '#' ? "\\u0023" : std::string{c};
    }
  }
  return changes;
}

Card continue_card(std::string_view stored, std::string const& source,
                   std::vector<std::string> const& changes, RunStage next) {
  Card before = stored_card(stored, source);
  Card after = card_of(migrated(entries_in_text(stored, source)), source, changes);
  if (auto const& pinned = before.process.generated; pinned.amplitudes) {
    auto& given = after.process.generated;
    // The stored list would hide a parameter card that is given.
    if (given.parameters == pinned.parameters) given.parameters.reset();
    processes::require_same_parameters(pinned, given, source);
    given.parameter_card.reset();
    given.parameters = pinned.parameters;
  }
  auto const old_keys = keys_of(before);
  auto const new_keys = keys_of(after);
  for (std::size_t i = 0; i < old_keys.size(); ++i) {
    Key const& key = old_keys[i];
    if (next == RunStage::shower && applies_to_event_files(key)) continue;
    if (key.stage >= next || !key.write || key.write() == new_keys[i].write()) continue;
    throw InputError(
        fmt::format("--set cannot change {}: {} was made with {}. Run {} again to change it",
                    key.name, source, key.write().empty() ? "none" : key.write(),
                    key.stage == RunStage::integration ? "bases" : "spring"));
  }
  return checked(after, source);
}

}  // namespace wellspring::run
