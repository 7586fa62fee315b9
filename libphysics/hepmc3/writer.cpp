#include <HepMC3/Data/GenEventData.h>
#include <HepMC3/WriterAscii.h>
#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "conventions.hpp"
#include "cross_sections.hpp"
#include "event_files/event_tags.hpp"
#include "event_files/lhe_tokens.hpp"
#include "event_files/sample_keys.hpp"
#include "event_files/text_event_file.hpp"
#include "wellspring/physics/event_check.hpp"

namespace wellspring::physics {
namespace {

/// The library's readers split names at white space, and refuse two that are equal.
std::vector<std::string> weight_names(SampleInfo const& sample) {
  std::vector<std::string> names{"NOMINAL"};
  std::set<std::string> taken{"", "NOMINAL"};
  for (std::string name : sample.variation_names) {
    std::ranges::replace_if(name, [](unsigned char c) { return c <= ' '; }, '_');
    while (!taken.insert(name).second) name += fmt::format("_{}", names.size());
    names.push_back(name);
  }
  return names;
}

std::shared_ptr<HepMC3::GenRunInfo> run_info_of(SampleInfo const& sample) {
  auto run = std::make_shared<HepMC3::GenRunInfo>();
  run->set_weight_names(weight_names(sample));
  if (!sample.provenance) return run;
  run->tools().push_back({"Wellspring", sample.provenance->version, "Partons, not hadronised"});
  SampleKeys keys = keys_of(sample);
  // The other formats have places of their own for these.
  keys["pdf_id"] = fmt::to_string(sample.pdf_id);
  keys["unit_weight"] = fmt::to_string(sample.unit_weight * sample.acceptance);
  keys["beam_energies"] = fmt::format("{} {}", sample.beams.energy[0], sample.beams.energy[1]);
  for (auto const& line : sample.processes) {
    keys["processes"] += fmt::format("{} {} ", line.cross_section, line.error);
  }
  for (auto const& [key, value] : keys) {
    std::size_t count = 0;
    for (std::string_view const piece : pieces_of(value)) {
      run->add_attribute(hepmc::name_of_piece("wellspring_" + key, count++),
                         std::make_shared<HepMC3::StringAttribute>(std::string{piece}));
    }
  }
  return run;
}

/// One event in the library's flat form. Particles count from 1, and vertices from -1.
class EventRecord {
 public:
  void add_attribute(char const* name, auto const& value, int particle = 0) {
    data.attribute_id.push_back(particle);
    data.attribute_name.emplace_back(name);
    data.attribute_string.push_back(fmt::to_string(value));
  }

  void add_text(std::string const& name, std::string_view text) {
    std::size_t count = 0;
    for (std::string_view const piece : pieces_of(text)) {
      add_attribute(hepmc::name_of_piece(name, count++).c_str(), piece);
    }
  }

  void add_particles(Beams const& beams, Span<Particle const> lines) {
    bool const is_whole = has_valid_structure(lines);
    bool const beams_collide = is_whole && is_beam(beams, lines[0]) && is_beam(beams, lines[1]);
    int const first_side = !is_whole || lines[0].momentum.z >= lines[1].momentum.z ? 0 : 1;
    int const sides[] = {first_side, 1 - first_side};
    Particle beam_lines[] = {beam_particle(beams, 0), beam_particle(beams, 1)};
    // With a spread in energy, a beam's particle can have more than the beam's nominal one.
    for (int i = 0; i < 2 && is_whole; ++i) {
      Particle& beam = beam_lines[sides[i]];
      if (lines[i].momentum.e < beam.momentum.e) continue;
      beam.momentum = lines[i].momentum;
      beam.mass = lines[i].mass;
    }
    if (!beams_collide) {
      for (Particle const& beam : beam_lines) add(beam, hepmc::beam_status);
    }
    if (!is_whole) return;

    int const offset = static_cast<int>(data.particles.size()) + 1;
    int beam_vertices[2] = {};
    for (int i : {0, 1}) {
      add(lines[i], beams_collide ? hepmc::beam_status : hepmc::incoming_status);
      if (beams_collide) continue;
      beam_vertices[i] = end_vertex(sides[i] + 1);
      link(beam_vertices[i], offset + i);
    }
    int const collision = end_vertex(offset);
    link(offset + 1, collision);
    std::vector<int> decays(lines.size());
    for (int i = 2; i < static_cast<int>(lines.size()); ++i) {
      add(lines[i], status_of(lines[i]));
      int const parent = parent_resonance(lines[i]);
      link(parent < 0 ? collision : decays[parent], offset + i);
      if (lines[i].status != Status::resonance) continue;
      decays[i] = end_vertex(offset + i);
      place_decay(lines[i], parent < 0 ? collision : decays[parent], decays[i]);
    }
    if (beams_collide) return;
    for (int i : {0, 1}) add_remnant(beam_lines[sides[i]], lines[i], beam_vertices[i]);
  }

