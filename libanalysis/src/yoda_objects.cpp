#include "yoda_objects.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace wellspring::analysis {
namespace {

HistogramCell cell_of(YodaObjects::Value density, double width) {
  return {.sum_w = density.value * width, .sum_w2 = std::pow(density.error * width, 2)};
}

}  // namespace

bool YodaObjects::next() {
  auto line = lines_.next();
  if (!line) return false;
  if (take_word(*line) != "BEGIN") lines_.fail("a line that starts with BEGIN is wanted");
  std::string_view const name = take_word(*line);
  kind_ = name.substr(name.starts_with("YODA_") ? 5 : 0);
  path_ = trimmed(*line);
  version_ = 1;
  if (std::size_t const mark = kind_.rfind("_V"); mark != std::string_view::npos) {
    double const version = parse_real(kind_.substr(mark + 2)).value_or(0);
    if (version < 1 || version > 3) {
      lines_.fail(excerpt(name) + " is not supported; versions 1 to 3 of the format are");
    }
    version_ = static_cast<int>(version);
    kind_ = kind_.substr(0, mark);
  }
  is_before_rows_ = version_ > 1;
  annotations_.clear();
  return true;
}

std::optional<std::string_view> YodaObjects::next_line() {
  auto const line = lines_.next();
  if (!line || line->starts_with("BEGIN ")) lines_.fail(excerpt(path_) + " has no END line");
  return line->starts_with("END ") ? std::nullopt : line;
}

std::optional<std::string_view> YodaObjects::next_row() {
  auto line = next_line();
  for (; line &&
         (is_before_rows_ || *line == "---" || line->find_first_of("=:") != std::string_view::npos);
       line = next_line()) {
    if (*line == "---") is_before_rows_ = false;
    annotations_.push_back(*line);
  }
  return line;
}

void YodaObjects::skip() {
  while (next_line()) {
  }
}

std::optional<double> YodaObjects::annotation(std::string_view key) const {
  for (auto const line : annotations_) {
    if (line.starts_with(key)) return parse_real(trimmed(line.substr(key.size())));
  }
  return std::nullopt;
}

std::vector<double> YodaObjects::listed_edges() const {
  std::vector<double> edges;
  for (auto const line : annotations_) {
    if (!line.starts_with("Edges(A1): [") || !line.ends_with(']')) continue;
    std::string list{line.substr(line.find('[') + 1)};
    list.pop_back();
    std::ranges::replace(list, ',', ' ');
    for (std::string_view words = list; !trimmed(words).empty();) {
      edges.push_back(take_number(words));
    }
  }
  if (edges.size() < 2 || std::ranges::adjacent_find(edges, std::greater_equal{}) != edges.end()) {
    lines_.fail(excerpt(path_) + " needs a list of edges that rise");
  }
  return edges;
}

std::uint64_t YodaObjects::take_entries(std::string_view row) const {
  double const entries = take_number(row);
  if (!row.empty() || entries < 0 || entries > 1e19) {
    lines_.fail("a bin must end with its number of entries");
  }
  return static_cast<std::uint64_t>(std::round(entries));
}

HistogramCell YodaObjects::read_cell(std::string_view row) const {
  return {take_number(row), take_number(row), take_number(row), take_number(row),
          take_entries(row)};
}

/// A value, and pairs of errors down and up. YODA writes nan and --- for those that are not set.
YodaObjects::Value YodaObjects::read_value(std::string_view row) const {
  auto const take = [&] {
    std::string_view const word = take_word(row);
    bool const is_unset = word == "---" || word.ends_with("nan") || word.ends_with("inf");
    return is_unset ? 0 : lines_.real(word);
  };
  Value found{take(), 0};
  while (!row.empty()) {
    double const down = take();
    found.error = std::hypot(found.error, (std::abs(down) + std::abs(take())) / 2);
  }
  return found;
}

Histogram YodaObjects::histogram() {
  if (version_ < 3) return histogram_with_edges_in_rows();
  Histogram histogram{{std::string{path_}}, {}};
  while (auto const row = next_row()) histogram.cells.push_back(read_cell(*row));
  histogram.spec.x.edges = listed_edges();
  if (histogram.cells.size() != histogram.spec.cells()) {
    lines_.fail(excerpt(path_) + " needs a row for each bin, the underflow and the overflow");
  }
  return histogram;
}

Histogram YodaObjects::histogram_with_edges_in_rows() {
  Histogram histogram{{std::string{path_}}, {HistogramCell{}}};
  auto& edges = histogram.spec.x.edges;
  HistogramCell overflow;
  while (auto row = next_row()) {
    std::string_view const low = take_word(*row);
    std::string_view const high = take_word(*row);
    HistogramCell const cell = read_cell(*row);
    if (low == "Underflow") {
      histogram.cells.front() = cell;
    } else if (low == "Overflow") {
      overflow = cell;
    } else if (low != "Total") {
      if (edges.empty()) edges.push_back(lines_.real(low));
      if (lines_.real(low) != edges.back() || lines_.real(high) <= edges.back()) {
        lines_.fail(fmt::format("a bin that rises from {} is wanted", edges.back()));
      }
      edges.push_back(lines_.real(high));
      histogram.cells.push_back(cell);
    }
  }
  if (edges.empty()) lines_.fail(excerpt(path_) + " has no bins");
  histogram.cells.push_back(overflow);
  return histogram;
}

std::optional<Histogram> YodaObjects::estimate() {
  if (kind_ == "SCATTER2D") return scatter();
  std::vector<Value> values;
  while (auto const row = next_row()) values.push_back(read_value(*row));
  Histogram histogram{{std::string{path_}, {listed_edges()}}, {HistogramCell{}}};
  auto const& edges = histogram.spec.x.edges;
  if (values.size() != histogram.spec.cells()) return std::nullopt;
  for (std::size_t i = 1; i < edges.size(); ++i) {
    histogram.cells.push_back(cell_of(values[i], edges[i] - edges[i - 1]));
  }
  histogram.cells.emplace_back();
  return histogram;
}

std::optional<Histogram> YodaObjects::scatter() {
  constexpr double rounding = 1e-3;  // of a bin's width: these files have seven digits
  Histogram histogram{{std::string{path_}}, {HistogramCell{}}};
  auto& edges = histogram.spec.x.edges;
  bool are_bins = true;
  while (auto row = next_row()) {
    double const x = take_number(*row);
    double const low = x - take_number(*row);
    double const high = x + take_number(*row);
    if (edges.empty()) edges.push_back(low);
    are_bins = are_bins && std::abs(low - edges.back()) < rounding * (high - low);
    histogram.cells.push_back(cell_of(read_value(*row), high - edges.back()));
    edges.push_back(high);
  }
  histogram.cells.emplace_back();
  return are_bins && !edges.empty() ? std::optional{histogram} : std::nullopt;
}

YodaObjects::Counter YodaObjects::counter() {
  auto row = next_row();
  if (!row) return {};
  Counter const found{
      {.sum_w = take_number(*row), .sum_w2 = take_number(*row), .entries = take_entries(*row)},
      annotation("Trials:"),
      annotation("FailedEvents:"),
      annotation("SumAbsNominal:"),
      annotation("SumWTimesNominal:"),
      annotation("TotalWeight:")};
  skip();
  return found;
}

std::optional<YodaObjects::Value> YodaObjects::value() {
  auto const row = next_row();
  if (!row) return std::nullopt;
  Value const found = read_value(*row);
  skip();
  return found;
}

}  // namespace wellspring::analysis
