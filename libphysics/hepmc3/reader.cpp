#include <HepMC3/GenParticle.h>
#include <HepMC3/GenVertex.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "conventions.hpp"
#include "event_files/formats.hpp"
#include "event_files/origin_clues.hpp"
#include "event_files/weight_survey.hpp"
#include "listing.hpp"
#include "wellspring/core/text_input.hpp"

namespace wellspring::physics {
namespace {

using HepMC3::ConstGenParticlePtr;
using HepMC3::GenEvent;

std::optional<std::uint64_t> whole_number(std::string_view text) {
  std::uint64_t value = 0;
  auto const [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || stop != text.data() + text.size()) return std::nullopt;
  return value;
}

double real_attribute(GenEvent const& event, char const* name, double usual, int particle = 0) {
  return parse_real(trimmed(event.attribute_as_string(name, particle))).value_or(usual);
}

std::uint64_t number_of(GenEvent const& event) {
  return whole_number(event.attribute_as_string("full_event_number"))
      .value_or(std::max(event.event_number(), 0));
}

std::vector<ConstGenParticlePtr> beams_of(GenEvent const& event) {
  std::vector<ConstGenParticlePtr> beams;
  for (auto const& particle : event.particles()) {
    if (particle->status() == hepmc::beam_status) beams.push_back(particle);
  }
  return beams;
}

/// The one particle that a beam turns into, in an event without remnants; else null.
ConstGenParticlePtr sole_daughter(ConstGenParticlePtr const& beam) {
  auto const vertex = beam->end_vertex();
  if (!vertex || vertex->particles_in().size() != 1 || vertex->particles_out().size() != 1) {
    return nullptr;
  }
  return vertex->particles_out().front();
}

Particle line_of(GenEvent const& event, ConstGenParticlePtr const& particle, Status status) {
  auto const tag = [&](char const* name) {
    return static_cast<std::int32_t>(
        std::clamp<double>(real_attribute(event, name, 0, particle->id()), 0, INT32_MAX));
  };
  auto const& p = particle->momentum();
  double const spin = real_attribute(event, "spin", Particle{}.spin, particle->id());
  return {.momentum = {p.e(), p.px(), p.py(), p.pz()},
          .mass = particle->generated_mass(),
          .id = particle->pid(),
          .colour = tag("flow1"),
          .anticolour = tag("flow2"),
          .status = status,
          .spin = static_cast<float>(std::clamp(spin, -9.0, 9.0))};
}

std::vector<ConstGenParticlePtr> incoming_of(GenEvent const& event, bool is_ours) {
  auto incoming = beams_of(event);
  auto const& all = event.particles();
  if (is_ours && all.size() > 3 && all[2]->status() == hepmc::incoming_status) {
    return {all[2], all[3]};
  }
  for (auto& beam : incoming) {
    if (auto daughter = sole_daughter(beam)) beam = std::move(daughter);
  }
  return incoming;
}

/// What collides, and the final state. Our own events keep their resonances, and lose the remnants
/// that the writer gave them.
std::vector<Particle> lines_of(GenEvent const& event, bool is_ours) {
  std::vector<Particle> lines;
  for (auto const& particle : incoming_of(event, is_ours)) {
    lines.push_back(line_of(event, particle, Status::incoming));
  }
  std::map<int, std::int16_t> line_of_resonance;
  for (auto const& particle : event.particles()) {
    int const status = particle->status();
    bool const is_resonance =
        is_ours && (status == hepmc::resonance_status || status == hepmc::decayed_status);
    if (status != hepmc::final_status && !is_resonance) continue;
    Particle line = line_of(event, particle, is_resonance ? Status::resonance : Status::outgoing);
    line.mother1 = 1;
    line.mother2 = 2;
    if (auto const vertex = particle->production_vertex();
        is_ours && vertex && vertex->particles_in().size() == 1) {
      auto const parent = line_of_resonance.find(vertex->particles_in().front()->id());
      if (parent == line_of_resonance.end()) continue;
      line.mother1 = line.mother2 = parent->second;
    }
    lines.push_back(line);
    if (is_resonance) line_of_resonance[particle->id()] = static_cast<std::int16_t>(lines.size());
  }
  return lines;
}

/// Reads the file twice, since the cross section is that of its last event.
class HepmcReader final : public EventReader {
 public:
  HepmcReader(std::string const& path, ReadFor purpose)
      : EventReader{path, "HepMC3", purpose}, listing_{path} {
    survey();
  }