  HepMC3::GenEventData data{.momentum_unit = HepMC3::Units::GEV, .length_unit = HepMC3::Units::MM};

 private:
  static Particle beam_particle(Beams const& beams, int side) {
    double const energy = beams.energy[side];
    return {.momentum = {energy, 0, 0, side == 0 ? energy : -energy}, .id = beams.id[side]};
  }

  static bool is_beam(Beams const& beams, Particle const& line) {
    int const side = line.momentum.z > 0 ? 0 : 1;
    return line.id == 0 ||
           (line.id == beams.id[side] && line.momentum.e > (1 - 1e-7) * beams.energy[side]);
  }

  static int status_of(Particle const& line) {
    if (line.status == Status::outgoing) return hepmc::final_status;
    return pdg::is_lepton(line.id) ? hepmc::decayed_status : hepmc::resonance_status;
  }

  void add(Particle const& line, int status) {
    auto const& p = line.momentum;
    data.particles.push_back({line.id, status, true, line.mass, {p.x, p.y, p.z, p.e}});
    int const id = static_cast<int>(data.particles.size());
    if (line.colour != 0) add_attribute("flow1", line.colour, id);
    if (line.anticolour != 0) add_attribute("flow2", line.anticolour, id);
    if (line.spin != Spin{}) add_attribute("spin", static_cast<double>(line.spin), id);
    if (line.lifetime != 0) add_attribute("lifetime", line.lifetime, id);
  }

  void place_decay(Particle const& line, int production, int decay) {
    FourVector const flight = (line.mass > 0 ? line.lifetime / line.mass : 0) * line.momentum;
    data.vertices[-decay - 1].position = data.vertices[-production - 1].position +
                                         HepMC3::FourVector{flight.x, flight.y, flight.z, flight.e};
  }

  /// Rivet takes a neutrino's momentum from all the others, along the beams too. Without the
  /// remnants, its W analyses would veto nine events in ten.
  void add_remnant(Particle remnant, Particle const& taken, int vertex) {
    remnant.momentum -= taken.momentum;
    if (!(remnant.momentum.e > 0)) return;
    if (remnant.id == taken.id) remnant.id = pdg::photon;
    add(remnant, hepmc::final_status);
    link(vertex, static_cast<int>(data.particles.size()));
  }

  void link(int from, int to) {
    data.links1.push_back(from);
    data.links2.push_back(to);
  }

  int end_vertex(int particle) {
    data.vertices.push_back({0, {0, 0, 0, 0}});
    int const vertex = -static_cast<int>(data.vertices.size());
    link(particle, vertex);
    return vertex;
  }
};

/// The library's writer on a text, of which the caller takes the part that it wants.
class Listing {
 public:
  explicit Listing(std::shared_ptr<HepMC3::GenRunInfo> const& run) : writer_{stream_, run} {}

  std::string header() {
    writer_.close();
    std::string const text = stream_.str();
    return text.substr(0, text.rfind(hepmc::end_of_listing));
  }

  void append(EventRecord const& record, std::string& text) {
    HepMC3::GenEvent event;
    event.read_data(record.data);
    stream_.str("");
    writer_.write_event(event);
    text += stream_.view();
  }

 private:
  hepmc::PlainNumbers plain_numbers_;
  std::ostringstream stream_;
  HepMC3::WriterAscii writer_;
};

class HepmcWriter final : public EventWriter {
 public:
  explicit HepmcWriter(TextTarget const& target)
      : file_{target}, is_standard_output_{target.path == "-"} {}

  void begin(SampleInfo const& sample) override {
    check_weight_count(sample, hepmc::max_weights, "HepMC3");
    sample_ = sample;
    process_ids_ = process_ids(sample);
    running_.emplace(sample);
    std::string header = Listing{run_info_of(sample)}.header();
    std::size_t const names = header.find("\nW ");
    header.insert(names + 1, hepmc_marks.announcement());
    if (is_standard_output_) {
      // `rivet -` loses the 100 bytes from which it guesses the format, and so would drop the
      // weights' names, and with them every variation. Blank lines take their place.
      constexpr std::size_t lost_bytes = 100;
      header.insert(names, lost_bytes - std::min(names, lost_bytes), '\n');
    }
    file_.write(header);
  }

  void write(HostEvents const& events) override {
    check_batch(sample_, events);
    if (events.size() == 0) return;
    estimates_.clear();
    for (std::size_t i = 0; i < events.size(); ++i) {
      running_->add(events.view().weights(i), sample_.acceptance, estimates_);
    }
    // The last event waits for the count of overweights.
    bool const ends_sample = written_ + events.size() == sample_.events;
    if (ends_sample) last_ = record_of(events, events.size() - 1);
    file_.write_events(events.size() - (ends_sample ? 1 : 0), events.weight_count,
                       [&](std::size_t begin, std::size_t end, std::string& text) {
                         Listing listing{std::make_shared<HepMC3::GenRunInfo>()};
                         for (std::size_t i = begin; i < end; ++i) {
                           listing.append(record_of(events, i), text);
                         }
                       });
    written_ += events.size();
  }

