#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "wellspring/analysis/settings.hpp"
#include "wellspring/bases/integrate.hpp"
#include "wellspring/hadrons/settings.hpp"
#include "wellspring/processes/settings.hpp"
#include "wellspring/shower/preset.hpp"
#include "wellspring/spring/generator.hpp"

namespace wellspring::run {

inline constexpr std::size_t max_card_bytes = 1 << 16;

enum class RunStage { integration, generation, shower };

/// How far events are taken.
enum class Level { partons, hadrons };

/// [merging]: see docs/merging.md.
struct MergingSettings {
  /// Up to this many further jets come from matrix elements. Without it, nothing is merged.
  std::optional<int> jets;
  /// In GeV.
  std::optional<double> scale;
  /// The fixed coupling of the tree-level hard events. It changes the efficiency, and no result.
  std::optional<double> alpha_s;
};

/// The settings of a run. Seeds, batches and callbacks come from its Options, not from here.
struct Card {
  processes::ProcessSettings process;
  bases::Options integration;
  spring::Options generation;
  shower::Settings shower = shower::settings_of(shower::Preset::tuned);
  bool shower_enabled = true;
  /// The user's own words, which every output keeps.
  std::optional<std::string> title;
  MergingSettings merging = {};
  /// Where `shower` started from. Reading the card's key sets both; setting this member does not.
  wellspring::shower::Preset shower_preset = wellspring::shower::Preset::tuned;
  Level level = Level::partons;
  hadrons::Settings hadrons = {};
  analysis::Settings analysis = {};
};

/// Reads TOML, and then makes each change, "section.key=value" or "section.key=default".
/// Throws InputError, with `source` and the line, for an unknown key or a value of a wrong type.
/// The stage that uses a value checks its range. A `path` may also be the name of a built-in card.
Card parse_card(std::string_view text, std::string const& source = "the card",
                std::vector<std::string> const& changes = {});
Card read_card(std::string const& path, std::vector<std::string> const& changes = {});

/// The text of a card for a process line alone: the LHC at 13.6 TeV, or for e+ e- the Z pole, with
/// generation cuts on the particles that the line has, which are looser than an analysis's.
std::string default_card(std::string const& process_line);

/// Like parse_card, for the card in a grid, an event file or histograms. A key that an older
/// release's file lacks gets the value that gives its old physics.
Card stored_card(std::string_view text, std::string const& source);

/// Like stored_card, with changes. A change to a setting that a stage
/// before `next` has used already is refused.
Card continue_card(std::string_view stored, std::string const& source,
                   std::vector<std::string> const& changes, RunStage next);

/// The card for showering another program's events, whose PDF is `pdf` unless it is changed.
/// A change to anything but beams.pdf and the sections of later stages is refused.
Card foreign_card(std::string const& pdf, std::vector<std::string> const& changes);

/// What the card in a file sets, as changes: the way to give a card to run_shower.
std::vector<std::string> changes_in_card(std::string const& path);

/// Like to_toml, but only the settings that foreign_card takes.
std::string to_foreign_toml(Card card);

/// Every setting, defaults included, as a card that gives the same run.
std::string to_toml(Card card);

/// A key, such as "cuts.jet_pt", and its value as TOML; empty if it is not set.
struct Setting {
  std::string name, value;
};

/// All of them, in the same order for every card.
std::vector<Setting> settings_of(Card card);

}  // namespace wellspring::run
