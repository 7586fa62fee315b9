#pragma once

#include <string>
#include <vector>

#include "response_fit.hpp"
#include "wellspring/analysis/results.hpp"
#include "wellspring/run/tune.hpp"

namespace wellspring::run {

/// Pairs the bins of an analysis with those of the data that its histograms name.
class Comparison {
 public:
  /// `results` are those of any run of the analysis. Throws InputError if nothing can be compared,
  /// or if a histogram's bins are not those of its data.
  Comparison(analysis::Results const& results, TuneSettings const& settings);

  Bins const& data() const { return data_; }
  /// Of the nominal weight: fractions of the cross section over the bins' widths, or means.
  Bins prediction(analysis::Results const& results) const;
  std::vector<TuneResult::Score> scores(Bins const& prediction) const;
  std::vector<std::string> const& warnings() const { return warnings_; }

 private:
  struct Bin {
    std::size_t cell;
    /// 1 for a point that has none, such as a multiplicity.
    double width;
  };
  struct Pair {
    std::string name;
    /// Its place among the histograms, or among the profiles.
    std::size_t place;
    bool is_profile, is_shape;
    /// The place of its first bin in `data_`.
    std::size_t first;
    std::vector<Bin> bins = {};
  };

  void scale_to_data(Pair const& pair, Bins& prediction) const;

  std::vector<Pair> pairs_;
  Bins data_;
  std::vector<std::string> warnings_;
};

}  // namespace wellspring::run
