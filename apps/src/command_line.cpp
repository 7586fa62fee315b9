#include "command_line.hpp"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <charconv>
#include <cmath>

#include "quantities.hpp"
#include "wellspring/core/detail/text_input.hpp"
#include "wellspring/core/error.hpp"
#include "wellspring/core/version.hpp"
#include "wellspring/run/options.hpp"

namespace wellspring::apps {
namespace {

/// All the digits of a 64-bit number, or a spelling such as 1e6 while that is exact.
std::optional<std::uint64_t> parse_count(std::string const& text) {
  std::uint64_t count = 0;
  char const* const end = text.data() + text.size();
  auto const [stop, error] = std::from_chars(text.data(), end, count);
  if (error == std::errc{} && stop == end) return count;
  auto const real = parse_real(text);
  if (!real || *real < 0 || *real >= 0x1p53 || *real != std::floor(*real)) return std::nullopt;
  return static_cast<std::uint64_t>(*real);
}

constexpr char const* card_or_line =
    "A run card; the name of a built-in one, such as pp_z_merged;\nor a process line in quotes, "
    "with default settings";
constexpr char const* any_events = "Anyone's events: LHEH5, Les Houches or HepMC, plain or gzipped";

constexpr std::pair<char const*, Command> subcommands[] = {
    {"run", Command::run},         {"amplitude", Command::amplitude},
    {"info", Command::info},       {"check", Command::check},
    {"convert", Command::convert}, {"merge", Command::merge},
    {"plot", Command::plot},       {"tune", Command::tune}};

/// As with other formats, the name of an output decides that it is to hold histograms.
void route_yoda_output(Arguments& arguments) {
  std::string const name = lower_case(arguments.output);
  bool const makes_events = arguments.command == Command::spring ||
                            arguments.command == Command::shower ||
                            arguments.command == Command::run;
  if (!makes_events || !(name.ends_with(".yoda") || name.ends_with(".yoda.gz"))) return;
  if (!arguments.yoda.empty()) throw InputError("--output and --yoda both name a YODA file");
  std::swap(arguments.output, arguments.yoda);
}

/// Declares the options of one command.
class CommandOptions {
 public:
  CommandOptions(CLI::App& app, Arguments& arguments) : app_{app}, arguments_{arguments} {}

  void declare(Command command) {
    app_.callback([&arguments = arguments_, command] { arguments.command = command; });
    switch (command) {
      case Command::bases:
        declare_bases();
        break;
      case Command::spring:
        declare_spring();
        break;
      case Command::shower:
        declare_shower();
        break;
      case Command::run:
        declare_run();
        break;
      case Command::amplitude:
        declare_amplitude();
        break;
      case Command::tune:
        declare_tune();
        break;
      case Command::info:
        declare_info();
        break;
      case Command::check:
        declare_check();
        break;
      case Command::convert:
        declare_convert();
        break;
      case Command::merge:
        declare_merge();
        break;
      case Command::plot:
        declare_plot();
        break;
    }
    declare_common();
    if (is_stage(command)) declare_production();
  }

 private:
  void declare_bases() {
    describe("Integrates the process of a run card, and saves a grid to generate events from.",
             "bases pp_wp1j -o grid.h5 --set integration.precision=5e-4");
    input("CARD", card_or_line);
    path("-o,--output", arguments_.output, "The grid to write, in HDF5")->required();
  }

  void declare_spring() {
    describe("Generates unweighted events from a grid that bases has made.",
             "spring grid.h5 -n 1e6 -o events.h5 --seed 7");
    input("GRID", "The grid");
    events_output()->required();
    declare_generation();
  }

  void declare_shower() {
    describe("Merges, showers and hadronises hard events, of any generator, and fills histograms.",
             "shower events.h5 -o showered.h5 --yoda histograms.yoda --set shower.cutoff=2");
    inputs(
        "Hard events: LHEH5, Les Houches or HepMC, plain or gzipped.\nSeveral files are taken as "
        "their merge",
        "EVENTS");
    path("--card", arguments_.card,
         "A run card for the shower and the later stages; --set overrides it");
    events_output();
    yoda_output();
  }

  void declare_run() {
    describe("Integrates, generates, showers and analyses, with no files in between.",
             "wellspring run \"p p > e+ ve j\" -n 1e5 -o events.hepmc\n"
             "  wellspring run card.toml -n 1e6 --yoda histograms.yoda\n"
             "  wellspring run card.toml -n 1e5 -o - | rivet -a MC_WJETS -");
    input("CARD", card_or_line);
    events_output();
    yoda_output();
    declare_generation();
    app_.add_flag_callback(
        "--no-shower",
        [&changes = arguments_.changes] { changes.emplace_back("shower.enabled=false"); },
        "Stop at the hard events");
  }

