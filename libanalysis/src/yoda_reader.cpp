#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <map>

#include "presets.hpp"
#include "wellspring/analysis/yoda.hpp"
#include "wellspring/core/detail/gzip_input.hpp"
#include "wellspring/core/detail/text_input.hpp"
#include "yoda_objects.hpp"

namespace wellspring::analysis {
namespace {

constexpr std::size_t max_file_bytes = 1 << 30;
constexpr std::string_view raw_folder = "/RAW";

std::string read_text(std::string const& path) {
  std::string text = read_text_file(path, max_file_bytes);
  if (!text.starts_with("\x1f\x8b")) return text;
  text.clear();
  GzipInput input{path};
  while (input.append(text, 1 << 20)) {
    if (text.size() > max_file_bytes) {
      throw InputError(
          fmt::format("{} unpacks to over the limit of {} bytes", path, max_file_bytes));
    }
  }
  if (input.is_damaged()) throw InputError(path + ": its gzip stream is cut off or damaged");
  return text;
}

/// Undoes the writer's %XX.
std::string unescaped(std::string_view text) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    unsigned char code = 0;
    bool const is_code =
        text[i] == '%' && i + 2 < text.size() &&
        std::from_chars(&text[i + 1], &text[i + 1] + 2, code, 16).ptr == &text[i + 1] + 2;
    plain += is_code ? static_cast<char>(code) : text[i];
    if (is_code) i += 2;
  }
  return plain;
}

std::string leading_comments(std::string_view text) {
  std::string comments;
  while (text.starts_with('#')) {
    std::string_view const line = text.substr(0, text.find('\n'));
    comments += unescaped(trimmed(line.substr(1))) + '\n';
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
  return comments;
}

/// The oldest files have their BEGIN and END lines as comments.
void uncomment_keywords(std::string& text) {
  for (std::string const keyword : {"# BEGIN YODA_", "# END YODA_"}) {
    for (auto at = text.find(keyword); at != std::string::npos; at = text.find(keyword, at + 1)) {
      if (at == 0 || text[at - 1] == '\n') text[at] = ' ';
    }
  }
}

bool has_one_axis(std::string_view kind) {
  if (kind == "SCATTER2D" || kind == "ESTIMATE1D") return true;
  return kind.starts_with("BINNED") &&
         (kind.ends_with("<I>") || kind.ends_with("<S>") || kind.ends_with("<D>"));
}

class YodaReader {
 public:
  YodaReader(std::string_view text, std::string const& source) : objects_{text, source} {}

  YodaFile read() && {
    while (objects_.next()) read_object();
    auto const is_whole = [&](WeightResults const& weight) {
      WeightResults const& nominal = results_.weights.front();
      return weight.histograms.size() == nominal.histograms.size() &&
             weight.profiles.size() == nominal.profiles.size();
    };
    bool const is_ours = !places_.empty() && places_.contains("") && places_.at("") == 0 &&
                         own_counters_ == places_.size() && cross_sections_ == places_.size();
    if (is_ours && std::ranges::all_of(results_.weights, is_whole)) {
      file_.results = std::move(results_);
    }
    return std::move(file_);
  }

 private:
  void read_object() {
    std::string_view const kind = objects_.kind();
    auto const [path, weight] = split_weight_name(objects_.path());
    bool const is_raw = path.starts_with("/RAW/");
    if (kind == "HISTO1D" || kind == "PROFILE1D") {
      read_bins(is_raw);
    } else if (has_one_axis(kind) && !is_raw) {
      using enum Points::Kind;
      file_.points.push_back({std::string{objects_.path()},
                              kind.starts_with("BINNEDHISTO")     ? sums
                              : kind.starts_with("BINNEDPROFILE") ? means
                                                                  : values,
                              objects_.points(), objects_.labels()});
    } else if ((kind == "SCATTER1D" || kind == "ESTIMATE0D") && path == "/_XSEC") {
      read_cross_section(weight);
    } else if (kind == "COUNTER" && path == "/RAW/_EVTCOUNT") {
      read_counter(results_of(weight));
    } else {
      bool const is_hidden = is_raw || path.find("/_") != std::string_view::npos || !weight.empty();
      if (!is_hidden && kind != "COUNTER") file_.left_out.emplace_back(path);
      objects_.skip();
    }
  }

  void read_bins(bool is_raw) {
    auto const [path, weight] = split_weight_name(objects_.path());
    bool const is_profile = objects_.kind() == "PROFILE1D";
    auto bins = objects_.bins();
    Labels const labels = objects_.labels();
    if (!is_raw) {
      file_.points.push_back({bins.sums.x.spec.name,
                              is_profile ? Points::Kind::means : Points::Kind::sums,
                              points_of(bins), labels});
      if (!is_profile) file_.histograms.push_back(std::move(bins.sums.x));
      return;
    }
    std::string const name = unescaped(path.substr(raw_folder.size()));
    bins.sums.x.spec.name = bins.sums.y.spec.name = name;
    if (!(labels.title + labels.x + labels.y).empty()) results_.labels[name] = labels;
    if (is_profile) {
      results_of(weight).profiles.push_back(std::move(bins.sums));
    } else {
      results_of(weight).histograms.push_back(std::move(bins.sums.x));
    }
  }

  WeightResults& results_of(std::string_view weight) {
    auto const [place, is_new] = places_.emplace(weight, places_.size());
    if (is_new) results_.weights.push_back({weight.empty() ? "NOMINAL" : unescaped(weight)});
    return results_.weights[place->second];
  }

  void read_cross_section(std::string_view name) {
    auto const found = objects_.value();
    if (!found || std::isnan(found->value)) return;
    WeightResults& weight = results_of(name);
    weight.cross_section_pb = found->value;
    weight.error_pb = (found->down + found->up) / 2;
    ++cross_sections_;
    if (!name.empty()) return;
    file_.cross_section_pb = found->value;
    file_.error_pb = weight.error_pb;
  }

  void read_counter(WeightResults& weight) {
    auto const counter = objects_.counter();
    if (!counter.trials || !counter.failed_events) return;
    auto const count = [](double value) {
      return static_cast<std::uint64_t>(std::clamp(value, 0.0, 1e19));
    };
    ++own_counters_;
    weight.sum_w = counter.sums.sum_w;
    weight.sum_w2 = counter.sums.sum_w2;
    // Release 0.1 did not store these. What stands in for them is exact for equal nominal weights.
    WeightResults const& nominal = results_.weights.front();
    double const usual_weight = nominal.sum_w != 0 ? nominal.sum_w2 / nominal.sum_w : 0;
    weight.sum_w_nominal = counter.sum_w_nominal.value_or(weight.sum_w * usual_weight);
    weight.total_weight = counter.total_weight.value_or(weight.sum_w);
    results_.sum_abs_w = counter.sum_abs_w.value_or(std::abs(nominal.sum_w));
    results_.events = counter.sums.entries;
    results_.trials = count(*counter.trials);
    results_.failed_events = count(*counter.failed_events);
  }

  YodaObjects objects_;
  YodaFile file_;
  Results results_;
  /// Of each weight in the results.
  std::map<std::string_view, std::size_t> places_;
  std::size_t own_counters_ = 0, cross_sections_ = 0;
};

}  // namespace

