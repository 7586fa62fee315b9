#include "wellspring/run/tune.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "bookkeeping.hpp"
#include "comparison.hpp"
#include "wellspring/core/detail/text_input.hpp"
#include "wellspring/run/run.hpp"

namespace wellspring::run {
namespace {

/// A round's step starts at this fraction of a parameter's range, and shrinks to the second.
constexpr double first_step = 0.125, last_step = 0.05, step_factor = 0.75;
/// The final comparison has the events of so many runs, unless nothing is varied.
constexpr std::uint64_t final_runs = 8;
constexpr std::uint64_t most_events = 10'000'000'000;

class Tuner {
 public:
  Tuner(Card const& card, TuneSettings const& settings, Options options)
      : card_{to_toml(card)}, settings_{settings}, options_{std::move(options)} {
    check_limits();
    options_.listener = nullptr;
    options_.checkpointing = {};
    options_.team = {};
    for (std::string const& range : settings.ranges) add_parameter(range, card);
    // The limits and the data are tried on a few events, so that a mistake shows at once.
    constexpr std::uint64_t few = 16;
    comparison_.emplace(run_at(column(&FitParameter::low), {few}), settings);
    if (!parameters_.empty()) run_at(column(&FitParameter::high), {few});
    result_.warnings = comparison_->warnings();
  }

  TuneResult run() {
    for (int round = 0; round < settings_.rounds && !parameters_.empty(); ++round) run_round(round);
    auto const values = column(&FitParameter::value);
    result_.card = card_at(values);
    std::uint64_t const events = (parameters_.empty() ? 1 : final_runs) * settings_.events;
    result_.histograms =
        comparison_->scores(comparison_->prediction(run_at(values, {events, next_event_})));
    for (auto const& score : result_.histograms) {
      result_.total.bins += score.bins;
      result_.total.chi2 += score.chi2;
    }
    return result_;
  }

 private:
  void check_limits() const {
    auto const require = [](bool holds, char const* what, auto value, auto lowest, auto highest) {
      if (holds) return;
      throw InputError(fmt::format("the tune's {} is {}; it must be from {} to {}", what, value,
                                   lowest, highest));
    };
    auto const& s = settings_;
    require(s.events >= 1 && s.events <= most_events, "count of events", s.events, 1, most_events);
    require(s.rounds >= 1 && s.rounds <= max_tune_rounds, "number of rounds", s.rounds, 1,
            max_tune_rounds);
    require(s.ranges.size() <= max_tuned_parameters, "number of parameters", s.ranges.size(), 0,
            max_tuned_parameters);
    require(s.model_error >= 0 && s.model_error <= 1, "model error", s.model_error, 0, 1);
  }

  void add_parameter(std::string_view range, Card const& card) {
    std::size_t const equals = range.find('='), colon = range.find(':', equals);
    std::optional<double> low, high;
    if (colon != std::string_view::npos) {
      low = parse_real(trimmed(range.substr(equals + 1, colon - equals - 1)));
      high = parse_real(trimmed(range.substr(colon + 1)));
    }
    if (!low || !high || !(*low < *high) || !std::isfinite(*high - *low)) {
      throw InputError(fmt::format(
          "--vary is given '{}'; it needs a key and a rising range, such as shower.cutoff=0.8:2",
          excerpt(range)));
    }
    std::string const key{trimmed(range.substr(0, equals))};
    if (std::ranges::count(result_.parameters, key, &TuneResult::Parameter::key) > 0) {
      throw InputError("--vary names " + key + " twice");
    }
    // A key that takes no real numbers fails here, with the card's own message.
    parse_card(card_, "the card", {fmt::format("{}={}", key, *low + (*high - *low) / pi)});
    auto const all = settings_of(card);
    auto const setting = std::ranges::find(all, key, &Setting::name);
    auto const given = setting != all.end() ? parse_real(setting->value) : std::nullopt;
    double const start = std::clamp(given.value_or((*low + *high) / 2), *low, *high);
    parameters_.push_back({start, *low, *high, 0});
    result_.parameters.push_back({key, start, start, 0, false});
  }

