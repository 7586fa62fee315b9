#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "wellspring/analysis/yoda.hpp"
#include "wellspring/core/detail/text_input.hpp"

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
    double value, down, up;
  };
  /// A histogram is `sums.x` alone.
  struct Bins {
    Profile sums;
    /// By cell: whether it only fills a gap between the file's bins.
    std::vector<bool> is_gap;
  };

  YodaObjects(std::string_view text, std::string const& source) : lines_{text, source} {}

  /// Goes to the next object, which one of the functions below must then take. False at the end.
  bool next();
  /// Such as "HISTO1D", without the version.
  std::string_view kind() const { return kind_; }
  std::string_view path() const { return path_; }

  /// Of a HISTO1D or a PROFILE1D.
  Bins bins();
  /// Of a SCATTER2D, or of an estimate, histogram or profile with one axis, real or discrete.
  std::vector<Points::Point> points();
  Counter counter();
  /// Of a SCATTER1D or an ESTIMATE0D.
  std::optional<Value> value();
  void skip();

  /// Of the object that was taken last.
  Labels labels() const;

 private:
  /// The object's next line; nothing at its end.
  std::optional<std::string_view> next_line();
  /// The same, passing over annotations: `Key=value` in version 1, and later `Key: value`.
  std::optional<std::string_view> next_row();
  std::optional<std::string_view> annotation(std::string_view key) const;
  std::optional<double> number(std::string_view key) const;
  /// The items of an annotation in brackets.
  std::vector<std::string> list(std::string_view key) const;
  std::vector<double> listed_edges() const;
  bool is_profile() const { return kind_.find("PROFILE") != std::string_view::npos; }
  /// Adds a row's cell to the histogram, or its two cells to the profile.
  void add_cells(std::string_view row, Bins& bins) const;
  Bins bins_with_edges_in_rows();
  std::vector<Points::Point> scatter();

  double take_number(std::string_view& row) const { return lines_.real(take_word(row)); }
  std::uint64_t take_entries(std::string_view row) const;
  Value read_value(std::string_view row) const;
  /// An estimate's, whose errors are signed shifts.
  Value read_estimate(std::string_view row) const;

  TextLines lines_;
  std::string_view kind_, path_;
  int version_ = 1;
  bool is_before_rows_ = false, has_dashes_ = false;
  std::vector<std::string_view> annotations_;
};

/// The bins of a histogram or a profile, but for the gaps.
std::vector<Points::Point> points_of(YodaObjects::Bins const& bins);

}  // namespace wellspring::analysis
