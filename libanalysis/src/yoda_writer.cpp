#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <future>
#include <map>
#include <set>

#include "wellspring/analysis/yoda.hpp"
#include "wellspring/core/detail/text_output.hpp"
#include "wellspring/core/detail/toml.hpp"

// Version 2 of the text format, which YODA 1.7 and all later ones read. Numbers have the fewest
// digits that give the same double again.
namespace wellspring::analysis {
namespace {

/// YODA's reader looks for these words anywhere in a line, even in a comment.
bool starts_with_keyword(std::string_view text) {
  return text.starts_with("BEGIN") || text.starts_with("END");
}

/// Writes as %XX each byte that is not `plain`, and the first letter of a keyword.
template <class Plain>
std::string escaped(std::string_view text, Plain plain) {
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    auto const c = static_cast<unsigned char>(text[i]);
    if (plain(c) && c != '%' && !starts_with_keyword(text.substr(i))) {
      result += text[i];
    } else {
      result += fmt::format("%{:02X}", c);
    }
  }
  return result;
}

/// A path is both a word of a line and a plain YAML scalar.
std::string path_text(std::string text, std::string_view punctuation) {
  std::ranges::replace(text, ' ', '_');
  return escaped(text, [punctuation](unsigned char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
           punctuation.find(static_cast<char>(c)) != std::string_view::npos;
  });
}

/// What each weight adds to a path. They all differ, or one would replace another on reading.
std::vector<std::string> path_suffixes(std::vector<WeightResults> const& weights) {
  std::vector<std::string> suffixes{""};
  std::set<std::string> taken{""};
  for (std::size_t i = 1; i < weights.size(); ++i) {
    std::string name = path_text(weights[i].name, "_=.+-():");
    while (!taken.insert(name).second) name += fmt::format("{}{}", name.empty() ? "" : "_", i);
    suffixes.push_back(fmt::format("[{}]", name));
  }
  return suffixes;
}

/// The lines of a plot's labels, whose keys rivet-mkhtml knows too.
std::string label_lines(Results const& results, WeightResults const& weight, Histogram const& of) {
  auto const found = results.labels.find(of.spec.name);
  if (&weight != &results.weights.front() || found == results.labels.end()) return "Title: ~\n";
  std::string lines;
  auto const& [title, x, y, reference] = found->second;
  for (auto const& [key, text] :
       {std::pair{"Title", title}, {"XLabel", x}, {"YLabel", y}, {"Reference", reference}}) {
    if (text.empty()) continue;
    std::string const quoted = toml_string(text);  // which is YAML too
    lines += fmt::format("{}: ", key);
    for (std::size_t i = 0; i < quoted.size(); ++i) {
      bool const is_plain =
          quoted[i] != '#' && !starts_with_keyword(std::string_view{quoted}.substr(i));
      lines += is_plain ? std::string{quoted[i]} : fmt::format("\\u{:04X}", int{quoted[i]});
    }
    lines += '\n';
  }
  return lines;
}

HistogramCell total_of(Histogram const& histogram) {
  HistogramCell total;
  for (auto const& cell : histogram.cells) add_scaled(total, cell, 1);
  return total;
}

class YodaText {
 public:
  void comment(std::string_view text) {
    while (!text.empty()) {
      std::string_view const line = text.substr(0, text.find('\n'));
      print("# {}\n", escaped(line, [](unsigned char c) { return c >= ' ' && c != 0x7F; }));
      text.remove_prefix(std::min(line.size() + 1, text.size()));
    }
  }

  void cross_section(double value, double error, std::string const& path) {
    print(
        "BEGIN YODA_SCATTER1D_V2 {0}\nPath: {0}\nTitle: ~\nType: Scatter1D\n---\n"
        "# xval\txerr-\txerr+\n{1}\t{2}\t{2}\nEND YODA_SCATTER1D_V2\n\n",
        path, value, error);
  }

  void counter(Results const& results, WeightResults const& weight, std::string const& path) {
    print(
        "BEGIN YODA_COUNTER_V2 {0}\nPath: {0}\nTitle: ~\nType: Counter\n"
        "FailedEvents: {1}\nSumAbsNominal: {6}\nSumWTimesNominal: {7}\nTotalWeight: {8}\n"
        "Trials: {2}\n---\n"
        "# sumW\tsumW2\tnumEntries\n{3}\t{4}\t{5}\nEND YODA_COUNTER_V2\n\n",
        path, results.failed_events, results.trials, weight.sum_w, weight.sum_w2, results.events,
        results.sum_abs_w, weight.sum_w_nominal, weight.total_weight);
  }

  void histogram(Histogram const& histogram, std::string const& path, std::string const& labels,
                 std::optional<double> scaled_by) {
    print("BEGIN YODA_HISTO1D_V2 {0}\nPath: {0}\n", path);
    if (scaled_by) print("ScaledBy: {}\n", *scaled_by);
    print("{}Type: Histo1D\n---\n# ID\tID\tsumw\tsumw2\tsumwx\tsumwx2\tnumEntries\n", labels);
    row("Total\tTotal", total_of(histogram));
    row("Underflow\tUnderflow", histogram.cells.front());
    row("Overflow\tOverflow", histogram.cells.back());
    print("# xlow\txhigh\tsumw\tsumw2\tsumwx\tsumwx2\tnumEntries\n");
    auto const& bins = bin_labels(histogram.spec.x.edges);
    for (std::size_t i = 0; i < bins.size(); ++i) row(bins[i], histogram.cell(i + 1));
    print("END YODA_HISTO1D_V2\n\n");
  }

