#include "training.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "card/process_names.hpp"

namespace wellspring::run {
namespace {

using bases::Sampling;

/// Beyond these counts, training for them changes little.
constexpr std::uint64_t few_events = 10'000, most_events = 1'000'000'000;

/// To a power of ten, so that most counts share their grid with others.
std::uint64_t rounded_up(std::uint64_t events) {
  std::uint64_t power = few_events;
  while (power < events && power < most_events) power *= 10;
  return power;
}

/// Whether the ranked mapping can take the place of the default one.
bool has_ranked_mapping(Card const& card, Options const& options) {
  using processes::BeamType;
  auto const& process = card.process;
  return options.process == nullptr && options.generated == nullptr &&
         process.order == processes::Order::lo &&
         (process.beams.type == BeamType::pp || process.beams.type == BeamType::ppbar) &&
         (process.phase_space.mapping == processes::Mapping::automatic ||
          process.phase_space.mapping == processes::Mapping::ranked);
}

/// In the largest of the hard processes, before any decay. A top pair counts as one, for its cost.
int count_jets(Card const& card) {
  int most = 0;
  for (std::string const& line : card.process.lines) {
    auto const names = ProcessNames{line}.outgoing;
    most = std::max(most, static_cast<int>(std::ranges::count_if(names, names_parton) +
                                           std::ranges::count(names, "t")));
  }
  return most;
}

/// Without a bias, a merged sample has few events with the most jets.
bool learning_pays(Card const& card, std::uint64_t events) {
  bool const is_biased = card.process.bias.variable != processes::BiasVariable::none;
  int const further = std::max(card.merging.jets.value_or(0) - (is_biased ? 0 : 2), 0);
  int const jets = count_jets(card) + further;
  return jets >= 4 || (jets == 3 && events > few_events);
}

}  // namespace

Card trained_for(Card card, std::uint64_t events, Options const& options) {
  bases::Options& integration = card.integration;
  events = integration.events > 0 ? integration.events : rounded_up(events);
  if (integration.sampler == Sampling::vegas) return card;
  // The card keeps the count wherever it has a say, so that it gives the same grid again.
  bool count_matters = options.generated != nullptr;
  if (has_ranked_mapping(card, options)) {
    // Who gives the calls has chosen what the integration may cost.
    bool const may_choose = integration.sampler == Sampling::automatic && integration.calls == 0 &&
                            integration.adapt_calls == 0;
    count_matters = may_choose && learning_pays(card, most_events);
    if (may_choose && learning_pays(card, events)) integration.sampler = Sampling::learned;
    if (integration.sampler == Sampling::learned)
      card.process.phase_space.mapping = processes::Mapping::ranked;
  }
  if (count_matters || integration.sampler == Sampling::learned) integration.events = events;
  return card;
}

std::optional<std::string> advise_on_grid(Card const& of_grid, std::uint64_t events,
                                          Options const& options) {
  if (events < 30 * std::max(of_grid.integration.events, few_events)) return std::nullopt;
  Card better = of_grid;
  better.integration.events = 0;
  if (trained_for(better, events, options).integration.sampler != Sampling::learned) {
    return std::nullopt;
  }
  return fmt::format(
      "the grid was trained for far fewer events. One from bases with --set "
      "integration.events={:.0e} would make these several times as fast",
      static_cast<double>(rounded_up(events)));
}

}  // namespace wellspring::run