  void declare_amplitude() {
    describe("Prints the squared amplitude of a card's single subprocess at each point of a file.",
             "wellspring amplitude ud_w1g --momenta points.txt");
    input("CARD", "The run card");
    path("--momenta", arguments_.momenta,
         "One point a line: E px py pz of each particle, in the order of the process line")
        ->required();
  }

  void declare_tune() {
    describe("Fits keys of a card to the data of its histograms, and prints the tuned card.",
             "wellspring tune card.toml --data ALEPH_1996_I428072.yoda.gz -n 1e5 \\\n"
             "    --vary shower.alpha_s_mz=0.11:0.13 hadrons.fission_mass=2:4 > tuned.toml");
    input("CARD", "The run card, whose histograms name their data as `reference`");
    run::TuneSettings& tune = arguments_.tune;
    app_.add_option("--data", tune.data, "YODA files with those data")
        ->type_name("FILE")
        ->required();
    app_.add_option("--vary", tune.ranges, "The keys to fit; with none, the card is only scored")
        ->type_name("SECTION.KEY=LOW:HIGH");
    app_.add_option("--shape", tune.shapes, "Histograms to scale to the area of their data")
        ->type_name("NAME");
    count("-n,--events", tune.events, 1, run::max_event_number,
          "The events of each run, such as 1e5")
        ->required();
    count("--rounds", tune.rounds, 1, run::max_tune_rounds,
          fmt::format("The steps of the fit; {} by default", tune.rounds));
    option("--model-error", "X",
           fmt::format("The fraction of each value that is added to its error; {} by default",
                       tune.model_error),
           [&fraction = tune.model_error](std::string const& text) {
             auto const value = parse_real(text);
             if (!value)
               throw InputError("--model-error is '" + excerpt(text) + "', and no number");
             fraction = *value;
           });
  }

  void declare_info() {
    describe("Says what a file holds, and prints the card that makes it again.",
             "wellspring info events.h5 > card.toml");
    input("FILE", "A grid, an event file or a YODA file");
  }

  void declare_check() {
    describe("Verifies the momentum, masses, charge, colour and normalisation of an event file.",
             "wellspring check unweighted_events.lhe.gz",
             "0 if all is well, 1 if a fault is found, 2 if the file cannot be read.");
    input("EVENTS", any_events);
    option("--tolerance", "X",
           "For momenta and masses, as a fraction of the incoming energy;\n"
           "by default 1e-8 for our events, and 1e-6 for other generators'",
           [&tolerance = arguments_.tolerance](std::string const& text) {
             tolerance = parse_real(text);
             if (!tolerance)
               throw InputError("--tolerance is '" + excerpt(text) + "', and no number");
           });
  }

  void declare_convert() {
    describe("Writes the events of a file in another format.",
             "wellspring convert events.h5 -o events.lhe.gz");
    input("EVENTS", any_events);
    events_output("-o,--output,OUTPUT")->required();
  }

  void declare_merge() {
    describe("Joins runs of one process, and stacks different ones: events or histograms.",
             "wellspring merge seed_1.h5 seed_2.h5 -o all.h5\n"
             "  wellspring merge w_plus.yoda w_minus.yoda -o w.yoda");
    inputs("Event files, or YODA files");
    events_output()->description("The events or histograms to write")->required();
    auto const mode = [this](char const* name, run::MergeMode value, char const* help) {
      return app_.add_flag_callback(
          name, [&to = arguments_.merge_mode, value] { to = value; }, help);
    };
    auto* const join = mode("--join", run::MergeMode::join,
                            "They are runs of one process. Only other generators' files need this");
    mode("--stack", run::MergeMode::stack, "They are different processes; likewise")
        ->excludes(join);
  }

