#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "wellspring/analysis/results.hpp"

namespace wellspring::analysis {

/// The text of a YODA file: for each weight, the normalised histograms, /_XSEC and
/// /_EVTCOUNT; and then, under /RAW, the plain sums of weights. Paths of all but the nominal weight
/// end in `[its name]`. `settings`, any text, is stored as comment lines at the top.
std::string to_yoda(Results const& results, std::string_view settings = {});

/// Writes to_yoda's text, gzipped if the name ends in .gz. The file appears only when complete.
void write_yoda(std::string const& path, Results const& results, std::string_view settings = {});

/// Any object of one dimension, as a plot shows it.
struct Points {
  enum class Kind {
    /// A histogram: each value is a sum of weights over its bin's width.
    sums,
    /// A profile.
    means,
    /// Values with errors, such as data and Rivet's final results.
    values,
  };
  struct Point {
    /// Its bin. Bins need not touch, and a point may have no width.
    double low, high, x;
    /// NaN if it has none. The errors are not negative.
    double y, down, up;
    /// Of a profile: the sum of weights, by which bins are joined.
    double weight = 0;
  };

  std::string path;
  Kind kind;
  std::vector<Point> points;
  Labels labels = {};
};

/// The contents of a YODA file. Objects are named by their paths.
struct YodaFile {
  /// The histograms of one dimension, but for those under /RAW. A gap is a bin that is empty.
  std::vector<Histogram> histograms;
  /// Those too, with the profiles and estimates of one dimension.
  std::vector<Points> points;
  /// The paths of the objects that are in neither, but for counters and what is under /RAW or /_.
  std::vector<std::string> left_out;
  /// From the nominal /_XSEC.
  std::optional<double> cross_section_pb, error_pb;
  /// What to_yoda was given, with the weights' names as the paths spell them. Nothing for a file
  /// of another program, or one without /RAW.
  std::optional<Results> results;
  /// The comment lines at the top.
  std::string settings;
};

/// Reads versions 1 to 3 of the text format, plain or gzipped. Throws InputError, with the line,
/// for a damaged file.
YodaFile read_yoda(std::string const& path);

/// The measurements that the built-in analyses refer to, by Rivet's names for them.
std::optional<YodaFile> built_in_data(std::string_view name);

/// The labels of the built-in analyses, by path, for the files of release 0.1, which have none.
std::map<std::string, Labels> built_in_labels();

/// Whether a file, plain or gzipped, starts as one of YODA's does.
bool is_yoda_file(std::string const& path);

/// "/a/b[name]" as "/a/b" and "name". The nominal weight's name is empty.
std::pair<std::string_view, std::string_view> split_weight_name(std::string_view path);

/// The histogram whose path is `name`, or else the first whose path ends in `/name`. Throws
/// InputError if there is none.
Histogram const& find_histogram(std::vector<Histogram> const& histograms, std::string_view name);

}  // namespace wellspring::analysis