YodaFile read_yoda(std::string const& path) {
  std::string text = read_text(path);
  uncomment_keywords(text);
  YodaFile file = YodaReader{text, path}.read();
  file.settings = leading_comments(text);
  return file;
}

std::optional<YodaFile> built_in_data(std::string_view name) {
  for (auto const& data : preset_data()) {
    if (data.name == name) return YodaReader{data.text, std::string{name}}.read();
  }
  return std::nullopt;
}

bool is_yoda_file(std::string const& path) {
  constexpr unsigned longest_comments = 1 << 19;
  if (std::error_code error; !std::filesystem::is_regular_file(path, error)) return false;
  std::string start;
  GzipInput{path}.append(start, longest_comments);
  start.erase(0, byte_order_mark_size(start));
  uncomment_keywords(start);
  return TextLines{start, path}.next().value_or("").starts_with("BEGIN YODA_");
}

std::pair<std::string_view, std::string_view> split_weight_name(std::string_view path) {
  std::size_t const open = path.find('[');
  if (open == std::string_view::npos || !path.ends_with(']')) return {path, {}};
  return {path.substr(0, open), path.substr(open + 1, path.size() - open - 2)};
}

Histogram const& find_histogram(std::vector<Histogram> const& histograms, std::string_view name) {
  for (auto const& histogram : histograms) {
    if (histogram.spec.name == name) return histogram;
  }
  std::string const ending = fmt::format("/{}", name);
  for (auto const& histogram : histograms) {
    if (histogram.spec.name.ends_with(ending)) return histogram;
  }
  throw InputError(fmt::format("there is no histogram '{}'", name));
}

}  // namespace wellspring::analysis
