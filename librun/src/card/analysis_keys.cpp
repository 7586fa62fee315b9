#include <type_traits>

#include "key_table.hpp"

namespace wellspring::run {

using analysis::HistogramSettings;
using physics::JetAlgorithm;

template <>
struct Words<JetAlgorithm> {
  static constexpr Word<JetAlgorithm> list[] = {
      {JetAlgorithm::anti_kt, "anti_kt"},
      {JetAlgorithm::kt, "kt"},
      {JetAlgorithm::cambridge_aachen, "cambridge_aachen"}};
};

namespace {

/// They are named as if in a section of their own, "histogram".
std::vector<Key> histogram_keys(HistogramSettings& histogram) {
  KeyTable table;
  table.section("histogram", RunStage::shower);
  histogram.visit_keys([&](char const* name, auto& setting) { table.key(name, setting); });
  return std::move(table.keys);
}

}  // namespace

/// They are written as inline tables, one a line, so that they are one setting.
template <>
struct Spelling<std::vector<HistogramSettings>> {
  static std::string wanted() {
    return "a list of tables, each of which starts with [[analysis.histogram]], in double brackets";
  }
  static bool read(Value const& value, std::vector<HistogramSettings>& histograms) {
    auto const* items = std::get_if<Value::List>(&value.data);
    if (items == nullptr) return false;
    histograms.clear();
    for (Value const& item : *items) {
      auto const* entries = std::get_if<Value::Table>(&item.data);
      if (entries == nullptr) return false;
      auto const keys = histogram_keys(histograms.emplace_back());
      for (Entry const& entry : *entries) {
        read_entry(keys, {"histogram." + entry.name, entry.value, entry.place});
      }
    }
    return true;
  }
  static std::string write(std::vector<HistogramSettings> const& histograms) {
    HistogramSettings blank;
    auto const defaults = histogram_keys(blank);
    std::string text;
    for (HistogramSettings histogram : histograms) {
      auto const keys = histogram_keys(histogram);
      std::string items;
      for (std::size_t i = 0; i < keys.size(); ++i) {
        if (keys[i].write() == defaults[i].write()) continue;
        items += fmt::format("{}{} = {}", items.empty() ? "" : ", ",
                             split_name(keys[i].name).second, keys[i].write());
      }
      text += fmt::format("\n  {{{}}},", items);
    }
    return text.empty() ? "" : fmt::format("[{}\n]", text);
  }
};

void add_analysis_keys(KeyTable& table, analysis::Settings& analysis) {
  table.section("analysis", RunStage::shower);
  analysis.visit_keys([&](char const* name, auto& setting) {
    if constexpr (std::is_same_v<decltype(setting), std::vector<std::string>&>) {
      table.list(name, setting);
    } else {
      table.key(name, setting);
    }
  });
}

}  // namespace wellspring::run
