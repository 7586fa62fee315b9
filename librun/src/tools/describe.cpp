#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "bookkeeping.hpp"
#include "chain/hadron_stages.hpp"
#include "sample_record.hpp"
#include "stored_file.hpp"
#include "wellspring/core/detail/text_input.hpp"
#include "wellspring/physics/detail/particle_names.hpp"
#include "wellspring/run/file_tools.hpp"

namespace wellspring::run {
namespace {

/// Lines of TOML comments, which no text from a file can break out of.
class Comments {
 public:
  void row(std::string_view label, std::string const& value) {
    line(fmt::format("{:15}{}", label, value));
  }
  void line(std::string words) {
    std::ranges::replace_if(words, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
    text += words.empty() ? "#\n" : "# " + words + '\n';
  }
  void block(std::string_view lines) {
    for (TextLines rest{lines, ""}; auto const next = rest.next();) line("  " + std::string{*next});
  }

  std::string text;
};

std::string in_pb(double value, double error) {
  return fmt::format("{:.7g} +- {:.3g} pb", value, error);
}

std::string beams_text(physics::Beams const& beams) {
  auto const name = [](int id) {
    if (physics::pdg::magnitude(id) != physics::pdg::proton) return physics::particle_name(id);
    return std::string{id > 0 ? "p" : "p~"};
  };
  return fmt::format("{} at {} GeV, {} at {} GeV", name(beams.id[0]), beams.energy[0],
                     name(beams.id[1]), beams.energy[1]);
}

std::string listed(std::vector<std::string> names) {
  constexpr std::size_t most = 12;
  std::size_t const count = names.size();
  names.resize(std::min(count, most));
  return fmt::format("{}: {}{}", count, fmt::join(names, ", "),
                     count > most ? ", ... (--json lists all)" : "");
}

/// `output` is the option that writes a file of this kind.
std::string commands_for(SamplePart const& part, std::string const& card,
                         std::string const& output) {
  std::string range = fmt::format("-n {}", part.numbers.end - part.numbers.first);
  if (part.numbers.first > 0) range += fmt::format(" --first-event {}", part.numbers.first);
  if (part.integration_seed == part.generation_seed &&
      part.shower_seed.value_or(part.generation_seed) == part.generation_seed) {
    return fmt::format("wellspring run {} {} --seed {} {}", card, range, part.generation_seed,
                       output);
  }
  std::string const start =
      fmt::format("bases {} --seed {} -o grid.h5\nspring grid.h5 {} --seed {}", card,
                  part.integration_seed, range, part.generation_seed);
  if (!part.shower_seed) return start + " " + output;
  return fmt::format("{} -o hard.h5\nshower hard.h5 --seed {} {}", start, *part.shower_seed,
                     output);
}

void describe_parts(std::vector<SamplePart> const& parts, Card const& merged,
                    std::string const& output, std::string const& path, Comments& comments) {
  comments.line(
      fmt::format("It is a merge of {} runs, and has the card below. They were:", parts.size()));
  std::vector<std::string> cards;
  std::map<std::string_view, std::size_t> numbers;
  for (SamplePart const& part : parts) {
    auto const [known, is_new] = numbers.emplace(part.card, cards.size() + 1);
    if (is_new) cards.push_back(part.card);
    comments.block(commands_for(part, fmt::format("card_{}.toml", known->second), output));
  }
  Card usual = stored_card(parts.front().card, "'" + path + "'");
  usual.process.cuts = merged.process.cuts;
  auto const whole = settings_of(usual);
  for (std::size_t i = 0; i < cards.size(); ++i) {
    auto const settings = settings_of(stored_card(cards[i], "'" + path + "'"));
    comments.line(fmt::format("card_{}.toml is the card below, with:", i + 1));
    for (std::size_t key = 0; key < settings.size(); ++key) {
      auto const& [name, value] = settings[key];
      if (name != "process" && value == whole[key].value) continue;
      comments.line(fmt::format("  {} = {}", name, value.empty() ? "(not set)" : value));
    }
  }
}

Report describe_sample(physics::SampleInfo const& sample, std::string const& path,
                       std::string const& output, Comments comments, Options const& options) {
  Summary summary = summary_of(sample, options);
  char const* const stage = is_hadronised(sample)  ? ", hadronised"
                            : sample.is_showered() ? ", showered"
                            : sample.foreign       ? ""
                                                   : ", hard";
  comments.row("Events", fmt::format("{}{}", sample.events, stage));
  comments.row("Beams", beams_text(sample.beams));
  if (sample.pdf_id > 0) comments.row("PDF", fmt::format("LHAPDF number {}", sample.pdf_id));
  comments.row("Cross section", in_pb(sample.cross_section, sample.error));
  for (std::size_t i = 0; sample.processes.size() > 1 && i < sample.processes.size(); ++i) {
    comments.row(fmt::format("  process {}", i + 1),
                 in_pb(sample.processes[i].cross_section, sample.processes[i].error));
  }
  comments.row("Weights", listed(weight_names(sample)));
  if (sample.foreign) {
    auto const& matching = sample.foreign->matching;
    comments.row("Origin", "another generator" + (matching.empty() ? "" : ": " + matching));
  }
  for (auto const& warning : sample.warnings) comments.row("Warning", warning);
  warn(sample.warnings, options, summary);
  if (!sample.provenance) return {comments.text, summary};

  auto const& made = *sample.provenance;
  comments.row("Written by", "Wellspring " + made.version);
  auto stages = recorded_stages(sample);
  std::erase_if(stages, is_hadron_stage);
  if (!stages.empty()) {
    comments.row("Own stages", listed(stages) + "; only their program makes the file again");
  }
  Card card = stored_card(made.card, "the card in '" + path + "'");
  card.shower_enabled = sample.is_showered();
  summary.card = sample.foreign ? to_foreign_toml(card) : to_toml(card);
  auto const parts = parts_of(sample, path);
  comments.line("");
  if (sample.foreign) {
    comments.line(
        fmt::format("Its events come from {} file(s) of another generator.", parts.size()));
    if (sample.is_showered()) {
      comments.line("To shower one again, save this text as card.toml, and run:");
      comments.block(
          fmt::format("shower EVENTS --card card.toml --seed {} {}", summary.seed, output));
    }
  } else if (made.parts.empty()) {
    comments.line("To make it again, save this text as card.toml, and run:");
    comments.block(commands_for(parts.front(), "card.toml", output));
  } else {
    describe_parts(parts, card, output, path, comments);
    if (sample.is_showered() && !parts.front().shower_seed) {
      comments.line("Those had shower.enabled = false, and their merge was showered:");
      comments.block(
          fmt::format("shower MERGED --card card.toml --seed {} {}", summary.seed, output));
    }
  }
  return {comments.text + '\n' + summary.card, summary};
}

Report describe_events(std::string const& path, Comments comments, Options const& options) {
  auto const reader = open_events(path, "info", {.threads = file_threads(options)});
  std::string_view const format = reader->format();
  comments.row("Holds", fmt::format("events, in the {} format", format));
  auto const& overweights = reader->overweights();
  if (!reader->sample().foreign) {
    comments.row("Overweights",
                 fmt::format("{} events, whose excess is {:.2g}% of the cross section",
                             overweights.events, 100 * overweights.share));
  }
  char const* const extension = format == "LHEH5"             ? "h5"
                                : format.starts_with("HepMC") ? "hepmc"
                                                              : "lhe";
  Report report = describe_sample(reader->sample(), path, fmt::format("-o events.{}", extension),
                                  std::move(comments), options);
  report.summary.sample->overweights = overweights;
  return report;
}

Report describe_histograms(std::string const& path, Comments comments, Options const& options) {
  auto const file = analysis::read_yoda(path);
  comments.row("Holds", fmt::format("{} histograms, in the YODA format", file.points.size()));
  if (auto const sample = sample_of(file, path)) {
    return describe_sample(*sample, path, "--yoda histograms.yoda", std::move(comments), options);
  }
  Summary summary{.device = options.device.name()};
  if (file.cross_section_pb) {
    summary.cross_section = {*file.cross_section_pb, *file.error_pb};
    comments.row("Cross section", in_pb(*file.cross_section_pb, *file.error_pb));
  }
  return {comments.text, summary};
}

Report describe_grid(std::string const& path, Comments comments, Options const& options) {
  StoredGrid const stored = open_grid(path, options);
  bases::Grid const& grid = stored.grid;
  bases::Estimate const total = stored.cross_sections.total;
  Summary summary{.device = options.device.name(),
                  .seed = grid.seed,
                  .card = stored.card ? to_toml(*stored.card) : "",
                  .integration = IntegrationSummary{
                      grid.result.calls, grid.result.chi2_per_dof, grid.result.iterations,
                      stored.cross_sections.subprocesses, stored.cross_sections.distributions}};
  comments.row("Holds", fmt::format("a grid of {} component(s), with {} bins per axis",
                                    grid.components.size(), grid.map.bins));
  if (stored.hard ||
      (stored.card && stored.card->process.bias.variable == processes::BiasVariable::none)) {
    summary.cross_section = total;
    comments.row("Cross section", in_pb(total.value, total.error));
  } else {
    comments.row("Integral", fmt::format("{:.7g} +- {:.3g}", total.value, total.error));
  }
  comments.row("Integration",
               fmt::format("{} calls in {} iterations, chi2/dof {:.2f}", grid.result.calls,
                           grid.result.iterations.size(), grid.result.chi2_per_dof));
  comments.row("Unweighting",
               grid.maxima.bits.empty()
                   ? "not possible"
                   : fmt::format("{:.3g}% of trials accepted, {:.2g}% above the maxima",
                                 100 * grid.maxima.efficiency, 100 * grid.maxima.overweight_share));
  comments.row("Written by", fmt::format("Wellspring {}, with seed {}", grid.version, grid.seed));
  for (auto const& warning : grid.result.warnings) comments.row("Warning", warning);
  warn(grid.result.warnings, options, summary);
  if (!stored.card) return {comments.text, summary};
  if (!stored.hard)
    warn({"its process cannot be set up here: " + stored.obstacle}, options, summary);
  comments.line("");
  comments.line("To make it again, save this text as card.toml, and run:");
  comments.block(fmt::format("bases card.toml --seed {} -o grid.h5", grid.seed));
  return {comments.text + '\n' + summary.card, summary};
}

}  // namespace

Report describe_file(std::string const& path, Options const& options) {
  Comments comments;
  comments.row("File", path);
  FileKind const kind = kind_of(path);
  return kind == FileKind::grid         ? describe_grid(path, comments, options)
         : kind == FileKind::histograms ? describe_histograms(path, comments, options)
                                        : describe_events(path, comments, options);
}

}  // namespace wellspring::run
