#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "wellspring/run/card.hpp"
#include "wellspring/run/options.hpp"

namespace wellspring::run {

inline constexpr std::size_t max_tuned_parameters = 63;
inline constexpr int max_tune_rounds = 100;

struct TuneSettings {
  /// Each is "section.key=low:high". With none, the card is only compared with the data.
  std::vector<std::string> ranges;
  /// YODA files with the data that the histograms of [analysis] name as their `reference`.
  std::vector<std::string> data;
  /// The names of the histograms whose data have an area of their own, to which they are scaled.
  std::vector<std::string> shapes = {};
  /// Of each run.
  std::uint64_t events = 0;
  int rounds = 5;
  /// This fraction of each value is added in quadrature to the data's error.
  double model_error = 0.05;
  /// Gets a line after each round.
  std::function<void(std::string const&)> progress = {};
};

struct TuneResult {
  struct Parameter {
    std::string key;
    double start, value, error;
    bool is_at_limit;
  };
  /// The chi2 is less what the noise of our own events adds.
  struct Score {
    std::string name;
    std::size_t bins = 0;
    double chi2 = 0;
  };

  Card card;
  std::vector<Parameter> parameters;
  /// Of the tuned card, from events that the fit has not seen.
  std::vector<Score> histograms;
  Score total;
  std::vector<std::string> warnings;
};

/// Fits keys of a card to data, as docs/tuning.md describes. Throws InputError for settings that
/// cannot be used.
TuneResult tune(Card const& card, TuneSettings const& settings, Options const& options);

/// The tuned card, with the parameters' errors and the scores as comments.
std::string to_toml(TuneResult const& result);

}  // namespace wellspring::run
