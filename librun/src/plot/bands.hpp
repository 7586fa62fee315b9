#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "curves.hpp"

namespace wellspring::run {

struct Band {
  /// What is varied, and how the band is made of it.
  std::string label;
  std::vector<double> low, high;
};

/// Turns a curve's variations into bands: envelopes for the scales, the shower and other weights,
/// and for a whole PDF set the uncertainty that its ErrorType prescribes.
class BandMaker {
 public:
  std::vector<Band> operator()(Curve const& curve);

 private:
  struct Member {
    std::string set;
    int index;
  };
  /// Nothing for a weight whose set is not known here.
  std::optional<Member> const& member_of(std::string const& weight, HistogramSource const& source);
  /// `members` are by index. Nothing if the set is not installed, or some of them are missing.
  std::optional<Band> set_band(std::string const& set,
                               std::map<int, std::vector<Point> const*> members,
                               Curve const& curve);

  struct ErrorRule {
    std::string type;
    /// In per cent.
    double confidence_level;
    int members;
  };
  std::map<std::string, std::optional<ErrorRule>> rules_;
  std::map<std::pair<std::string, std::string>, std::optional<Member>> members_;
};

}  // namespace wellspring::run
