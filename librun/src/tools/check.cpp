#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "bookkeeping.hpp"
#include "stored_file.hpp"
#include "wellspring/core/math.hpp"
#include "wellspring/physics/detail/event_audit.hpp"
#include "wellspring/physics/detail/weights.hpp"
#include "wellspring/run/file_tools.hpp"

namespace wellspring::run {
namespace {

std::string slha_of(physics::SampleInfo const& sample) {
  if (sample.foreign) return sample.foreign->header;
  bool const has_one = sample.provenance && sample.provenance->notes.contains("slha");
  return has_one ? sample.provenance->notes.at("slha") : "";
}

/// The events that fail one test.
class Tally {
 public:
  void add(bool passes, std::uint64_t number) {
    constexpr std::uint64_t most_named = 5;
    if (!passes && ++count_ <= most_named) first_.push_back(number);
  }
  std::uint64_t count() const { return count_; }

  /// Empty if all passed.
  std::string sentence(char const* problem) const {
    if (count_ == 0) return "";
    return fmt::format("{} in {} event{}: number {}{}", problem, count_, count_ == 1 ? "" : "s",
                       fmt::join(first_, ", "), count_ > first_.size() ? ", ..." : "");
  }

 private:
  std::uint64_t count_ = 0;
  std::vector<std::uint64_t> first_;
};

class Checker {
 public:
  Checker(physics::SampleInfo const& sample, double tolerance)
      : sample_{sample},
        tolerance_{tolerance},
        charges_{physics::declared_charges(slha_of(sample))} {}

  void add(physics::EventHeader const& header, Span<physics::Particle const> lines, double weight) {
    weights_ += weight;
    magnitudes_ += std::abs(weight);
    squares_ += square(weight);
    trials_ += header.trials;
    negative_ += weight < 0 ? 1 : 0;
    auto const found = physics::audit_event(lines, sample_.beams, tolerance_, charges_);
    bool const is_whole = !header.failed && found.has_valid_history;
    whole_.add(is_whole, header.number);
    if (!is_whole) return;

    momentum_.add(found.conserves_momentum, header.number);
    // Other generators give lepton beams a spread in energy, which their files do not state.
    constexpr double widest_spread = 0.1;
    bool const may_spread = sample_.foreign && !sample_.beams.are_hadrons();
    beams_.add(found.beam_fraction <= (may_spread ? 1 + widest_spread : 1), header.number);
    beam_fraction_ = std::max(beam_fraction_, found.beam_fraction);
    masses_.add(found.is_on_shell, header.number);
    charge_.add(found.conserves_charge.value_or(true), header.number);
    baryons_.add(found.conserves_baryon_number.value_or(true), header.number);
    has_hadrons_ = has_hadrons_ || found.conserves_baryon_number;
    colour_.add(found.has_valid_colours, header.number);
    unknown_charges_ += found.conserves_charge ? 0 : 1;
    has_colour_tags_ = has_colour_tags_ || found.has_colour_tags;
  }

  Report report(physics::EventReader const& reader, Summary summary) {
    summary.sample->trials = trials_;
    summary.sample->failed_events = whole_.count();
    summary.sample->overweights = reader.overweights();
    summary.sample->sum_of_weights = reader.sum_of_weights();
    row("Events", whole_.sentence("the record is damaged, or is marked as failed,"),
        fmt::format("{}, of which {} have a negative weight", sample_.events, negative_));
    std::string const within = fmt::format("to {} of the incoming energy", tolerance_);
    row("Momentum", momentum_.sentence("momentum is not conserved"), "conserved " + within);
    row("Beams", beams_.sentence("an incoming particle has more energy than its beam"),
        beam_fraction_ <= 1
            ? "no incoming particle exceeds its beam"
            : fmt::format("not tested, since the beams have a spread, of up to {:.2g}% in energy",
                          100 * (beam_fraction_ - 1)));
    row("Masses", masses_.sentence("a particle is off its mass shell"), "on shell " + within);
    row("Charge", charge_.sentence("charge is not conserved"),
        unknown_charges_ == 0
            ? "conserved"
            : fmt::format("not tested in {} events with an unknown particle", unknown_charges_));
    if (has_hadrons_)
      row("Baryon number", baryons_.sentence("baryon number is not conserved"), "conserved");
    colour_row(reader);
    normalisation_row(reader);
    if (!reader.damage().empty()) row("Checksum", reader.damage(), "");
    summary.faults = faults_;
    return {text_, summary};
  }

