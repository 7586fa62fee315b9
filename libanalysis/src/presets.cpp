#include "presets.hpp"

#include <fmt/core.h>

#include "wellspring/core/detail/text_input.hpp"
#include "wellspring/core/detail/toml.hpp"
#include "wellspring/core/error.hpp"

namespace wellspring::analysis {
namespace {

/// The presets are our own text, so a value of a wrong type is a bug, and needs no message.
struct Reader {
  static void read(Value const& value, bool& flag) { flag = std::get<bool>(value.data); }
  static void read(Value const& value, std::string& text) {
    text = std::get<std::string>(value.data);
  }
  static void read(Value const& value, int& count) {
    count = static_cast<int>(std::get<std::int64_t>(value.data));
  }
  static void read(Value const& value, double& number) {
    auto const* const whole = std::get_if<std::int64_t>(&value.data);
    number = whole != nullptr ? static_cast<double>(*whole) : std::get<double>(value.data);
  }
  static void read(Value const& /*value*/, physics::JetAlgorithm& /*algorithm*/) {
    throw Error("a preset must have the default jet algorithm");
  }
  static void read(Value const& value, std::array<double, 2>& ends) {
    for (std::size_t i = 0; i < ends.size(); ++i)
      read(std::get<Value::List>(value.data).at(i), ends[i]);
  }
  static void read(Value const& value, HistogramSettings& histogram) {
    read_keys(std::get<Value::Table>(value.data), "", histogram);
  }
  template <class T>
  static void read(Value const& value, std::optional<T>& setting) {
    read(value, setting.emplace());
  }
  template <class T>
  static void read(Value const& value, std::vector<T>& list) {
    for (Value const& item : std::get<Value::List>(value.data)) read(item, list.emplace_back());
  }

  template <class Section>
  static void read_keys(std::vector<Entry> const& entries, std::string const& prefix,
                        Section& section) {
    for (Entry const& entry : entries) {
      section.visit_keys([&](char const* key, auto& setting) {
        if (entry.name == prefix + key) read(entry.value, setting);
      });
    }
  }
};

Settings read_preset(std::string const& name) {
  std::string names;
  for (auto const& card : preset_cards()) {
    names += fmt::format("{}\"{}\"", names.empty() ? "" : ", ", card.name);
    if (card.name != lower_case(name)) continue;
    Settings preset;
    Reader::read_keys(parse_entries(card.text, name), "analysis.", preset);
    return preset;
  }
  throw InputError(
      fmt::format("analysis.preset is \"{}\"; it must be one of {}", excerpt(name), names));
}

template <class T>
void lay_over(std::optional<T>& preset, std::optional<T> const& own) {
  if (own) preset = own;
}

template <class T>
void lay_over(std::vector<T>& preset, std::vector<T> const& own) {
  preset.insert(preset.end(), own.begin(), own.end());
}

}  // namespace

Settings with_preset(Settings const& settings, bool hadronic) {
  if (!settings.preset && !settings.histograms.empty()) return settings;
  Settings whole = read_preset(settings.preset.value_or(hadronic ? "pp" : "ee"));
  [&](auto... members) { (lay_over(whole.*members, settings.*members), ...); }(
      &Settings::name, &Settings::jet_algorithm, &Settings::jet_radius, &Settings::jet_pt,
      &Settings::jet_eta, &Settings::jet_rapidity, &Settings::jet_particles,
      &Settings::lepton_dressing, &Settings::define, &Settings::select, &Settings::histograms);
  return whole;
}

}  // namespace wellspring::analysis
