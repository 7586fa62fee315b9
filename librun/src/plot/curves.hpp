#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "wellspring/analysis/yoda.hpp"

// What a file's histograms say, before they are drawn.
namespace wellspring::run {

using Point = analysis::Points::Point;

/// The objects of one file.
struct HistogramSource {
  /// For the legend, as TeX.
  std::string label;
  /// Of all weights.
  std::vector<analysis::Points> objects;
  /// Whether its histograms are in pb.
  bool is_in_pb = false;
  /// LHAPDF's number for its nominal PDF, or 0; and that PDF's name, if it is known.
  int pdf_id = 0;
  std::string pdf = {};
  /// Its process and its beams, as TeX.
  std::string process = {};
};

/// The nominal weight's points of one object, and its variations'.
struct Curve {
  using Kind = analysis::Points::Kind;

  HistogramSource const* source;
  /// Without /REF.
  std::string path;
  bool is_data;
  Kind kind;
  analysis::Labels labels;
  std::vector<Point> points;
  /// By the weights' names. They have the bins of `points`.
  std::map<std::string, std::vector<Point>> variations = {};

  /// What it has for another's bin: the same bin, several that fill it, or for a point with no
  /// width the bin that holds it.
  std::optional<Point> at(Point const& bin) const;
  /// Joins up to `count` bins that touch into one.
  void rebin(std::size_t count);
  /// Scales each weight to an area of 1 between two values of x. A profile stays as it is.
  void normalise(double low, double high);
};

/// Leaves out what Rivet hides, and weights that are only for bookkeeping.
std::vector<Curve> curves_of(HistogramSource const& source);

/// The curves that share a figure, with the data first.
std::vector<std::vector<Curve>> match(std::vector<Curve> curves);

}  // namespace wellspring::run