  std::vector<double> column(double FitParameter::* member) const {
    std::vector<double> values(parameters_.size());
    std::ranges::transform(parameters_, values.begin(), member);
    return values;
  }

  Card card_at(std::vector<double> const& values) const {
    std::vector<std::string> changes(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      changes[i] = fmt::format("{}={}", result_.parameters[i].key, values[i]);
    }
    return parse_card(card_, "the card", changes);
  }

  analysis::Results run_at(std::vector<double> const& values, EventRange range) {
    analysis::Results results;
    Summary const summary = run_chain(
        card_at(values), range,
        {.on_histograms = [&](analysis::Results const& found) { results = found; }}, options_);
    // The first runs' warnings stand for those of all, whose numbers differ.
    if (result_.warnings.size() < 5 && comparison_)
      add_warnings(summary.warnings, result_.warnings);
    if (results.weights.empty()) throw InputError("the card's events fill no histograms");
    return results;
  }

  void run_round(int index) {
    double const fraction = std::max(first_step * std::pow(step_factor, index), last_step);
    for (FitParameter& one : parameters_) one.step = fraction * (one.high - one.low);
    FitRound const round{parameters_};
    std::vector<Bins> predictions;
    for (DesignPoint const& point : round.points()) {
      EventRange const range{settings_.events, next_event_ + point.sample * settings_.events};
      predictions.push_back(comparison_->prediction(run_at(point.values, range)));
    }
    next_event_ += (round.points().back().sample + 1) * settings_.events;

    FitStep const step = round.finish(comparison_->data(), predictions);
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
      FitParameter& one = parameters_[i];
      double const rounded = parse_real(fmt::format("{:.4g}", step.values[i])).value_or(0);
      one.value = std::clamp(rounded, one.low, one.high);
      result_.parameters[i].value = one.value;
      result_.parameters[i].error = step.errors[i];
      result_.parameters[i].is_at_limit =
          std::min(one.value - one.low, one.high - one.value) < 1e-3 * (one.high - one.low);
    }
    if (!settings_.progress) return;
    auto const bins = static_cast<double>(comparison_->data().values.size());
    settings_.progress(fmt::format(
        "Round {} of {}, with {} runs: chi2 a bin {:.3f}, expected next {:.3f}", index + 1,
        settings_.rounds, predictions.size(), step.chi2 / bins, step.expected_chi2 / bins));
  }

  std::string card_;
  TuneSettings const& settings_;
  Options options_;
  std::vector<FitParameter> parameters_;
  std::optional<Comparison> comparison_;
  std::uint64_t next_event_ = 0;
  TuneResult result_;
};

}  // namespace

TuneResult tune(Card const& card, TuneSettings const& settings, Options const& options) {
  return Tuner{card, settings, options}.run();
}

std::string to_toml(TuneResult const& result) {
  auto const row = [](TuneResult::Score const& score, std::string const& name) {
    return fmt::format("# {:36} {:5} {:10.2f}\n", name, score.bins,
                       score.chi2 / static_cast<double>(score.bins));
  };
  std::string text;
  if (!result.parameters.empty()) {
    text += fmt::format("# {:36} {:>10} {:>10} {:>10}\n", "Parameter", "start", "tuned", "error");
    for (auto const& [key, start, value, error, is_at_limit] : result.parameters) {
      text += fmt::format("# {:36} {:10.4g} {:10.4g} {:10.2g}{}\n", key, start, value, error,
                          is_at_limit ? "  at its limit" : "");
    }
    text += "#\n";
  }
  text += fmt::format("# {:36} {:>5} {:>10}\n", "Histogram", "bins", "chi2 a bin");
  for (auto const& score : result.histograms) text += row(score, score.name);
  return text + row(result.total, "All") + '\n' + to_toml(result.card);
}

}  // namespace wellspring::run