  void profile(Profile const& profile, std::string const& path, std::string const& labels) {
    constexpr std::string_view columns = "sumw\tsumw2\tsumwx\tsumwx2\tsumwy\tsumwy2\tnumEntries";
    print("BEGIN YODA_PROFILE1D_V2 {0}\nPath: {0}\n{2}Type: Profile1D\n---\n# ID\tID\t{1}\n", path,
          columns, labels);
    auto const print_row = [&](std::string_view label, HistogramCell const& x,
                               HistogramCell const& y) {
      print("{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\n", label, x.sum_w, x.sum_w2, x.sum_wx, x.sum_wx2,
            y.sum_wx, y.sum_wx2, x.entries);
    };
    auto const &x = profile.x.cells, &y = profile.y.cells;
    print_row("Total\tTotal", total_of(profile.x), total_of(profile.y));
    print_row("Underflow\tUnderflow", x.front(), y.front());
    print_row("Overflow\tOverflow", x.back(), y.back());
    print("# xlow\txhigh\t{}\n", columns);
    auto const& bins = bin_labels(profile.x.spec.x.edges);
    for (std::size_t i = 0; i < bins.size(); ++i) print_row(bins[i], x[i + 1], y[i + 1]);
    print("END YODA_PROFILE1D_V2\n\n");
  }

  std::string followed_by(YodaText const& rest) const {
    std::string whole;
    whole.reserve(text_.size() + rest.text_.size());
    whole.append(text_.data(), text_.size()).append(rest.text_.data(), rest.text_.size());
    return whole;
  }

 private:
  template <class... Values>
  void print(fmt::format_string<Values...> format, Values&&... values) {
    fmt::format_to(fmt::appender{text_}, format, std::forward<Values>(values)...);
  }

  /// Many histograms share their bins, and the digits of numbers are most of this file's cost.
  std::vector<std::string> const& bin_labels(std::vector<double> const& edges) {
    auto& labels = labels_[edges];
    for (std::size_t i = labels.size() + 1; i < edges.size(); ++i) {
      labels.push_back(fmt::format(FMT_COMPILE("{}\t{}"), edges[i - 1], edges[i]));
    }
    return labels;
  }

  void row(std::string_view label, HistogramCell const& cell) {
    char line[256];
    text_.append(line,
                 fmt::format_to(line, FMT_COMPILE("{}\t{}\t{}\t{}\t{}\t{}\n"), label, cell.sum_w,
                                cell.sum_w2, cell.sum_wx, cell.sum_wx2, cell.entries));
  }

  fmt::memory_buffer text_;
  std::map<std::vector<double>, std::vector<std::string>> labels_;
};

std::string path_of(Histogram const& histogram) {
  std::string const& name = histogram.spec.name;
  return (name.starts_with('/') ? "" : "/") + path_text(name, "_=.+-()/");
}

YodaText raw_sums(Results const& results, std::vector<std::string> const& suffixes) {
  YodaText text;
  for (std::size_t i = 0; i < results.weights.size(); ++i) {
    WeightResults const& weight = results.weights[i];
    // rivet-merge scales the raw sums by this over the counter, which must then give pb.
    double const seen =
        weight.sum_w == weight.total_weight ? 1 : weight.sum_w * weight.share_per_weight();
    text.cross_section(seen * weight.cross_section_pb, std::abs(seen) * weight.error_pb,
                       "/RAW/_XSEC" + suffixes[i]);
    text.counter(results, weight, "/RAW/_EVTCOUNT" + suffixes[i]);
    for (auto const& histogram : weight.histograms) {
      text.histogram(histogram, "/RAW" + path_of(histogram) + suffixes[i],
                     label_lines(results, weight, histogram), std::nullopt);
    }
    for (auto const& profile : weight.profiles) {
      text.profile(profile, "/RAW" + path_of(profile.x) + suffixes[i],
                   label_lines(results, weight, profile.x));
    }
  }
  return text;
}

}  // namespace

std::string to_yoda(Results const& results, std::string_view settings) {
  auto const suffixes = path_suffixes(results.weights);
  // On a GPU, this text takes longer than a small run's events.
  auto raw = std::async(std::launch::async, [&] { return raw_sums(results, suffixes); });
  YodaText text;
  text.comment(settings);
  for (std::size_t i = 0; i < results.weights.size(); ++i) {
    WeightResults const& weight = results.weights[i];
    text.cross_section(weight.cross_section_pb, weight.error_pb, "/_XSEC" + suffixes[i]);
    text.counter(results, weight, "/_EVTCOUNT" + suffixes[i]);
    for (auto const& histogram : weight.shares()) {
      text.histogram(histogram, path_of(histogram) + suffixes[i],
                     label_lines(results, weight, histogram), weight.share_per_weight());
    }
    for (auto const& profile : weight.profiles)
      text.profile(profile, path_of(profile.x) + suffixes[i],
                   label_lines(results, weight, profile.x));
  }
  return text.followed_by(raw.get());
}

void write_yoda(std::string const& path, Results const& results, std::string_view settings) {
  TextOutput{path}.commit(to_yoda(results, settings));
}

}  // namespace wellspring::analysis
