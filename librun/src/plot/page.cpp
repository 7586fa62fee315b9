#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "bookkeeping.hpp"
#include "figures.hpp"
#include "rivet_files.hpp"
#include "sources.hpp"
#include "tex.hpp"
#include "wellspring/core/detail/text_input.hpp"
#include "wellspring/core/detail/text_output.hpp"
#include "wellspring/core/version.hpp"
#include "wellspring/run/detail/replacement.hpp"
#include "wellspring/run/file_tools.hpp"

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
figure { margin: 0; break-inside: avoid } figure > svg { width: 100%; height: auto }
figcaption, footer { font-size: 12.5px; color: #4a545e } figcaption p { margin: 2px 0 }
.warning { border-left: 4px solid #d55e00; padding-left: 10px }
pre { background: #f4f6f8; padding: 12px; overflow-x: auto } footer { margin-top: 32px }
)";

std::string section(std::string const& heading, std::string const& figures) {
  if (figures.empty()) return "";
  return fmt::format("<h2>{}</h2>\n<div class=\"figures\">\n{}</div>\n", markup_escaped(heading),
                     figures);
}

/// A file's name for a histogram's path: /a/b as a_b.
std::string file_name_of(std::string path) {
  auto const is_odd = [](char c) {
    return !((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
             c == '-');
  };
  std::ranges::replace_if(path, is_odd, '_');
  path.erase(0, path.find_first_not_of("_-"));
  return path.empty() ? "figure" : path.substr(0, 200);
}

std::string html_of(std::vector<HistogramFigure> const& figures) {
  std::string html;
  for (auto const& [path, chart] : figures) html += figure_of(chart, file_name_of(path));
  return html;
}

class Page {
 public:
  Page(PlotSettings const& settings, Options const& options)
      : settings_{settings}, options_{options}, summary_{.device = options.device.name()} {}

  Summary const& summary() const { return summary_; }

  bool is_overfull() const {
    return std::max(sources_.size(), hard_sources_.size()) > max_plotted_files;
  }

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
    hard_sources_.push_back(source_of(stored));
    name(hard_sources_.back(), path, stored.card);
  }

  void add_histograms(std::string const& path, analysis::YodaFile file) {
    if (file.points.empty()) throw InputError("'" + path + "' has no histogram of one dimension");
    if (std::size_t const count = file.left_out.size(); count > 0) {
      constexpr std::size_t shown = 5;
      file.left_out.resize(std::min(count, shown));
      for (auto& name : file.left_out) name = excerpt(name);
      warn({fmt::format("in '{}', objects that are not one-dimensional are left out: {}{}", path,
                        fmt::join(file.left_out, ", "),
                        count > shown ? fmt::format(" and {} more", count - shown) : "")},
           options_, summary_);
    }
    std::optional<Card> card;
    std::string contents = "histograms";
    auto const sample = sample_of(file, path);
    if (sample) {
      card = stored_card(sample->provenance->card, "the card in '" + path + "'");
      contents += fmt::format(" of {} {} events", sample->events,
                              sample->is_showered() ? "showered" : "hard");
      for (auto const& warning : sample->warnings) {
        warn({fmt::format("in '{}', {}", path, warning)}, options_, summary_);
      }
    }
    std::optional<bases::Estimate> cross_section;
    if (file.cross_section_pb) cross_section = {*file.cross_section_pb, *file.error_pb};
    HistogramSource& source = sources_.emplace_back(source_of(std::move(file)));
    if (sample) source.pdf_id = sample->pdf_id;
    name(source, path, card);
    add_row(path, card, has_data_alone(source) ? "data" : contents, cross_section, " pb");
    folders_.push_back(std::filesystem::path{path}.parent_path().string());
  }

  void add_plot_file(std::string const& path) { plot_paths_.push_back(path); }

  /// Once all files are there.
  void draw() {
    if (labelled_ == 0) throw InputError("a page needs a grid or a YODA file");
    if (settings_.labels.size() > labelled_) {
      throw InputError(fmt::format("--label is given {} times, for {} files",
                                   settings_.labels.size(), labelled_));
    }
    std::set<std::string> analyses;
    for (auto const& source : sources_) analyses.merge(analyses_in(source));
    PlotFiles plot_files;
    for (auto const& analysis : analyses) {
      if (auto const path = find_rivet_file(analysis + ".plot", folders_)) plot_files.read(*path);
    }
    for (auto const& path : plot_paths_) plot_files.read(path);
    hard_ = histogram_figures(hard_sources_, settings_, plot_files);
    events_ = histogram_figures(sources_, settings_, plot_files);
    if (!settings_.select.empty() && figures().empty()) {
      throw InputError(fmt::format("--select matches no histogram{}",
                                   events_.without_prediction > 0 ? " that has a prediction" : ""));
    }
  }

  std::vector<HistogramFigure> figures() const {
    auto all = hard_.drawn;
    all.insert(all.end(), events_.drawn.begin(), events_.drawn.end());
    return all;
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
    std::string const left_out =
        events_.without_prediction == 0
            ? ""
            : fmt::format("<p>{} figures of data have no prediction; --all draws them.</p>\n",
                          events_.without_prediction);
    return fmt::format(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n"
        "<title>{0}</title>\n<style>{1}</style>\n</head>\n<body>\n<h1>{0}</h1>\n<table>\n"
        "<tr><th>File</th><th>Process</th><th>Holds</th><th>Cross section</th></tr>\n{2}</table>\n"
        "{3}{4}{5}{6}{7}<footer>Made by Wellspring {8}. Momenta and masses are in GeV.</footer>\n"
        "</body>\n</html>\n",
        markup_escaped(title), style, rows_, warnings, grids_,
        section("The hard process, from the integration", html_of(hard_.drawn)),
        section("Histograms", html_of(events_.drawn)) + left_out,
        cards_.empty() ? "" : "<h2>Cards</h2>\n" + cards_, version());
  }

 private:
  /// Data keep an empty label, and are then named after their experiment.
  void name(HistogramSource& source, std::string const& path, std::optional<Card> const& card) {
    if (labelled_ < settings_.labels.size()) source.label = settings_.labels[labelled_];
    ++labelled_;
    if (source.label.empty() && !has_data_alone(source)) source.label = verbatim(path);
    if (card) describe_process(*card, source);
  }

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
  std::size_t labelled_ = 0;
  /// Where .plot files may lie, and those that were given.
  std::vector<std::string> folders_, plot_paths_;
  HistogramFigures hard_, events_;
  Summary summary_;
};

/// The data of an analysis that is named in place of a file: an installed Rivet's, or else ours.
bool add_named_data(std::string const& name, Page& contents) {
  if (name.find_first_of("./") != std::string::npos || std::filesystem::exists(name)) return false;
  for (char const* ending : {".yoda", ".yoda.gz"}) {
    auto const path = find_rivet_file(name + ending);
    if (!path) continue;
    contents.add_histograms(name, analysis::read_yoda(*path));
    return true;
  }
  auto data = analysis::built_in_data(name);
  if (!data) {
    throw InputError(fmt::format(
        "'{}' is no file, and no analysis whose data are built in or on RIVET_DATA_PATH", name));
  }
  contents.add_histograms(name, std::move(*data));
  return true;
}

void add_file(std::string const& path, Page& contents) {
  if (lower_case(path).ends_with(".plot")) return contents.add_plot_file(path);
  if (add_named_data(path, contents)) return;
  FileKind const kind = kind_of(path);
  if (kind == FileKind::events) {
    throw InputError("'" + path +
                     "' is neither a grid nor a YODA file. For the histograms of hard events, "
                     "run shower with --yoda");
  }
  if (kind == FileKind::grid) return contents.add_grid(path);
  contents.add_histograms(path, analysis::read_yoda(path));
}

std::string single_figure(std::vector<HistogramFigure> const& figures, std::string const& title) {
  if (figures.size() == 1) {
    Chart chart = figures.front().chart;
    if (!title.empty()) chart.title = title;
    return svg_of(chart);
  }
  throw InputError(fmt::format(
      "an SVG file holds one figure, and there are {}. Choose one{}, or give a folder to --svg",
      figures.size(),
      figures.empty() ? "" : fmt::format(", as in --select '{}$'", excerpt(figures.front().path))));
}

void save_figures(std::vector<HistogramFigure> const& figures, std::string const& folder) {
  std::error_code ignored;  // the first file's error says more
  std::filesystem::create_directories(folder, ignored);
  std::set<std::string> taken;
  for (auto const& [path, chart] : figures) {
    std::string name = file_name_of(path);
    while (!taken.insert(lower_case(name)).second) name += '_';
    TextOutput{fmt::format("{}/{}.svg", folder, name)}.commit(svg_of(chart));
  }
}

}  // namespace

Summary plot_files(std::vector<std::string> const& paths, std::string const& page,
                   PlotSettings const& settings, Options const& options) {
  std::string const name = lower_case(page);
  bool const is_svg = name.ends_with(".svg");
  if (name != "-" && !name.ends_with(".html") && !name.ends_with(".htm") && !is_svg) {
    throw InputError("cannot write a page to '" + page + "': the name must end in .html or .svg");
  }
  require_replaceable(page, FileKind::page, options);
  TextOutput output{page};
  Page contents{settings, options};
  for (auto const& path : paths) {
    add_file(path, contents);
    if (!contents.is_overfull()) continue;
    throw InputError(
        fmt::format("a page is given {0} files; it takes up to {1} grids and {1} YODA files",
                    paths.size(), max_plotted_files));
  }
  contents.draw();
  std::string const text =
      is_svg ? single_figure(contents.figures(), settings.title) : contents.html();
  if (!settings.svg_folder.empty()) save_figures(contents.figures(), settings.svg_folder);
  output.commit(text);
  return contents.summary();
}

}  // namespace wellspring::run