  void declare_plot() {
    describe("Draws histograms beside data and each other, and the diagnostics of grids.",
             "wellspring plot z.yoda ATLAS_2017_I1514251 -o page.html");
    inputs("Grids, YODA files, .plot files, and names of Rivet's analyses for their data");
    path("-o,--output", arguments_.output, "The page to write, .html; or one figure, .svg")
        ->required();
    app_.add_option("--select", arguments_.plot.select,
                    "Draws only the histograms whose paths match this regular expression")
        ->allow_extra_args(false);
    app_.add_option("--label", arguments_.plot.labels, "A file's name in the legend; once a file")
        ->allow_extra_args(false);
    app_.add_option("--rebin", arguments_.plot.rebin, "Joins N bins, in figures without data")
        ->check(CLI::Range(1, 100'000));
    app_.add_flag("--all", arguments_.plot.all, "Also draws the data that have no prediction");
    path("--svg", arguments_.plot.svg_folder, "A folder for each histogram's figure as SVG");
    app_.add_option("--title", arguments_.plot.title,
                    "By default the card's title, or its process");
    app_.add_flag("--normalise,--normalize", arguments_.plot.normalise,
                  "Scales each histogram to an area of 1");
  }

  void declare_generation() {
    count("-n,--events", arguments_.events, 1, run::max_event_number,
          "How many events to make, such as 1e6")
        ->required();
    count("--first-event", arguments_.first_event, 0, run::max_event_number,
          "The number of the first event; 0 by default");
    option("--shard", "I/N",
           "Makes part I, from 0, of N consecutive parts; -n is the whole sample's count",
           [&arguments = arguments_](std::string const& text) {
             std::size_t const slash = std::min(text.find('/'), text.size());
             auto const shard = parse_count(text.substr(0, slash));
             auto const shards = parse_count(text.substr(std::min(slash + 1, text.size())));
             if (!shard || !shards) {
               throw InputError("--shard is '" + excerpt(text) +
                                "'; it must be two whole numbers, such as 0/100");
             }
             arguments.shard = *shard;
             arguments.shards = *shards;
           });
    option("--cell-choice", "maximum|integral",
           "maximum (default): each trial draws its hypercube afresh, which is exact.\n"
           "integral: the classic SPRING, which freezes the grid's noise into every sample",
           [&changes = arguments_.changes](std::string const& choice) {
             changes.push_back("generation.cell_choice=" + choice);
           });
  }

  void declare_common() {
    option("--device", "auto|cpu|gpu",
           "Where to compute; auto (default) takes a GPU if there is one",
           [&device = arguments_.device](std::string const& text) {
             std::string const word = lower_case(text);
             if (word == "cpu") {
               device = DeviceChoice::cpu;
             } else if (word == "gpu") {
               device = DeviceChoice::gpu;
             } else if (word != "auto") {
               throw InputError("--device is '" + excerpt(text) + "'; it must be auto, cpu or gpu");
             }
           });
    count("--threads", arguments_.threads, 0, Device::max_threads,
          "CPU threads; 0 (default) takes every core");
    count("--seed", arguments_.seed, 0, UINT64_MAX,
          fmt::format("A 64-bit seed; by default that of the input file, or {} with a card",
                      run::default_seed));
    count("--batch", arguments_.batch, 1, run::max_batch,
          "Points or events at a time. It sets the memory, and never changes a result");
    app_.add_option_function<std::vector<std::string>>(
            "--set",
            [&changes = arguments_.changes](std::vector<std::string> const& given) {
              changes.insert(changes.end(), given.begin(), given.end());
            },
            "Changes a key of the card; may be repeated")
        ->type_name("SECTION.KEY=VALUE")
        ->allow_extra_args(false);
    path("--json", arguments_.json, "A summary to write; - for standard output");
    app_.add_flag("--force", arguments_.force,
                  "Overrides a refusal whose message offers it. Outputs record what was forced");
    auto* const quiet =
        app_.add_flag("-q,--quiet", arguments_.quiet, "Print only warnings and errors");
    app_.add_flag("-v,--verbose", arguments_.verbose,
                  "Also print the tables of iterations and subprocesses")
        ->excludes(quiet);
    app_.add_flag(no_mpi_flag)->description("Under mpirun or srun, each process works on its own");
  }

  void declare_production() {
    app_.add_flag("--resume", arguments_.resume, "Goes on from the checkpoint, if there is one");
    path("--checkpoint", arguments_.checkpoint,
         "Where to save the work; by default OUTPUT.checkpoint");
    duration("--checkpoint-interval", arguments_.checkpoint_interval,
             "How often to save it; 60s by default. SIGTERM and SIGINT save it too");
    duration("--max-time", arguments_.max_time,
             "Saves and stops within this time, such as 90s, 30m or 01:30:00");
    option("--max-memory", "SIZE", "The maximum device memory for buffers, such as 500M or 2G",
           [&bytes = arguments_.max_memory](std::string const& text) {
             bytes = parse_bytes("--max-memory", text);
           });
  }

  template <class Target>
  void duration(std::string const& name, Target& target, std::string const& help) {
    option(name, "TIME", help,
           [&target, name](std::string const& text) { target = parse_seconds(name, text); });
  }

  void describe(std::string const& purpose, std::string const& example,
                std::string const& statuses =
                    "0 for complete success, 2 for bad input, 1 for any other failure.") {
    app_.description(purpose);
    app_.footer("Example:\n  " + example + "\n\nExit status: " + statuses);
  }

  void input(std::string const& name, std::string const& help) {
    option(name, "FILE", help, [&inputs = arguments_.inputs, name](std::string const& text) {
      if (text.empty()) throw InputError(name + " is given an empty name");
      inputs.push_back(text);
    })->required();
  }
  void inputs(std::string const& help, std::string const& name = "FILES") {
    app_.add_option(name, arguments_.inputs, help)->type_name("FILE")->required();
  }

  CLI::Option* events_output(std::string const& names = "-o,--output") {
    auto* const output = path(names, arguments_.output,
                              "The events to write: .h5, .lhe, .lhe.gz, .hepmc or .hepmc.gz.\n"
                              "- is standard output; it gets HepMC3, as does a named pipe");
    app_.add_option("--format", arguments_.format, "Takes the place of the output's extension")
        ->type_name("h5|lhe[.gz]|hepmc[.gz]")
        ->needs(output);
    app_.add_flag_callback(
            "--no-resonances", [&resonances = arguments_.resonances] { resonances = false; },
            "Leaves decayed particles out of the event file, as Sherpa's LHEH5 reader needs")
        ->needs(output);
    return output;
  }
  void yoda_output() {
    auto* const yoda = path("--yoda", arguments_.yoda, "The histograms to write");
    app_.add_option("--scan", arguments_.scans,
                    "Also showers the same hard events with each value of shower.cutoff or\n"
                    "shower.alpha_s_mz, into a YODA file each; may be repeated")
        ->type_name("shower.KEY=A,B,...")
        ->allow_extra_args(false)
        ->needs(yoda);
  }

  CLI::Option* option(std::string const& names, std::string const& type, std::string const& help,
                      std::function<void(std::string const&)> const& take) {
    return app_.add_option_function<std::string>(names, take, help)->type_name(type);
  }

  static std::string long_name(std::string const& names) {
    std::string const rest = names.substr(names.find(',') + 1);
    return rest.substr(0, rest.find(','));
  }

  CLI::Option* path(std::string const& names, std::string& target, std::string const& help) {
    return option(names, "FILE", help, [&target, names](std::string const& text) {
      if (text.empty()) throw InputError(long_name(names) + " is given an empty name");
      target = text;
    });
  }

  template <class Target>
  CLI::Option* count(std::string const& names, Target& target, std::uint64_t least,
                     std::uint64_t most, std::string const& help) {
    return option(names, "N", help, [&target, names, least, most](std::string const& text) {
      auto const value = parse_count(text);
      if (!value || *value < least || *value > most) {
        throw InputError(fmt::format("{} is '{}'; it must be a whole number from {} to {}",
                                     long_name(names), excerpt(text), least, most));
      }
      std::uint64_t const checked = *value;
      target = checked;
    });
  }

  CLI::App& app_;
  Arguments& arguments_;
};

}  // namespace

std::optional<Arguments> parse_command_line(Program program, int argc, char const* const* argv) {
  Arguments arguments;
  CLI::App app{"From a collider process to hadron-level events, on a GPU or on CPU threads.",
               name_of(program)};
  app.get_formatter()->column_width(34);
  app.set_version_flag("--version", std::string{"Wellspring "} + version());
  switch (program) {
    case Program::bases:
      CommandOptions{app, arguments}.declare(Command::bases);
      break;
    case Program::spring:
      CommandOptions{app, arguments}.declare(Command::spring);
      break;
    case Program::shower:
      CommandOptions{app, arguments}.declare(Command::shower);
      break;
    case Program::wellspring:
      for (auto const& [name, command] : subcommands) {
        CommandOptions{*app.add_subcommand(name), arguments}.declare(command);
      }
      app.require_subcommand(1);
      app.footer(
          "Example:\n  wellspring run \"p p > e+ ve j\" -n 1e5 --yoda w.yoda\n"
          "  wellspring plot w.yoda -o w.html\n\nEach command has its own --help.");
      break;
  }

  try {
    app.parse(argc, argv);
  } catch (CLI::Success const& request) {
    app.exit(request);
    return std::nullopt;
  } catch (CLI::ParseError const& error) {
    bool const lacks_command = program == Program::wellspring && app.get_subcommands().empty();
    throw InputError(fmt::format(
        "{}; see {} --help",
        lacks_command
            ? "the command must be run, amplitude, tune, info, check, convert, merge or plot"
            : error.what(),
        name_of(program)));
  }
  route_yoda_output(arguments);
  return arguments;
}

}  // namespace wellspring::apps