  HostEvents read(std::size_t count) override {
    HostEvents events{.weight_count = sample_.weight_count()};
    for (GenEvent event; events.size() < count && next_event_ < sample_.events; ++next_event_) {
      if (!listing_.next(event)) listing_.refuse("it has changed while it was read");
      read_event(event, events);
    }
    return events;
  }

 private:
  void survey() {
    hepmc::Listing listing{path_};
    GenEvent event;
    if (!listing.next(event)) listing.refuse("it has no events");
    read_run(event);
    WeightSurvey weights{sample_.processes.size()};
    NumberSurvey numbers;
    std::string cross_section;
    do {
      require_whole(event, listing);
      weights.add(process_of(event), nominal_weight(event), 1, lines_of(event, is_ours()).size());
      numbers.add(number_of(event));
      if (auto text = event.attribute_as_string("GenCrossSection"); !text.empty()) {
        cross_section = std::move(text);
      }
      overweights_ = {whole_number(event.attribute_as_string("overweight_events")).value_or(0),
                      real_attribute(event, "overweight_share", 0)};
    } while (listing.next(event));

    if (!is_ours()) {
      std::string_view words = cross_section;
      sample_.processes[0].cross_section = parse_real(take_word(words)).value_or(0);
      sample_.processes[0].error = parse_real(take_word(words)).value_or(0);
    }
    // Other programs' weights have no stated unit, as in the accord's strategy 3.
    take(weights.normalise(sample_, is_ours() ? weight_strategy : -3, false, path_));
    keeps_numbers_ = is_ours() && numbers.rise();
    sample_.numbers = keeps_numbers_ ? numbers.range() : NumberRange{0, sample_.events};
    if (!listing.has_end_line()) note_missing_end(std::string{hepmc::end_of_listing});
  }

  bool is_ours() const { return sample_.provenance.has_value(); }

  void read_run(GenEvent const& first) {
    auto beams = beams_of(first);
    if (beams.size() != 2) listing_.refuse("its first event does not have two beams, of status 4");
    if (beams[0]->momentum().pz() < beams[1]->momentum().pz()) std::swap(beams[0], beams[1]);
    for (int side : {0, 1}) {
      sample_.beams.id[side] = beams[side]->pid();
      sample_.beams.energy[side] = beams[side]->momentum().e();
    }
    auto const& run = *first.run_info();
    for (std::size_t i = 1; i < first.weights().size(); ++i) {
      bool const is_named = i < run.weight_names().size();
      sample_.variation_names.push_back(is_named ? run.weight_names()[i]
                                                 : fmt::format("weight_{}", i));
    }
    if (sample_.weight_count() > max_weights) {
      listing_.refuse(fmt::format("it has more than the limit of {} weights", max_weights));
    }
    if (run.attribute_as_string("wellspring_version").empty()) {
      sample_.foreign = {complete_events};
      sample_.processes.resize(1);
    } else {
      read_provenance(run);
    }
  }

