#include "key_table.hpp"
#include "wellspring/core/error.hpp"

namespace wellspring::run {

using spring::CellChoice;

template <>
struct Words<bases::Sampling> {
  static constexpr Word<bases::Sampling> list[] = {{bases::Sampling::automatic, "auto"},
                                                   {bases::Sampling::vegas, "vegas"},
                                                   {bases::Sampling::learned, "learned"}};
};

template <>
struct Words<CellChoice> {
  static constexpr Word<CellChoice> list[] = {{CellChoice::maximum, "maximum"},
                                              {CellChoice::integral, "integral"}};
};

namespace {

/// Any stage may change it. A stored card must be TOML again, and so the title must be UTF-8.
Key title_key(std::optional<std::string>& title) {
  Key key = make_key("title", RunStage::shower, title);
  key.wanted += ", in UTF-8";
  key.read = [&title, read = key.read](Value const& value) {
    try {
      return read(value) && !parse_entries("title = " + toml_string(*title), "").empty();
    } catch (InputError const&) {
      return false;
    }
  };
  return key;
}

}  // namespace

std::vector<Key> keys_of(Card& card) {
  KeyTable table;
  table.keys.push_back(title_key(card.title));
  table.keys.push_back(level_key(card.level));
  add_process_keys(table, card.process);

  table.section("merging", RunStage::integration);
  table.key("jets", card.merging.jets);
  table.key("scale", card.merging.scale);
  table.key("alpha_s", card.merging.alpha_s);

  auto& integration = card.integration;
  table.section("integration", RunStage::integration);
  table.key("sampler", integration.sampler);
  table.key("events", integration.events);
  table.key("precision", integration.precision);
  table.key("absolute_precision", integration.absolute_precision);
  table.key("iterations", integration.iterations);
  table.key("calls", integration.calls);
  table.key("adapt_precision", integration.adapt_precision);
  table.key("adapt_iterations", integration.adapt_iterations);
  table.key("adapt_calls", integration.adapt_calls);
  table.key("bins", integration.bins);
  table.key("overweight_share", integration.overweight_share);
  table.key("skip_non_finite", integration.skip_non_finite);

  table.section("generation", RunStage::generation);
  table.key("cell_choice", card.generation.cell_choice);
  table.key("retry_limit", card.generation.retry_limit);

  table.section("variations", RunStage::generation);
  table.key("scales", card.process.variations.scales);
  table.key("pdf", card.process.variations.pdf);

  table.section("shower", RunStage::shower);
  table.key("enabled", card.shower_enabled);
  add_shower_keys(table, card.shower_preset, card.shower);
  add_hadron_keys(table, card.hadrons);
  add_analysis_keys(table, card.analysis);
  return std::move(table.keys);
}

}  // namespace wellspring::run
