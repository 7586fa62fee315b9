#include "terminal_report.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace wellspring::apps {
namespace {

/// Unlike fmt::print, this does not throw: a closed log must not end a run.
void put(std::string const& text) { std::fputs(text.c_str(), stderr); }

std::string in_pb(bases::Estimate const& estimate) {
  return fmt::format("{:.7g} +- {:.3g} pb", estimate.value, estimate.error);
}

std::string duration(double seconds) {
  constexpr double minute = 60, hour = 3600;
  if (seconds < 2 * minute) return fmt::format("{:.0f} s", seconds);
  if (seconds < 2 * hour) return fmt::format("{:.0f} min", seconds / minute);
  return fmt::format("{:.1f} h", seconds / hour);
}

}  // namespace

TerminalReport::TerminalReport(Verbosity verbosity)
    : quiet_{verbosity == Verbosity::quiet},
      verbose_{verbosity == Verbosity::verbose},
      is_terminal_{isatty(STDERR_FILENO) != 0},
      interval_{is_terminal_ ? 0.2 : 5} {}

TerminalReport::~TerminalReport() {
  erase_progress();
  if (!quiet_) printed_warnings_ = 0;
  print_new_warnings();
}

void TerminalReport::print_new_warnings() {
  for (; printed_warnings_ < warnings_.size(); ++printed_warnings_) {
    erase_progress();
    std::fprintf(stderr, "warning: %s\n", warnings_[printed_warnings_].c_str());
  }
}

void TerminalReport::print(std::string const& line) {
  erase_progress();
  if (!quiet_) put(line + '\n');
}

void TerminalReport::erase_progress() {
  if (shows_progress_) std::fputs("\r\x1B[K", stderr);
  shows_progress_ = false;
}

bool TerminalReport::is_due() {
  if (quiet_ || since_progress_.seconds() < interval_) return false;
  constexpr double longest_interval = 60;
  if (!is_terminal_) interval_ = std::min(2 * interval_, longest_interval);
  since_progress_ = {};
  return true;
}

void TerminalReport::print_progress(std::string const& line, bool stays) {
  // A shorter run is over before the user could stop it.
  constexpr double time_to_react = 3;
  if (!stays && since_start_.seconds() > time_to_react) print_new_warnings();
  erase_progress();
  shows_progress_ = is_terminal_ && !stays;
  put(shows_progress_ ? line : line + '\n');
}

void TerminalReport::on_iteration(bases::Iteration const& iteration) {
  if (!verbose_) {
    if (!is_due()) return;
    bool const adapts = iteration.phase == bases::Phase::adaptation;
    return print_progress(
        fmt::format("{}, iteration {}: {:.2g}% error", adapts ? "Adapting the grid" : "Integrating",
                    iteration.number,
                    100 * std::abs(iteration.cumulative.error / iteration.cumulative.value)),
        false);
  }
  print_new_warnings();
  if (!has_heading_) print(bases::table_heading());
  has_heading_ = true;
  print(bases::table_row(iteration));
}

void TerminalReport::on_integrated(run::IntegrationSummary const& integration) {
  constexpr std::size_t most_lines = 20;
  auto parts = integration.subprocesses;
  if (!verbose_ || parts.size() < 2) return;
  std::ranges::sort(parts, std::greater{},
                    [](auto const& part) { return std::abs(part.cross_section.value); });
  parts.resize(std::min(parts.size(), most_lines));
  std::size_t width = 0;
  for (auto const& part : parts) width = std::max(width, part.name.size());
  print("\nSubprocesses");
  for (auto const& part : parts) {
    print(fmt::format("  {:{}}  {}", part.name, width, in_pb(part.cross_section)));
  }
  if (std::size_t const rest = integration.subprocesses.size() - parts.size(); rest > 0) {
    print(fmt::format("  and {} smaller ones, which --json lists", rest));
  }
}

void TerminalReport::on_events(std::uint64_t done, std::uint64_t total) {
  if (done == 0) {
    since_first_event_ = since_progress_ = {};
    resumed_at_ = 0;
    return;
  }
  if (quiet_ || (done < total && !is_due())) return;
  double const rate = static_cast<double>(done - resumed_at_) / since_first_event_.seconds();
  std::string line = fmt::format("{} of {} events, {:.3g} a second", done, total, rate);
  if (done < total)
    line += fmt::format(", {} left", duration(static_cast<double>(total - done) / rate));
  print_progress(line, done == total);
}

void TerminalReport::on_resumed(std::uint64_t done) {
  resumed_at_ = done;
  print(fmt::format("Going on from the checkpoint, with {} events done", done));
}

void TerminalReport::on_warning(std::string const& warning) {
  if (std::ranges::find(warnings_, warning) == warnings_.end()) warnings_.push_back(warning);
  if (quiet_) print_new_warnings();
}

void TerminalReport::print_row(char const* label, std::string const& text) {
  print(fmt::format("{:15}{}", label, text));
}

void TerminalReport::print_sample(run::Summary const& summary) {
  print_row("Cross section", in_pb(*summary.cross_section));
  print_row("Events", std::to_string(summary.sample->events));
}

void TerminalReport::print_work(run::Summary const& summary) {
  if (has_heading_) print("");
  if (auto const& integration = summary.integration) {
    print_row("Integration", fmt::format("{} calls, chi2/dof {:.2f}", integration->calls,
                                         integration->chi2_per_dof));
  }
  if (auto const& sample = summary.sample) {
    auto const events = static_cast<double>(sample->events);
    print_row("Events", fmt::format("{} from {} trials ({:.3g}%)", sample->events, sample->trials,
                                    100 * events / static_cast<double>(sample->trials)));
    if (sample->sum_of_weights) {
      print_row("Sum of weights",
                fmt::format("{:.9g}, as the input spells them", *sample->sum_of_weights));
    }
    print_row("Overweights",
              fmt::format("{} events, whose excess is {:.2g}% of the cross section",
                          sample->overweights.events, 100 * sample->overweights.share));
    if (sample->emissions) {
      print_row("Shower", fmt::format("{:.3g} emissions an event, {} failed events",
                                      static_cast<double>(*sample->emissions) / events,
                                      sample->failed_events));
    }
    for (auto const& point : sample->scan) {
      print_row("Scan", fmt::format("{:.3g} emissions an event in {}",
                                    static_cast<double>(point.emissions) / events, point.yoda));
    }
  }
  std::string stages;
  for (auto const& [stage, seconds] : summary.seconds) {
    if (stage != "total") stages += fmt::format(", {} {:.3f}", stage, seconds);
  }
  print_row("Seconds", fmt::format("{:.3f} in all{}", summary.seconds.at("total"), stages));
  print_row("Device", fmt::format("{}, seed {}", summary.device, summary.seed));
}

void TerminalReport::print_result(run::Summary const& summary) {
  if (summary.cross_section) print_row("Cross section", in_pb(*summary.cross_section));
  for (auto const& part : summary.parts) {
    print_row("", fmt::format("{}: {}; {:.3g}% of its events survive", part.name,
                              in_pb(part.cross_section), 100 * part.survival));
  }
}

}  // namespace wellspring::apps
