#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "bookkeeping.hpp"
#include "figures.hpp"
#include "wellspring/core/math.hpp"
#include "wellspring/core/text_input.hpp"
#include "wellspring/core/text_output.hpp"
#include "wellspring/core/version.hpp"
#include "wellspring/run/file_tools.hpp"
#include "wellspring/run/replacement.hpp"

namespace wellspring::run {
namespace {

constexpr std::string_view style = R"(
body { font: 15px/1.45 system-ui, sans-serif; color: #1d2329; background: #fff;
  max-width: 1400px; margin: 0 auto; padding: 16px 24px; overflow-wrap: anywhere }
h1 { font-size: 26px; margin: 12px 0 } h2 { font-size: 19px; margin: 32px 0 8px }
h3 { font-size: 14px; margin: 0 0 4px }
table { border-collapse: collapse } th { text-align: left }
th, td { padding: 3px 18px 3px 0; border-bottom: 1px solid #e3e6e9 }
.number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums }
.shares { width: 100%; font-size: 12px } .shares td { padding: 1px 8px 1px 0; border: 0 }
.bar { width: 34% } .bar i { display: block; height: 11px }
.figures { display: grid; gap: 24px; margin-top: 12px;
  grid-template-columns: repeat(auto-fill, minmax(min(400px, 100%), 1fr)) }
figure { margin: 0; break-inside: avoid } figure > svg { width: 100%; font-size: 11.5px }
text { fill: #1d2329 } .frame { fill: none; stroke: #5b6570 } .rule { stroke: #e9ecef }
.mark { stroke: #5b6570; stroke-dasharray: 4 3 }
figcaption, footer { font-size: 12.5px; color: #4a545e } figcaption p { margin: 2px 0 }
.legend span { display: inline-block; margin-right: 10px }
.legend i { display: inline-block; width: 16px; margin-right: 4px; vertical-align: middle }
.line { height: 3px } .band { height: 11px; opacity: 0.3 }
.warning { border-left: 4px solid #d55e00; padding-left: 10px }
pre { background: #f4f6f8; padding: 12px; overflow-x: auto } footer { margin-top: 32px }
)";

std::string section(std::string const& heading, std::string const& figures) {
  if (figures.empty()) return "";
  return fmt::format("<h2>{}</h2>\n<div class=\"figures\">\n{}</div>\n", markup_escaped(heading),
                     figures);
}

HistogramSource source_of(std::string const& label, processes::CrossSections const& found,
                          bool is_in_pb) {
  HistogramSource source{.label = label, .is_in_pb = is_in_pb};
  for (auto const& distribution : found.distributions) {
    if (!distribution.spec.y.edges.empty()) continue;
    Histogram& histogram = source.histograms.emplace_back(Histogram{distribution.spec, {}});
    for (auto const& cell : distribution.cells) {
      histogram.cells.push_back({.sum_w = cell.value, .sum_w2 = square(cell.error)});
    }
  }
  return source;
}

HistogramSource source_of(std::string const& label, analysis::YodaFile file) {
  HistogramSource source{label, std::move(file.histograms)};
  if (file.results) {
    // The weights come in one order, but their paths spell their names in their own way.
    auto const& weights = file.results->weights;
    for (auto const& histogram : source.histograms) {
      auto const name = analysis::split_weight_name(histogram.spec.name).second;
      auto& found = source.cross_sections;
      if ((found.empty() || found.back().first != name) && found.size() < weights.size()) {
        found.emplace_back(name, weights[found.size()].cross_section_pb);
      }
    }
    source.is_in_pb = true;
  }
  return source;
}

class Page {
 public:
  Page(PlotSettings const& settings, Options const& options)
      : settings_{settings}, options_{options}, summary_{.device = options.device.name()} {}

  Summary const& summary() const { return summary_; }

  void add_grid(std::string const& path) {
    StoredGrid const stored = open_grid(path, options_);
    if (stored.card && !stored.hard) {
      warn({fmt::format("the process of '{}' cannot be set up here: {}", path, stored.obstacle)},
           options_, summary_);
    }
    for (auto const& warning : stored.grid.result.warnings) {
      warn({fmt::format("in '{}', {}", path, warning)}, options_, summary_);
    }
    bool const is_in_pb = stored.hard.has_value();
    add_row(path, stored.card, fmt::format("a grid, from {} calls", stored.grid.result.calls),
            stored.cross_sections.total, is_in_pb ? " pb" : " (the integral)");
    grids_ += section("Integration: " + path, grid_figures(stored, options_.device));
    hard_sources_.push_back(source_of(path, stored.cross_sections, is_in_pb));
  }

  void add_histograms(std::string const& path) {
    auto file = analysis::read_yoda(path);
    if (file.points.empty()) {
      throw InputError("'" + path + "' has no histogram of one dimension");
    }
    std::optional<Card> card;
    std::string contents = "histograms";
    if (auto const sample = sample_of(file, path)) {
      card = parse_card(sample->provenance->card, "the card in '" + path + "'");
      contents += fmt::format(" of {} {} events", sample->events,
                              sample->is_showered() ? "showered" : "hard");
    }
    std::optional<bases::Estimate> cross_section;
    if (file.cross_section_pb) cross_section = {*file.cross_section_pb, *file.error_pb};
    add_row(path, card, contents, cross_section, " pb");
    sources_.push_back(source_of(path, std::move(file)));
  }

  std::string html() const {
    std::string const title = !settings_.title.empty() ? settings_.title
                              : !title_.empty()        ? title_
                              : !process_.empty()      ? process_
                                                       : "Wellspring";
    std::string warnings;
    for (auto const& warning : summary_.warnings) {
      warnings += fmt::format("<p class=\"warning\">{}</p>\n", markup_escaped(warning));
    }
    return fmt::format(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n"
        "<title>{0}</title>\n<style>{1}</style>\n</head>\n<body>\n<h1>{0}</h1>\n<table>\n"
        "<tr><th>File</th><th>Process</th><th>Holds</th><th>Cross section</th></tr>\n{2}</table>\n"
        "{3}{4}{5}{6}{7}<footer>Made by Wellspring {8}. Momenta and masses are in GeV.</footer>\n"
        "</body>\n</html>\n",
        markup_escaped(title), style, rows_, warnings, grids_,
        section("The hard process, from the integration",
                histogram_figures(hard_sources_, settings_.normalise)),
        section("Histograms", histogram_figures(sources_, settings_.normalise)),
        cards_.empty() ? "" : "<h2>Cards</h2>\n" + cards_, version());
  }

 private:
  void add_row(std::string const& path, std::optional<Card> const& card,
               std::string const& contents, std::optional<bases::Estimate> cross_section,
               char const* unit) {
    std::string process;
    if (card) {
      process = fmt::format("{}", fmt::join(card->process.lines, "; "));
      if (title_.empty()) title_ = card->title.value_or("");
      if (process_.empty()) process_ = process;
      cards_ += fmt::format(
          "<details><summary>{}</summary><pre>{}</pre></details>\n", markup_escaped(path),
          markup_escaped(process.empty() ? to_foreign_toml(*card) : to_toml(*card)));
      if (card->title) process = *card->title + (process.empty() ? "" : ": " + process);
    }
    rows_ += fmt::format("<tr><td>{}</td><td>{}</td><td>{}</td><td>{}</td></tr>\n",
                         markup_escaped(path), markup_escaped(process), contents,
                         cross_section ? fmt::format("{:.6g} ± {:.2g}{}", cross_section->value,
                                                     cross_section->error, unit)
                                       : "");
  }

  PlotSettings const& settings_;
  Options const& options_;
  std::string title_, process_, rows_, grids_, cards_;
  std::vector<HistogramSource> hard_sources_, sources_;
  Summary summary_;
};

}  // namespace

Summary plot_files(std::vector<std::string> const& paths, std::string const& page,
                   PlotSettings const& settings, Options const& options) {
  std::string const name = lower_case(page);
  if (name != "-" && !name.ends_with(".html") && !name.ends_with(".htm")) {
    throw InputError("cannot write a page to '" + page + "': the name must end in .html");
  }
  std::vector<FileKind> kinds;
  std::ranges::transform(paths, std::back_inserter(kinds), kind_of);
  std::size_t const grids = std::ranges::count(kinds, FileKind::grid);
  if (paths.empty() || std::max(grids, paths.size() - grids) > max_plotted_files) {
    throw InputError(
        fmt::format("a page is given {} files; it takes up to {} grids and {} YODA files",
                    paths.size(), max_plotted_files, max_plotted_files));
  }
  require_replaceable(page, FileKind::page, options);
  TextOutput output{page};
  Page contents{settings, options};
  for (std::size_t i = 0; i < paths.size(); ++i) {
    if (kinds[i] == FileKind::events) {
      throw InputError("'" + paths[i] +
                       "' is neither a grid nor a YODA file. For the histograms of hard events, "
                       "run shower with --yoda");
    }
    kinds[i] == FileKind::grid ? contents.add_grid(paths[i]) : contents.add_histograms(paths[i]);
  }
  output.commit(contents.html());
  return contents.summary();
}

}  // namespace wellspring::run