  bool transfer(State& state) override {
    if (!file_.transfer(state)) return false;
    state(*running_, written_);
    return true;
  }

 private:
  void complete(Overweights const& overweights, std::vector<std::string> const& warnings) override {
    check_count(sample_, written_);
    std::string text;
    if (last_) {
      last_->add_attribute("overweight_events", overweights.events);
      last_->add_attribute("overweight_share", overweights.share);
      for (auto const& [key, value] : late_keys(sample_, warnings)) {
        last_->add_text("wellspring_" + key, value);
      }
      Listing{std::make_shared<HepMC3::GenRunInfo>()}.append(*last_, text);
    }
    file_.write(text);
    file_.commit(hepmc_marks, "\n");
  }

  /// Spelt here, because version 3.1 of the library writes the nominal value for every weight.
  std::string cross_sections(std::size_t index) const {
    auto const* const estimates = &estimates_[index * sample_.weight_count()];
    std::string text = fmt::format("{0} {1} {2} {2}", estimates[0].value, estimates[0].error,
                                   written_ + index + 1);
    for (std::size_t i = 1; i < sample_.weight_count(); ++i) {
      text += fmt::format(" {:.12g} {:.6g}", estimates[i].value, estimates[i].error);
    }
    return text;
  }

  /// The partons of the hard process, with their momentum fractions. The values of their PDFs are
  /// not known here, and are given as 0.
  void add_pdf_info(EventHeader header, Span<Particle const> lines, EventRecord& record) const {
    if (!sample_.beams.are_hadrons() || lines.size() < 2) return;
    if (header.hard_id[0] == 0) {
      if (sample_.is_showered() && !header.failed) return;
      header.remember_hard_partons(lines);
    }
    int const first = header.hard_pz[0] >= header.hard_pz[1] ? 0 : 1, second = 1 - first;
    if (header.hard_id[first] == sample_.beams.id[0]) return;
    record.add_attribute(
        "GenPdfInfo", fmt::format("{0} {1} {2:.7g} {3:.7g} {4} 0 0 {5} {5}", header.hard_id[first],
                                  header.hard_id[second],
                                  std::abs(header.hard_pz[first]) / sample_.beams.energy[0],
                                  std::abs(header.hard_pz[second]) / sample_.beams.energy[1],
                                  header.factorisation_scale, sample_.pdf_id));
  }

  EventRecord record_of(HostEvents const& batch, std::size_t index) const {
    ConstEventsView const events = batch.view();
    EventHeader const& header = events.headers[index];
    EventRecord record;
    record.data.event_number = static_cast<int>(header.number & INT32_MAX);
    if (header.number > INT32_MAX) record.add_attribute("full_event_number", header.number);
    for (double const weight : events.weights(index)) {
      record.data.weights.push_back(weight * sample_.acceptance);
    }
    record.add_attribute("GenCrossSection", cross_sections(index));
    record.add_attribute("signal_process_id", process_ids_[header.process - 1]);
    record.add_attribute("event_scale", header.scale);
    record.add_attribute("muf", header.factorisation_scale);
    record.add_attribute("mur", header.renormalisation_scale);
    record.add_attribute("alphaQED", header.alpha_qed);
    record.add_attribute("alphaQCD", header.alpha_qcd);
    if (header.failed) record.add_attribute("failed", 1);
    add_pdf_info(header, events.particles(index), record);
    if (!batch.tags.empty()) {
      record.add_text("lhe_tags", batch.tags[index]);
      for (char const* name : {"npLO", "npNLO"}) {
        auto const value = attribute(tags_of(batch, index).attributes, name);
        if (value && !value->empty()) record.add_attribute(name, *value);
      }
    }
    record.add_particles(sample_.beams, events.particles(index));
    return record;
  }

  TextEventFile file_;
  bool is_standard_output_;
  SampleInfo sample_;
  std::vector<int> process_ids_;
  std::optional<hepmc::RunningCrossSections> running_;
  /// For each weight of each event of the batch.
  std::vector<hepmc::RunningCrossSections::Estimate> estimates_;
  std::optional<EventRecord> last_;
  std::uint64_t written_ = 0;
};

}  // namespace

bool has_hepmc3() { return true; }

std::unique_ptr<EventWriter> make_hepmc_writer(TextTarget const& target) {
  return std::make_unique<HepmcWriter>(target);
}

}  // namespace wellspring::physics
