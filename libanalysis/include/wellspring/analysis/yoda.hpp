#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "wellspring/analysis/results.hpp"

namespace wellspring::analysis {

/// The text of a YODA file: for each weight, the histograms as shares of the total, /_XSEC and
/// /_EVTCOUNT; and then, under /RAW, the plain sums of weights. Paths of all but the nominal weight
/// end in `[its name]`. `settings`, any text, is stored as comment lines at the top.
std::string to_yoda(Results const& results, std::string_view settings = {});

/// Writes to_yoda's text, gzipped if the name ends in .gz. The file appears only when complete.
void write_yoda(std::string const& path, Results const& results, std::string_view settings = {});

/// The one-dimensional histograms of a YODA file, named by their paths.
struct YodaFile {
  /// All but those under /RAW.
  std::vector<Histogram> histograms;
  /// Values with errors, such as Rivet's final results and data: a bin holds its value times its
  /// width, and the square of that product's error.
  std::vector<Histogram> estimates;
  /// From the nominal /_XSEC.
  std::optional<double> cross_section_pb, error_pb;
  /// What to_yoda was given, with the weights' names as the paths spell them. Nothing for a file
  /// of another program, or one without /RAW.
  std::optional<Results> results;
  /// The comment lines at the top.
  std::string settings;
};

/// Reads versions 1 to 3 of the text format, plain or gzipped, and passes over other kinds of
/// object. Throws InputError, with the line, for a damaged file.
YodaFile read_yoda(std::string const& path);

/// Whether a file, plain or gzipped, starts as one of YODA's does.
bool is_yoda_file(std::string const& path);

/// "/a/b[name]" as "/a/b" and "name". The nominal weight's name is empty.
std::pair<std::string_view, std::string_view> split_weight_name(std::string_view path);

/// The histogram whose path is `name`, or else the first whose path ends in `/name`. Throws
/// InputError if there is none.
Histogram const& find_histogram(std::vector<Histogram> const& histograms, std::string_view name);

}  // namespace wellspring::analysis