 private:
  void row(char const* label, std::string const& fault, std::string const& verdict) {
    if (!fault.empty()) faults_.push_back(fault);
    text_ += fmt::format("{:15}{}\n", label, fault.empty() ? "ok: " + verdict : "FAULT: " + fault);
  }

  void colour_row(physics::EventReader const& reader) {
    bool const tags_are_optional =
        sample_.foreign && (sample_.foreign->matching == physics::complete_events ||
                            std::string_view{reader.format()}.starts_with("HepMC"));
    if (tags_are_optional && !has_colour_tags_) {
      row("Colour", "", "not tested, since these HepMC events have no colour tags");
      return;
    }
    row("Colour",
        colour_.sentence(has_colour_tags_ ? "the colour flow is not valid"
                                          : "partons have no colour tags"),
        "each tag joins two ends");
  }

  /// The readers have compared other programs' files with their headers. In ours the number of
  /// trials is random, and too few events say little.
  void normalisation_row(physics::EventReader const& reader) {
    for (auto const& fault : reader.file_faults()) row("Normalisation", fault, "");
    if (!reader.file_faults().empty()) return;
    constexpr std::uint64_t fewest_events = 30;
    auto const trials = static_cast<double>(std::max<std::uint64_t>(trials_, 1));
    double const mean = weights_ / trials;
    double const spread = std::sqrt(std::max(squares_ / trials - square(mean), 0.0) / trials);
    double const unseen =
        std::clamp(8 / static_cast<double>(sample_.events), 1e-3, 0.1) * magnitudes_ / trials;
    bool const agree =
        sample_.events < fewest_events ||
        std::abs(mean - sample_.cross_section) <= 5 * std::hypot(spread, sample_.error) + unseen;
    std::string const found = fmt::format("its weights give {:.6g} +- {:.2g} pb", mean, spread);
    if (!agree && std::abs(mean) < std::abs(sample_.cross_section) &&
        !physics::have_one_size(static_cast<double>(sample_.events), magnitudes_, squares_)) {
      row("Normalisation", "",
          fmt::format("not tested, since the cross section, {:.6g} pb, may rest on large weights "
                      "that are too rare for this sample; {}",
                      sample_.cross_section, found));
      return;
    }
    row("Normalisation",
        agree
            ? ""
            : fmt::format("the file's header says {:.6g} pb, but {}", sample_.cross_section, found),
        fmt::format("the cross section is {:.6g} +- {:.2g} pb, and {}", sample_.cross_section,
                    sample_.error, found));
  }

  physics::SampleInfo const& sample_;
  double tolerance_;
  std::map<int, int> charges_;
  double beam_fraction_ = 0;
  double weights_ = 0, magnitudes_ = 0, squares_ = 0;
  std::uint64_t trials_ = 0, negative_ = 0, unknown_charges_ = 0;
  bool has_colour_tags_ = false, has_hadrons_ = false;
  Tally whole_, momentum_, beams_, masses_, charge_, baryons_, colour_;
  std::string text_;
  std::vector<std::string> faults_;
};

}  // namespace

Report check_events(std::string const& path, std::optional<double> tolerance,
                    Options const& options) {
  if (tolerance && !(*tolerance > 0 && *tolerance < 1)) {
    throw InputError(fmt::format("the tolerance is {}; it must be between 0 and 1", *tolerance));
  }
  auto const reader =
      open_events(path, "check", {.threads = file_threads(options), .keeps_tags = false},
                  physics::ReadFor::check);
  auto const& sample = reader->sample();
  Checker checker{sample, tolerance.value_or(sample.foreign ? 1e-6 : 1e-8)};
  for (std::uint64_t done = 0; done < sample.events;) {
    if (options.listener != nullptr) options.listener->on_events(done, sample.events);
    auto const batch = reader->read(reading_batch(sample, options));
    auto const events = batch.view();
    for (std::size_t i = 0; i < events.size(); ++i) {
      checker.add(events.headers[i], events.particles(i), events.weights(i)[0]);
    }
    done += events.size();
  }
  if (options.listener != nullptr) options.listener->on_events(sample.events, sample.events);

  Summary summary = summary_of(sample, options);
  auto warnings = reader->file_warnings();
  std::erase_if(warnings, [&](std::string const& warning) {
    return std::ranges::count(reader->file_faults(), warning) > 0;
  });
  warn(warnings, options, summary);
  warn(reader->event_warnings(), options, summary);
  return checker.report(*reader, std::move(summary));
}

}  // namespace wellspring::run
