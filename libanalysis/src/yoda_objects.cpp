#include "yoda_objects.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

namespace wellspring::analysis {
namespace {

/// A YAML scalar: plain, or in single or double quotes.
std::string unquoted(std::string_view text) {
  if (text == "~") return "";
  char const quote = text.size() > 1 && text.front() == text.back() ? text.front() : ' ';
  if (quote != '"' && quote != '\'') return std::string{text};
  std::string plain;
  for (std::size_t i = 1; i + 1 < text.size(); ++i) {
    bool const is_escape = text[i] == (quote == '"' ? '\\' : '\'') && i + 2 < text.size();
    unsigned char code = 0;
    if (is_escape && text.substr(i + 1).starts_with("u00") && i + 6 < text.size() &&
        std::from_chars(&text[i + 4], &text[i + 6], code, 16).ptr == &text[i + 6]) {
      plain += static_cast<char>(code);
      i += 5;
      continue;
    }
    // HEPData's files leave TeX's backslashes bare.
    if (is_escape && (text[i + 1] == text[i] || text[i + 1] == quote)) ++i;
    plain += text[i];
  }
  return plain;
}

bool is_unset(std::string_view word) {
  return word == "---" || word.ends_with("nan") || word.ends_with("inf");
}

/// A profile's mean, or a histogram's sum over `width`.
Points::Point point_of(Profile const& sums, std::size_t cell, double low, double high,
                       double width) {
  HistogramCell const& own = sums.x.cell(cell);
  Points::Point point{low, high, (low + high) / 2, own.sum_w / width,
                      std::sqrt(own.sum_w2) / width};
  if (!sums.y.cells.empty()) {
    point.y = sums.mean(cell);
    point.down = std::isnan(sums.error(cell)) ? 0 : sums.error(cell);
    point.weight = own.sum_w;
  }
  point.up = point.down;
  return point;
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
  TextLines ahead = lines_;
  for (line = ahead.next(); line && *line != "---" && !line->starts_with("END ");)
    line = ahead.next();
  has_dashes_ = line == "---";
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
  // A line of dashes ends the annotations, but some programs leave it out.
  auto const is_row = [&](std::string_view text) {
    if (text == "---" || text.find_first_of("=:") != std::string_view::npos) return false;
    std::string_view const word = take_word(text);
    return !is_before_rows_ || (!has_dashes_ && (parse_real(word) || word == "Total"));
  };
  for (; line && !is_row(*line); line = next_line()) {
    if (*line == "---") is_before_rows_ = false;
    annotations_.push_back(*line);
  }
  return line;
}

void YodaObjects::skip() {
  while (next_line()) {
  }
}

std::optional<std::string_view> YodaObjects::annotation(std::string_view key) const {
  for (auto const line : annotations_) {
    if (line.starts_with(key) && line.find_first_of("=:") == key.size()) {
      return trimmed(line.substr(key.size() + 1));
    }
  }
  return std::nullopt;
}

std::optional<double> YodaObjects::number(std::string_view key) const {
  return parse_real(annotation(key).value_or(""));
}

Labels YodaObjects::labels() const {
  auto const text = [&](char const* key) { return unquoted(annotation(key).value_or("")); };
  return {text("Title"), text("XLabel"), text("YLabel"), text("Reference")};
}

std::vector<std::string> YodaObjects::list(std::string_view key) const {
  std::string_view const text = annotation(key).value_or("");
  std::vector<std::string> items;
  if (!text.starts_with('[') || !text.ends_with(']')) return items;
  bool is_quoted = false;
  for (std::size_t start = 1, i = 1; i < text.size(); ++i) {
    if (text[i] == '"') is_quoted = !is_quoted;
    if (i + 1 < text.size() && (text[i] != ',' || is_quoted)) continue;
    if (i > start) items.push_back(unquoted(trimmed(text.substr(start, i - start))));
    start = i + 1;
  }
  return items;
}

std::vector<double> YodaObjects::listed_edges() const {
  std::vector<double> edges;
  for (auto const& item : list("Edges(A1)")) edges.push_back(lines_.real(item));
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

void YodaObjects::add_cells(std::string_view row, Bins& bins) const {
  HistogramCell x{take_number(row), take_number(row), take_number(row), take_number(row)}, y = x;
  if (is_profile()) {
    y.sum_wx = take_number(row);
    y.sum_wx2 = take_number(row);
    if (version_ >= 3) take_number(row);  // the sum of w x y
  }
  x.entries = y.entries = take_entries(row);
  bins.sums.x.cells.push_back(x);
  if (is_profile()) bins.sums.y.cells.push_back(y);
  bins.is_gap.push_back(false);
}

/// A value, and its errors down and up. YODA writes nan and --- for those that are not set.
YodaObjects::Value YodaObjects::read_value(std::string_view row) const {
  auto const take = [&](double unset) {
    std::string_view const word = take_word(row);
    return is_unset(word) ? unset : lines_.real(word);
  };
  return {take(NAN), std::abs(take(0)), std::abs(take(0))};
}

YodaObjects::Value YodaObjects::read_estimate(std::string_view row) const {
  auto const take = [&](double unset) {
    std::string_view const word = take_word(row);
    return is_unset(word) ? unset : lines_.real(word);
  };
  Value found{take(NAN), 0, 0};
  while (!row.empty()) {
    double const first = take(0), second = take(0);
    found.down = std::hypot(found.down, std::min({first, second, 0.0}));
    found.up = std::hypot(found.up, std::max({first, second, 0.0}));
  }
  return found;
}

YodaObjects::Bins YodaObjects::bins() {
  Bins found;
  if (version_ < 3) {
    found = bins_with_edges_in_rows();
  } else {
    while (auto const row = next_row()) add_cells(*row, found);
    found.sums.x.spec.x.edges = listed_edges();
    if (found.is_gap.size() != found.sums.x.spec.cells()) {
      lines_.fail(excerpt(path_) + " needs a row for each bin, the underflow and the overflow");
    }
    for (auto const& item : list("MaskedBins")) {
      double const cell = lines_.real(item);
      if (cell < 0 || cell >= static_cast<double>(found.is_gap.size())) continue;
      found.is_gap[static_cast<std::size_t>(cell)] = true;
    }
  }
  found.sums.x.spec.name = path_;
  found.sums.y.spec = found.sums.x.spec;
  return found;
}

YodaObjects::Bins YodaObjects::bins_with_edges_in_rows() {
  std::string_view const zeros = is_profile() ? "0 0 0 0 0 0 0" : "0 0 0 0 0";
  Bins found;
  add_cells(zeros, found);
  auto& edges = found.sums.x.spec.x.edges;
  std::string_view overflow = zeros;
  while (auto row = next_row()) {
    std::string_view const first = take_word(*row), second = take_word(*row);
    if (first == "Underflow" && edges.empty()) {
      add_cells(*row, found = {});
    } else if (first == "Overflow") {
      overflow = *row;
    } else if (first != "Total") {
      double const low = lines_.real(first), high = lines_.real(second);
      if (edges.empty()) edges.push_back(low);
      if (low < edges.back() || high <= low) {
        lines_.fail(fmt::format("a bin that rises from {} or above is wanted", edges.back()));
      }
      if (low > edges.back()) {
        edges.push_back(low);
        add_cells(zeros, found);
        found.is_gap.back() = true;
      }
      edges.push_back(high);
      add_cells(*row, found);
    }
  }
  if (edges.empty()) lines_.fail(excerpt(path_) + " has no bins");
  add_cells(overflow, found);
  return found;
}

std::vector<Points::Point> points_of(YodaObjects::Bins const& bins) {
  auto const& edges = bins.sums.x.spec.x.edges;
  std::vector<Points::Point> points;
  for (std::size_t i = 1; i < edges.size(); ++i) {
    if (bins.is_gap[i]) continue;
    points.push_back(point_of(bins.sums, i, edges[i - 1], edges[i], edges[i] - edges[i - 1]));
  }
  return points;
}

/// Labels such as "2" and ">= 3" lie at their first numbers, if those rise. Any others count
/// from 1.
static std::vector<double> places_of_labels(std::vector<std::string> const& labels) {
  std::vector<double> places;
  places.reserve(labels.size());
  for (std::string_view label : labels) {
    label.remove_prefix(std::min(label.find_first_of("-0123456789"), label.size()));
    auto const number = parse_real(take_word(label));
    if (!number || (!places.empty() && *number <= places.back())) {
      places.resize(labels.size());
      std::iota(places.begin(), places.end(), 1.0);
      break;
    }
    places.push_back(*number);
  }
  return places;
}

std::vector<Points::Point> YodaObjects::points() {
  if (kind_ == "SCATTER2D") return scatter();
  bool const is_estimate = kind_.find("ESTIMATE") != std::string_view::npos;
  std::vector<Value> values;
  Bins sums;
  while (auto const row = next_row()) {
    is_estimate ? values.push_back(read_estimate(*row)) : add_cells(*row, sums);
  }
  // A discrete axis lists its values, and has one cell for all others, which comes first.
  bool const is_discrete = kind_.ends_with("<I>") || kind_.ends_with("<S>");
  auto const items = list("Edges(A1)");
  std::size_t const count = is_discrete ? items.size() : listed_edges().size() - 1;
  if (std::max(values.size(), sums.is_gap.size()) != count + (is_discrete ? 1 : 2)) {
    lines_.fail(excerpt(path_) + " needs a row for each bin, and for what lies outside them");
  }
  bool const has_numbers = std::ranges::all_of(
      items, [](std::string const& item) { return parse_real(item).has_value(); });
  auto const places = places_of_labels(items);
  auto const masked = list("MaskedBins");
  std::vector<Points::Point> points;
  for (std::size_t cell = 1; cell <= count; ++cell) {
    if (std::ranges::count(masked, std::to_string(cell)) > 0) continue;
    double const low = has_numbers ? lines_.real(items[cell - 1]) : places[cell - 1];
    double const high = is_discrete ? low : lines_.real(items[cell]);
    points.push_back(is_estimate
                         ? Points::Point{low, high, (low + high) / 2, values[cell].value,
                                         values[cell].down, values[cell].up}
                         : point_of(sums.sums, cell, low, high, is_discrete ? 1 : high - low));
  }
  return points;
}

std::vector<Points::Point> YodaObjects::scatter() {
  std::vector<Points::Point> points;
  while (auto row = next_row()) {
    double const x = take_number(*row);
    double const low = x - std::abs(take_number(*row)), high = x + std::abs(take_number(*row));
    auto const [y, down, up] = read_value(*row);
    points.push_back({low, high, x, y, down, up});
  }
  return points;
}

YodaObjects::Counter YodaObjects::counter() {
  auto row = next_row();
  if (!row) return {};
  Counter const found{
      {.sum_w = take_number(*row), .sum_w2 = take_number(*row), .entries = take_entries(*row)},
      number("Trials"),
      number("FailedEvents"),
      number("SumAbsNominal"),
      number("SumWTimesNominal"),
      number("TotalWeight")};
  skip();
  return found;
}

std::optional<YodaObjects::Value> YodaObjects::value() {
  auto const row = next_row();
  if (!row) return std::nullopt;
  Value const found = kind_ == "SCATTER1D" ? read_value(*row) : read_estimate(*row);
  skip();
  return found;
}

}  // namespace wellspring::analysis
