#include "wellspring/apps/program.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <new>

#include "command_line.hpp"
#include "paths.hpp"
#include "ranks.hpp"
#include "scan_option.hpp"
#include "stop_signals.hpp"
#include "terminal_report.hpp"
#include "wellspring/core/detail/atomic_file.hpp"
#include "wellspring/core/detail/gpu_status.hpp"
#include "wellspring/core/detail/hdf5.hpp"
#include "wellspring/core/error.hpp"
#include "wellspring/hadrons/detail/hadronisation.hpp"
#include "wellspring/run/amplitude.hpp"
#include "wellspring/run/detail/leftovers.hpp"
#include "wellspring/run/detail/replacement.hpp"
#include "wellspring/run/run.hpp"

namespace wellspring::apps {
namespace {

constexpr int success = 0, failure = 1, bad_input = 2;

using Clock = std::chrono::steady_clock;

void print_result(std::string const& text) {
  if (std::fputs(text.c_str(), stdout) < 0 || std::fflush(stdout) != 0) {
    throw Error("cannot write to standard output");
  }
}

run::Summary print_amplitudes(Arguments const& arguments, run::Options const& options) {
  auto const card = run::read_card(arguments.inputs.front(), arguments.changes);
  std::string text;
  for (double const value : run::squared_amplitudes(card, arguments.momenta, options)) {
    text += fmt::format("{:.16e}\n", value);
  }
  print_result(text);
  return {.device = options.device.name(),
          .seed = options.seed.value_or(run::default_seed),
          .card = run::to_toml(card)};
}

run::Summary print_tune(Arguments const& arguments, run::Options const& options,
                        TerminalReport& report) {
  if (arguments.json == "-") throw InputError("standard output has the card; give --json a file");
  run::TuneSettings settings = arguments.tune;
  settings.progress = [&](std::string const& line) { report.print(line); };
  auto const result =
      run::tune(run::read_card(arguments.inputs.front(), arguments.changes), settings, options);
  print_result(run::to_toml(result));
  for (auto const& warning : result.warnings) report.on_warning(warning);
  return {.device = options.device.name(),
          .seed = options.seed.value_or(run::default_seed),
          .card = run::to_toml(result.card),
          .warnings = result.warnings};
}

/// The settings of a default card's text that `card` still has.
std::string defaults_text(std::string const& text, run::Card const& card) {
  auto const own = run::settings_of(card);
  std::vector<std::string> kept;
  for (auto const& [name, value] : run::settings_of(run::parse_card(text))) {
    auto const found = std::ranges::find(own, name, &run::Setting::name);
    bool const has_sqrt_s = text.find("\nsqrt_s =") != std::string::npos;
    if (name == "beams.energies" && has_sqrt_s && value == found->value) {
      kept.push_back(fmt::format("beams.sqrt_s = {}", 2 * card.process.beams.energies[0]));
    }
    bool const is_named =
        text.find('\n' + name.substr(name.find('.') + 1) + " =") != std::string::npos;
    bool const is_shown = name.starts_with("beams.") || name.starts_with("cuts.");
    if (is_named && is_shown && !value.empty() && value == found->value)
      kept.push_back(fmt::format("{} = {}", name, value));
  }
  return fmt::format("{}", fmt::join(kept, ", "));
}

/// A name with '>' that is no file is a process line.
run::Card card_of(Arguments const& arguments, TerminalReport& report) {
  std::string const& input = arguments.inputs.front();
  std::error_code unreadable;
  if (input.find('>') == std::string::npos || std::filesystem::exists(input, unreadable)) {
    return run::read_card(input, arguments.changes);
  }
  std::string const text = run::default_card(input);
  auto card = run::parse_card(text, "the process line", arguments.changes);
  report.print_row("Defaults", defaults_text(text, card) + "; --set changes them");
  return card;
}

run::Summary run_stages(Arguments const& arguments, run::Options const& options,
                        TerminalReport& report) {
  auto const range = [&] {
    return run::EventRange{arguments.events, arguments.first_event}.shard(arguments.shard,
                                                                          arguments.shards);
  };
  run::Outputs const outputs{.events = arguments.output,
                             .yoda = arguments.yoda,
                             .scan = scan_points(arguments.scans, arguments.yoda),
                             .format = arguments.format,
                             .resonances = arguments.resonances};
  if (arguments.command == Command::bases) {
    if (arguments.output == "-") throw InputError("a grid cannot go to standard output");
    return run::run_bases(card_of(arguments, report), arguments.output, options);
  }
  if (arguments.command == Command::run) {
    return run::run_chain(card_of(arguments, report), range(), outputs, options);
  }
  std::vector<std::string> changes;
  if (!arguments.card.empty()) changes = run::changes_in_card(arguments.card);
  changes.insert(changes.end(), arguments.changes.begin(), arguments.changes.end());
  return arguments.command == Command::spring
             ? run::run_spring(arguments.inputs.front(), changes, range(), outputs, options)
             : run::run_shower(arguments.inputs, changes, outputs, options);
}

run::Summary run_file_tool(Arguments const& arguments, run::Options const& options,
                           TerminalReport& report) {
  if (!arguments.changes.empty()) {
    throw InputError("--set has no use here: this command takes its files as they are");
  }
  auto const& inputs = arguments.inputs;
  if (arguments.command == Command::plot) {
    return run::plot_files(inputs, arguments.output, arguments.plot, options);
  }
  if (arguments.command == Command::info || arguments.command == Command::check) {
    auto const found = arguments.command == Command::info
                           ? run::describe_file(inputs.front(), options)
                           : run::check_events(inputs.front(), arguments.tolerance, options);
    if (arguments.json != "-") print_result(found.text);
    return found.summary;
  }
  run::Target const target{arguments.output, arguments.format, arguments.resonances};
  auto summary = arguments.command == Command::convert
                     ? run::convert_events(inputs.front(), target, options)
                     : run::merge_files(inputs, target, arguments.merge_mode, options);
  report.print_sample(summary);
  return summary;
}

/// The outputs are written, but the status must say that not all is well.
void throw_for_faults(Arguments const& arguments, run::Summary const& summary) {
  if (summary.faults && !summary.faults->empty()) {
    throw Error(fmt::format("'{}' fails the check: {}", arguments.inputs.front(),
                            fmt::join(*summary.faults, "; ")));
  }
  if (!summary.sample) return;
  auto const& sample = *summary.sample;
  if (sample.failed_events > 0 && is_file_tool(arguments.command)) {
    throw Error(fmt::format("{} of {} events are damaged. The output is written, with those marked",
                            sample.failed_events, sample.events));
  }
  if (sample.failed_events > 0) {
    throw Error(fmt::format(
        "{} of {} events could not be {}. The outputs are written, with those events marked "
        "in the event file and left out of the histograms",
        sample.failed_events, sample.events,
        sample.stage_counts.contains(hadrons::hadronisation_name) ? "completed" : "showered"));
  }
  for (auto const& point : sample.scan) {
    if (point.failed_events == 0) continue;
    throw Error(
        fmt::format("{} of {} events could not be showered for '{}', and are left out of it",
                    point.failed_events, sample.events, point.yoda));
  }
}

run::Checkpointing checkpointing_of(Arguments const& arguments, Clock::time_point start) {
  run::Checkpointing settings{.path = checkpoint_of(arguments),
                              .interval = arguments.checkpoint_interval,
                              .resume = arguments.resume};
  if (settings.resume && settings.path.empty()) {
    throw InputError("--resume needs a checkpoint, which a run into a pipe or into no file lacks");
  }
  if (arguments.max_time) {
    // For the last save, which waits for the disk.
    double const margin = std::min(0.05 * *arguments.max_time, 60.0);
    settings.deadline = start + std::chrono::duration_cast<Clock::duration>(
                                    std::chrono::duration<double>{*arguments.max_time - margin});
  }
  if (!settings.path.empty()) {
    catch_stop_signals();
    settings.must_stop = was_asked_to_stop;
  }
  return settings;
}

std::vector<std::string> warnings_before_run(Arguments const& arguments) {
  if (!is_stage(arguments.command)) return {};
  std::vector<std::string> warnings;
  if (arguments.device == DeviceChoice::automatic) {
    if (auto const fault = gpu_fault()) {
      warnings.push_back("the run is on the CPU, as the GPU cannot be used: " + *fault);
    }
  }
  if (outputs_of(arguments).empty()) {
    warnings.emplace_back(
        "the run has no output, so nothing is written; -o names a file for the events, and --yoda "
        "one for histograms");
  }
  return warnings;
}

void run_command(Arguments const& arguments, processes::GeneratedProcess const* generated,
                 Ranks const& ranks, Clock::time_point start) {
  Stopwatch const stopwatch;
  Command const command = arguments.command;
  bool const is_root = ranks.team().is_root();
  if (!is_root && !is_stage(command)) return;
  check_paths(arguments);
  auto checkpointing = checkpointing_of(arguments, start);
  std::optional<AtomicFile> json;
  if (is_root && !arguments.json.empty() && arguments.json != "-") {
    run::require_replaceable(arguments.json, run::FileKind::summary,
                             {.device = Device::cpu(1), .force = arguments.force});
    json.emplace(arguments.json);
    run::remove_leftovers(arguments.json);
  }
  // A stage does this itself, once it has dealt with any old checkpoint.
  if (is_file_tool(command)) run::remove_leftovers(arguments.output);

  // Starting a GPU would take longer than most of these commands do.
  bool const needs_no_device = is_file_tool(command) && command != Command::plot;
  TerminalReport report{arguments.quiet || !is_root ? Verbosity::quiet
                        : arguments.verbose         ? Verbosity::verbose
                                                    : Verbosity::normal};
  run::Options const options{
      .device =
          ranks.device(needs_no_device ? DeviceChoice::cpu : arguments.device, arguments.threads),
      .seed = arguments.seed,
      .batch = arguments.batch,
      .listener = is_root ? &report : nullptr,
      .file_threads = arguments.threads,
      .generated = generated,
      .team = is_stage(command) ? ranks.team() : Team{},
      .checkpointing = std::move(checkpointing),
      .force = arguments.force};
  std::vector<std::string> warnings;
  if (is_root) warnings = warnings_before_run(arguments);
  for (auto const& warning : warnings) report.on_warning(warning);
  if (arguments.max_memory) options.device.limit_memory(*arguments.max_memory);
  auto summary = command == Command::amplitude ? print_amplitudes(arguments, options)
                 : command == Command::tune    ? print_tune(arguments, options, report)
                 : is_file_tool(command)       ? run_file_tool(arguments, options, report)
                                               : run_stages(arguments, options, report);
  if (!is_root) return;
  summary.warnings.insert(summary.warnings.begin(), warnings.begin(), warnings.end());
  summary.seconds["total"] = stopwatch.seconds();
  if (is_stage(command)) report.print_work(summary);
  if (json) json->commit(run::to_json(summary));
  if (arguments.json == "-") print_result(run::to_json(summary));
  auto written = outputs_of(arguments);
  std::erase(written, "-");
  if (!written.empty()) report.print_row("Written", fmt::format("{}", fmt::join(written, ", ")));
  if (is_stage(command)) report.print_result(summary);
  throw_for_faults(arguments, summary);
}

}  // namespace

char const* name_of(Program program) {
  constexpr char const* names[] = {"bases", "spring", "shower", "wellspring"};
  return names[static_cast<int>(program)];
}

int run_program(Program program, int argc, char const* const* argv,
                processes::GeneratedProcess const* generated) {
  auto const start = Clock::now();
  // A closed pipe, or a limit on the size of files, then fails a write, with a message.
  for (int const signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
  Hdf5File::skip_clean_up_at_exit();

  auto ranks = std::make_unique<Ranks>();
  auto const fail = [&](int status, std::string const& message) {
    ranks->hand_over(status, message);
    std::fprintf(stderr, "%s: error: %s\n", name_of(program), message.c_str());
    ranks->abort(status);
    return status;
  };
  try {
    auto const is_no_mpi = [](std::string_view word) { return word == no_mpi_flag; };
    if (auto const launch = find_launch(); launch && std::none_of(argv, argv + argc, is_no_mpi)) {
      ranks = join_ranks_of(*launch);
    }
    clean_up_on_signals();
    int status = success;
    try {
      if (auto const arguments = parse_command_line(program, argc, argv)) {
        run_command(*arguments, generated, *ranks, start);
      }
    } catch (Stopped const& stop) {  // which all ranks meet together
      if (ranks->team().is_root()) {
        std::fprintf(stderr, "%s: %s\n", name_of(program), stop.what());
        status = failure;
      }
    }
    ranks->finish();
    return status;
  } catch (InputError const& error) {
    return fail(bad_input, error.what());
  } catch (std::bad_alloc const&) {
    return fail(failure, "out of memory; try a smaller --batch");
  } catch (std::exception const& error) {
    return fail(failure, error.what());
  }
}

}  // namespace wellspring::apps