  void read_provenance(HepMC3::GenRunInfo const& run) {
    auto const text = [&](char const* name) {
      return run.attribute_as_string(std::string{"wellspring_"} + name);
    };
    auto const whole = [&](char const* name) {
      auto const value = whole_number(text(name));
      if (!value) listing_.refuse(fmt::format("its wellspring_{} is not a whole number", name));
      return *value;
    };
    sample_.provenance = Provenance{.version = text("version"),
                                    .card = text("card"),
                                    .integration_seed = whole("integration_seed"),
                                    .generation_seed = whole("generation_seed"),
                                    .shower_seed = whole_number(text("shower_seed")),
                                    .pdf_hash = whole("pdf_hash"),
                                    .parts = text("parts")};
    if (!text("foreign").empty()) sample_.foreign = {text("foreign_matching")};
    sample_.pdf_id = static_cast<int>(whole_number(text("pdf_id")).value_or(0) & INT32_MAX);
    sample_.unit_weight = parse_real(text("unit_weight")).value_or(0);
    std::string const processes = text("processes");
    std::string_view words = processes;
    do {
      auto const value = parse_real(take_word(words));
      auto const error = parse_real(take_word(words));
      if (!value || !error) listing_.refuse("its wellspring_processes are not pairs of numbers");
      sample_.processes.push_back({*value, *error});
    } while (!trimmed(words).empty());
  }

  void require_whole(GenEvent const& event, hepmc::Listing const& listing) const {
    auto const refuse = [&](std::string const& reason) {
      listing.refuse(fmt::format("the event at line {} {}", listing.line(), reason));
    };
    if (std::max<std::size_t>(event.weights().size(), 1) != sample_.weight_count()) {
      refuse("does not have as many weights as the first");
    }
    if (process_of(event) == 0) refuse("is of a process that the file does not list");
    auto const is_final = [](auto const& line) { return line->status() == hepmc::final_status; };
    auto const kept =
        is_ours() ? std::ssize(event.particles()) - 4
                  : std::count_if(event.particles().begin(), event.particles().end(), is_final) + 2;
    if (std::cmp_greater(kept, max_particles)) {
      refuse(fmt::format("has more than the limit of {} particles", max_particles));
    }
  }

  static double nominal_weight(GenEvent const& event) {
    return event.weights().empty() ? 1 : event.weights().front();
  }

  /// 0 if it is not one of the file's.
  int process_of(GenEvent const& event) const {
    if (!is_ours()) return 1;
    auto const id = whole_number(event.attribute_as_string("signal_process_id")).value_or(0);
    return id <= sample_.processes.size() ? static_cast<int>(id) : 0;
  }

  void read_event(GenEvent const& event, HostEvents& events) {
    require_whole(event, listing_);
    double const scale = real_attribute(event, "event_scale", 0);
    EventHeader header{.number = keeps_numbers_ ? number_of(event) : next_event_,
                       .process = process_of(event),
                       .failed = is_ours() && real_attribute(event, "failed", 0) != 0,
                       .scale = scale,
                       .factorisation_scale = real_attribute(event, "muf", scale),
                       .renormalisation_scale = real_attribute(event, "mur", scale),
                       .alpha_qed = real_attribute(event, "alphaQED", 0),
                       .alpha_qcd = real_attribute(event, "alphaQCD", 0)};
    for (std::size_t i = 0; i < events.weight_count; ++i) {
      double const weight = i == 0 ? nominal_weight(event) : event.weights()[i];
      events.weights.push_back(factors_[header.process - 1] * weight);
    }
    sum_of_weights_ += nominal_weight(event);

    auto lines = lines_of(event, is_ours());
    if (header.failed && lines.size() <= 2) lines.clear();
    if (!header.failed && (sample_.foreign || !keeps_numbers_)) {
      adopt(header, lines, fmt::format("line {}", listing_.line()));
    }
    append(header, lines, events);
  }

  hepmc::Listing listing_;
  bool keeps_numbers_ = false;
  std::uint64_t next_event_ = 0;
};

}  // namespace

std::unique_ptr<EventReader> make_hepmc_reader(std::string const& path, ReadFor purpose) {
  return std::make_unique<HepmcReader>(path, purpose);
}

}  // namespace wellspring::physics
