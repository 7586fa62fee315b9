#include "event_sink.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "bookkeeping.hpp"
#include "merging/input_checks.hpp"
#include "merging/merged_process.hpp"
#include "sample_record.hpp"
#include "wellspring/analysis/yoda.hpp"
#include "wellspring/core/state.hpp"
#include "wellspring/run/detail/replacement.hpp"

namespace wellspring::run {
namespace {

Card card_at(ScanPoint const& point, Card card) {
  shower::Settings& settings = card.shower;
  if (point.alpha_s_mz && settings.alpha_s_from_pdf) {
    throw InputError("a scan over alpha_s_mz would change nothing, since alpha_s_from_pdf is set");
  }
  settings.cutoff = point.cutoff.value_or(settings.cutoff);
  settings.alpha_s_mz = point.alpha_s_mz.value_or(settings.alpha_s_mz);
  return card;
}

std::vector<std::string> warnings_about(analysis::Results const& results) {
  constexpr double fewest = 30;
  double const effective = results.effective_events();
  if (effective >= fewest || static_cast<double>(results.events) < 10 * fewest) return {};
  return {fmt::format(
      "the weights spread so widely that their sum rests on about {:.0f} of {} events: bins with "
      "few entries, and the variations' cross sections, may be out by more than their errors",
      std::max(effective, 1.0), results.events)};
}

std::vector<PartSummary> summarise_parts(Card const& card, physics::SampleInfo const& sample,
                                         std::vector<double> const& survival_rates) {
  auto const lines = is_made_for_merging(sample) ? merged_lines(card) : card.process.lines;
  std::vector<PartSummary> parts(survival_rates.size());
  for (std::size_t i = 0; i < parts.size(); ++i) {
    physics::ProcessInfo const& process = sample.processes[i];
    parts[i] = {lines.size() == parts.size()
                    ? lines[i]
                    : fmt::format("process {}", process.id.value_or(static_cast<int>(i) + 1)),
                {process.cross_section, process.error},
                survival_rates[i]};
  }
  return parts;
}

}  // namespace

EventSink::EventSink(Outputs const& outputs, Options const& options, Summary& summary)
    : outputs_{outputs}, options_{options}, summary_{summary}, workspace_{options.device} {
  bool const writes = options.team.is_root();
  auto const claim = [&](std::string const& path) {
    Branch& branch = branches_.emplace_back();
    branch.yoda_path = path;
    if (!writes || path.empty()) return;
    require_replaceable(path, FileKind::histograms, options);
    branch.yoda.emplace(path);
  };
  if (writes && !outputs.events.empty()) {
    require_replaceable(outputs.events, FileKind::events, options);
    writer_.emplace(physics::make_event_writer(
        outputs.events, writer_options(outputs.format, outputs.resonances, options)));
  }
  claim(outputs.yoda);
  if (outputs.scan.size() > max_scan_points) {
    throw InputError(fmt::format("the scan has {} points; the limit is {}", outputs.scan.size(),
                                 max_scan_points));
  }
  std::set<std::string> names{"", outputs.yoda, outputs.events};
  for (auto const& point : outputs.scan) {
    if (!names.insert(point.yoda).second) {
      throw InputError("each point of a scan needs a YODA file of its own");
    }
    claim(point.yoda);
  }
}

void EventSink::set_up(physics::SampleInfo const& hard, Card const& card, bool has_stages,
                       std::optional<physics::Pdf> const& pdf) {
  if (!outputs_.scan.empty() && (!has_stages || !card.shower_enabled || hard.is_showered())) {
    throw InputError("a scan needs the shower, which is not enabled");
  }
  for (std::size_t i = 0; i < branches_.size(); ++i) {
    Branch& branch = branches_[i];
    branch.card = i == 0 ? card : card_at(outputs_.scan[i - 1], card);
    timed("setup", options_, summary_, [&] {
      branch.chain = has_stages ? make_chain(branch.card, hard, pdf, summary_.seed, options_, i)
                                : Chain{options_.device, {}, {}};
    });
    branch.sample = branch.chain->describe(hard);
    warn(branch.sample.warnings, options_, summary_);
  }
  add_analyses();
}

void EventSink::add_analyses() {
  Branch& own = branches_.front();
  bool analyses_own = !own.yoda_path.empty() || outputs_.on_histograms;
  if (own.card.process.order == processes::Order::nlo && !own.sample.is_showered()) {
    analyses_own = !own.yoda_path.empty();
    if (analyses_own) {
      own.histogram_warnings = {refuse_unless_forced(
          "histograms of NLO events are not physical until our shower has run",
          "Enable the shower, or write the events and analyse them with `shower`", options_)};
      warn(own.histogram_warnings, options_, summary_);
    }
  }
  std::size_t const first = analyses_own ? 0 : 1;
  std::size_t const weights = own.sample.weight_count() * (branches_.size() - first);
  if (weights > max_histogram_weights) {
    throw InputError(fmt::format("histograms are asked for {} weights in all; the limit is {}",
                                 weights, max_histogram_weights));
  }
  for (Branch& branch : branches_ | std::views::drop(first)) {
    branch.analysis.emplace(options_.device, branch.sample.beams, weight_names(branch.sample),
                            branch.card.analysis);
  }
}

std::size_t EventSink::choose_batch_size() const {
  if (options_.batch > 0) return options_.batch;
  constexpr std::size_t most_weights = 1 << 25;
  Branch const& own = branches_.front();
  // Complete events with hadron beams have hundreds of particles, for which their analysis needs
  // memory too. On a GPU a run of them must fit in 8 GiB.
  constexpr std::size_t for_analysis = 80'000, complete_bytes = std::size_t{7} << 30;
  bool const is_complete = own.card.level == Level::hadrons && own.sample.beams.has_hadron();
  std::size_t const bytes =
      own.chain->bytes_per_event(own.sample) + (is_complete ? for_analysis : 0);
  // On a GPU, smaller batches overlap better with a file, and showered ones must fit in 2 GiB.
  std::size_t const on_gpu = is_complete                ? divide_up(complete_bytes, bytes)
                             : !outputs_.events.empty() ? 1 << 18
                             : own.sample.is_showered() ? 1 << 19
                                                        : 1 << 20;
  // The long records of hadrons stay in a CPU's cache only in small batches.
  int const threads = options_.device.concurrency();
  std::size_t const on_cpu = own.card.level == Level::hadrons
                                 ? std::min(1024 * threads, 1 << 16)
                                 : std::clamp(4096 * threads, 1 << 14, 1 << 18);
  // In a small batch on a GPU, each further scatter also has a record in the shower's workspace.
  std::size_t const if_scarce = is_complete && options_.device.is_gpu() ? bytes * 3 / 2 : bytes;
  return std::min({options_.device.is_gpu() ? on_gpu : on_cpu,
                   most_weights / own.sample.weight_count(),
                   events_that_fit(options_.device, if_scarce)});
}

void EventSink::begin(physics::SampleInfo const& hard, EventSource& source) {
  batch_size_ = choose_batch_size();
  for (Branch& branch : branches_) {
    branch.sample = branch.chain->begin(hard, source, batch_size_, workspace_, summary_.seconds);
  }
  physics::SampleInfo const& sample = branches_.front().sample;
  summary_.cross_section = {sample.cross_section, sample.error};
  summary_.parts =
      summarise_parts(branches_.front().card, sample, branches_.front().chain->survival_rates());
  warn(sample.warnings, options_, summary_);
  if (!writer_) return;
  writer_->begin(sample);
  omissions_ = source.omissions();
  add_warnings(writer_->omissions(), omissions_);
  warn(omissions_, options_, summary_);
}

physics::EventBatch const& EventSink::run_branch(Branch& branch, physics::EventBatch& hard,
                                                 EventSource& source) {
  auto const& events = branch.chain->run(hard, source, workspace_, summary_.seconds);
  if (branch.analysis && events.size() > 0) {
    timed("analysis", options_, summary_, [&] { branch.analysis->fill(events); });
  }
  return events;
}

void EventSink::take(physics::EventBatch& hard, EventSource& source) {
  if (branches_.size() > 1) {
    uncounted(source, [&] {
      for (Branch& point : branches_ | std::views::drop(1)) run_branch(point, hard, source);
    });
  }
  auto const& events = run_branch(branches_.front(), hard, source);
  if (outputs_.on_batch && events.size() > 0) {
    timed("analysis", options_, summary_, [&] { outputs_.on_batch(events); });
  }
  write(events);
}

void EventSink::write(physics::EventBatch const& events) {
  if (outputs_.events.empty()) return;
  Team const& team = options_.team;
  timed("output", options_, summary_, [&] {
    if (!team.is_root()) {
      auto own = events.to_host();
      State tags;
      tags(own.tags);
      team.send(0, own.headers);
      team.send(0, own.pool);
      team.send(0, own.weights);
      team.send(0, tags.bytes());
      return;
    }
    if (events.size() > 0) writer_->write(events);
    for (int rank = 1; rank < team.size(); ++rank) {
      physics::HostEvents theirs{.weight_count = branches_.front().sample.weight_count()};
      team.receive(rank, theirs.headers);
      team.receive(rank, theirs.pool);
      team.receive(rank, theirs.weights);
      std::string tags;
      team.receive(rank, tags);
      State{std::move(tags)}(theirs.tags);
      if (theirs.size() > 0) writer_->write(std::move(theirs));
    }
  });
}

bool EventSink::transfer_file(State& state) {
  std::string bytes;
  if (!state.is_restoring() && writer_) {
    State own;
    writer_->transfer(own);
    bytes = own.bytes();
  }
  state(bytes);
  if (!state.is_restoring()) return true;
  State own{std::move(bytes)};
  bool const is_lost = writer_ && !writer_->transfer(own);
  return options_.team.largest(is_lost ? 1 : 0) == 0;
}

std::string EventSink::stage_names() const {
  std::string names;
  for (auto const& [name, report] : branches_.front().chain->reports()) names += name + '\n';
  return names;
}

void EventSink::visit_totals(TotalsVisitor const& visit) {
  for (Branch& branch : branches_) {
    branch.chain->visit_totals(visit);
    if (branch.analysis) branch.analysis->visit_totals(visit);
  }
}

void EventSink::finish(physics::Overweights const& overweights,
                       std::vector<std::string> const& warnings) {
  Branch& own = branches_.front();
  std::size_t const stored_warnings = own.sample.warnings.size();
  auto& totals = *summary_.sample;
  totals.events = own.sample.events;
  totals.overweights = overweights;
  totals.weight_names = weight_names(own.sample);
  for (Branch& branch : branches_) {
    add_warnings(warnings, branch.sample.warnings);
    summarise(branch, totals);
  }
  if (!options_.team.is_root()) return;

  // No file appears until all that can be refused is done.
  std::vector<std::string> texts;
  texts.reserve(branches_.size());
  for (Branch& branch : branches_)
    texts.push_back(branch.analysis ? report_histograms(branch) : "");
  if (writer_) {
    auto const& all = own.sample.warnings;
    std::vector<std::string> late{all.begin() + stored_warnings, all.end()};
    add_warnings(omissions_, late);
    timed("output", options_, summary_, [&] { writer_->finish(totals.overweights, late); });
  }
  for (std::size_t i = 0; i < branches_.size(); ++i) {
    if (branches_[i].yoda) branches_[i].yoda->commit(texts[i]);
  }
}

void EventSink::summarise(Branch& branch, SampleSummary& totals) {
  bool const is_own = &branch == &branches_.front();
  std::uint64_t failed_events = 0;
  std::optional<std::uint64_t> emissions;
  for (auto const& [name, report] : branch.chain->reports()) {
    failed_events += report.failed_events;
    if (report.counts.contains("emissions")) {
      emissions = emissions.value_or(0) + report.counts.at("emissions");
    }
    if (is_own && !report.counts.empty()) totals.stage_counts[name] = report.counts;
    add_warnings(report.warnings, branch.sample.warnings);
    if (!is_own) continue;
    totals.overweights.events += report.overweight_events;
    totals.overweights.share +=
        report.excess_weight / (static_cast<double>(totals.events) + report.excess_weight);
  }
  if (is_own) {
    totals.failed_events += failed_events;
    totals.emissions = emissions;
    return warn(branch.sample.warnings, options_, summary_);
  }
  totals.scan.push_back({branch.yoda_path, branch.card.shower.cutoff, branch.card.shower.alpha_s_mz,
                         emissions.value_or(0), failed_events});
  for (auto const& warning : branch.sample.warnings) {
    if (std::ranges::count(branches_.front().sample.warnings, warning) > 0) continue;
    warn({fmt::format("for '{}', {}", branch.yoda_path, warning)}, options_, summary_);
  }
}

std::string EventSink::report_histograms(Branch const& branch) {
  analysis::Results results;
  timed("analysis", options_, summary_, [&] { results = branch.analysis->results(); });
  physics::SampleInfo sample = branch.sample;
  results.set_cross_section(sample.cross_section, sample.error);
  auto const doubts = warnings_about(results);
  warn(doubts, options_, summary_);
  add_warnings(branch.histogram_warnings, sample.warnings);
  add_warnings(doubts, sample.warnings);
  if (&branch != &branches_.front()) {
    sample.provenance->card = sample.foreign ? to_foreign_toml(branch.card) : to_toml(branch.card);
  } else if (outputs_.on_histograms) {
    outputs_.on_histograms(results);
  }
  std::string text;
  if (branch.yoda) {
    timed("output", options_, summary_,
          [&] { text = analysis::to_yoda(results, yoda_settings(sample)); });
  }
  return text;
}

}  // namespace wellspring::run
