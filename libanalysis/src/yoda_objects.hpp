#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "wellspring/core/histogram.hpp"
#include "wellspring/core/text_input.hpp"

namespace wellspring::analysis {

/// Reads the objects of a YODA text, one after another.
class YodaObjects {
 public:
  /// The sums of weights and of their squares, and the entries.
  struct Counter {
    HistogramCell sums;
    /// Ours alone have these, and those of release 0.1 only the first two.
    std::optional<double> trials, failed_events, sum_abs_w, sum_w_nominal, total_weight;
  };
  struct Value {
    double value, error;
  };

  YodaObjects(std::string_view text, std::string const& source) : lines_{text, source} {}

  /// Goes to the next object, which one of the functions below must then take. False at the end.
  bool next();
  /// Such as "HISTO1D", without the version.
  std::string_view kind() const { return kind_; }
  std::string_view path() const { return path_; }

  Histogram histogram();
  /// Of a SCATTER2D or an ESTIMATE1D. Nothing unless its points are bins that touch.
  std::optional<Histogram> estimate();
  Counter counter();
  /// Of a SCATTER1D or an ESTIMATE0D.
  std::optional<Value> value();
  void skip();

 private:
  /// The object's next line; nothing at its end.
  std::optional<std::string_view> next_line();
  /// The same, passing over annotations: `Key=value` in version 1, and later `Key: value`.
  std::optional<std::string_view> next_row();
  std::optional<double> annotation(std::string_view key) const;
  std::vector<double> listed_edges() const;
  Histogram histogram_with_edges_in_rows();
  std::optional<Histogram> scatter();

  double take_number(std::string_view& row) const { return lines_.real(take_word(row)); }
  std::uint64_t take_entries(std::string_view row) const;
  HistogramCell read_cell(std::string_view row) const;
  Value read_value(std::string_view row) const;

  TextLines lines_;
  std::string_view kind_, path_;
  int version_ = 1;
  bool is_before_rows_ = false;
  std::vector<std::string_view> annotations_;
};

}  // namespace wellspring::analysis
