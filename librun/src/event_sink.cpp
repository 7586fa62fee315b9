#include "event_sink.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "bookkeeping.hpp"
#include "sample_record.hpp"
#include "shower_set_up.hpp"
#include "wellspring/analysis/yoda.hpp"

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

}  // namespace

EventSink::EventSink(Outputs const& outputs, Options const& options, Summary& summary)
    : outputs_{outputs}, options_{options}, summary_{summary}, showered_{options.device} {
  bool const writes = options.team.is_root();
  auto const claim = [&](Branch& branch, std::string const& path) {
    branch.yoda_path = path;
    if (writes && !path.empty()) branch.yoda.emplace(path);
  };
  if (writes && !outputs.events.empty()) {
    writer_.emplace(
        physics::make_event_writer(outputs.events, writer_options(outputs.format, options)));
  }
  claim(main_, outputs.yoda);
  if (outputs.scan.size() > max_scan_points) {
    throw InputError(fmt::format("the scan has {} points; the limit is {}", outputs.scan.size(),
                                 max_scan_points));
  }
  std::set<std::string> names{"", outputs.yoda, outputs.events};
  for (auto const& point : outputs.scan) {
    if (!names.insert(point.yoda).second) {
      throw InputError("each point of a scan needs a YODA file of its own");
    }
    claim(scan_.emplace_back(), point.yoda);
  }
}

void EventSink::add_shower(Card const& card, physics::Beams const& beams,
                           std::optional<physics::Pdf> const& pdf, std::uint64_t generation_seed) {
  auto const add = [&](Branch& branch, Card const& its_card) {
    branch.card = its_card;
    branch.shower = make_shower(its_card, beams, pdf, {summary_.seed, generation_seed}, options_);
  };
  timed("shower", options_, summary_, [&] {
    add(main_, card);
    for (std::size_t i = 0; i < scan_.size(); ++i) add(scan_[i], card_at(outputs_.scan[i], card));
  });
}

void EventSink::begin(physics::SampleInfo sample) {
  sample_ = std::move(sample);
  if (main_.shower) {
    describe_shower(*main_.shower, summary_.seed, sample_);
  } else if (!scan_.empty()) {
    throw InputError("a scan needs the shower, which is not enabled");
  }
  bool const analyses = !main_.yoda_path.empty();
  std::size_t const analysed = sample_.weight_count() * (scan_.size() + (analyses ? 1 : 0));
  if (analysed > max_histogram_weights) {
    throw InputError(fmt::format("histograms are asked for {} weights in all; the limit is {}",
                                 analysed, max_histogram_weights));
  }
  if (writer_) writer_->begin(sample_);
  if (analyses) main_.analysis.emplace(options_.device, sample_.beams, weight_names(sample_));
  for (Branch& point : scan_) {
    point.analysis.emplace(options_.device, sample_.beams, weight_names(sample_));
  }
}

std::size_t EventSink::batch_size() const {
  if (options_.batch > 0) return options_.batch;
  constexpr std::size_t most_weights = 1 << 25;
  // On a GPU, smaller batches overlap better with a file, and showered ones must fit in 2 GiB.
  std::size_t const on_gpu = !outputs_.events.empty() ? 1 << 18 : main_.shower ? 1 << 19 : 1 << 20;
  std::size_t const on_cpu = std::clamp(4096 * options_.device.concurrency(), 1 << 14, 1 << 18);
  std::size_t const fills_the_device = options_.device.is_gpu() ? on_gpu : on_cpu;
  return std::min({fills_the_device, most_weights / sample_.weight_count(),
                   events_that_fit(options_.device, sample_)});
}

physics::EventBatch const& EventSink::shower_and_analyse(Branch& branch,
                                                         physics::EventBatch const& hard) {
  if (branch.shower) {
    timed("shower", options_, summary_, [&] { branch.shower->run(hard, showered_); });
  }
  auto const& events = branch.shower ? showered_ : hard;
  if (branch.analysis) {
    timed("analysis", options_, summary_, [&] { branch.analysis->fill(events); });
  }
  return events;
}

void EventSink::take(physics::EventBatch const& hard) {
  if (hard.size() == 0) return write(hard);
  for (Branch& point : scan_) shower_and_analyse(point, hard);
  auto const& events = shower_and_analyse(main_, hard);
  if (outputs_.on_batch) timed("analysis", options_, summary_, [&] { outputs_.on_batch(events); });
  write(events);
}

void EventSink::write(physics::EventBatch const& events) {
  if (outputs_.events.empty()) return;
  Team const& team = options_.team;
  timed("output", options_, summary_, [&] {
    if (!team.is_root()) {
      auto const own = events.to_host();
      team.send(0, own.headers);
      team.send(0, own.pool);
      team.send(0, own.weights);
      return;
    }
    writer_->write(events);
    for (int rank = 1; rank < team.size(); ++rank) {
      physics::HostEvents theirs{.weight_count = sample_.weight_count()};
      team.receive(rank, theirs.headers);
      team.receive(rank, theirs.pool);
      team.receive(rank, theirs.weights);
      writer_->write(std::move(theirs));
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

void EventSink::visit_totals(TotalsVisitor const& visit) {
  auto const visit_branch = [&](Branch& branch) {
    if (branch.shower) branch.shower->visit_totals(visit);
    if (branch.analysis) branch.analysis->visit_totals(visit);
  };
  visit_branch(main_);
  for (Branch& point : scan_) visit_branch(point);
}

void EventSink::finish(physics::Overweights const& overweights) {
  auto& totals = *summary_.sample;
  totals.events = sample_.events;
  totals.overweights = overweights;
  totals.weight_names = weight_names(sample_);
  if (main_.shower) summarise_showers(totals);
  if (!options_.team.is_root()) return;

  // No file appears until all that can be refused is done.
  std::vector<std::pair<TextOutput*, std::string>> histograms;
  auto const add = [&](Branch& branch) {
    analysis::Results results;
    timed("analysis", options_, summary_, [&] { results = branch.analysis->results(); });
    timed("output", options_, summary_, [&] {
      histograms.emplace_back(&*branch.yoda, histograms_text(branch, std::move(results)));
    });
  };
  if (main_.yoda) add(main_);
  for (Branch& point : scan_) add(point);
  if (writer_) timed("output", options_, summary_, [&] { writer_->finish(overweights); });
  for (auto const& [file, text] : histograms) file->commit(text);
}

void EventSink::summarise_showers(SampleSummary& totals) {
  auto const& statistics = main_.shower->statistics();
  totals.failed_events = statistics.failed_events();
  totals.emissions = statistics.emissions();
  auto const warnings = statistics.warnings();
  warn(warnings, options_, summary_);
  for (Branch const& point : scan_) {
    auto const& found = point.shower->statistics();
    totals.scan.push_back({point.yoda_path, point.card.shower.cutoff, point.card.shower.alpha_s_mz,
                           found.emissions(), found.failed_events()});
    for (auto const& warning : found.warnings()) {
      if (std::ranges::find(warnings, warning) != warnings.end()) continue;
      warn({fmt::format("for '{}', {}", point.yoda_path, warning)}, options_, summary_);
    }
  }
}

std::string EventSink::histograms_text(Branch const& branch, analysis::Results results) const {
  physics::SampleInfo sample = sample_;
  if (&branch != &main_) {
    sample.provenance->card = sample.foreign ? to_foreign_toml(branch.card) : to_toml(branch.card);
  }
  results.set_cross_section(summary_.cross_section->value, summary_.cross_section->error);
  return analysis::to_yoda(results, yoda_settings(sample));
}

}  // namespace wellspring::run
