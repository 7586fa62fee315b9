#include <HepMC3/Data/GenEventData.h>
#include <HepMC3/WriterAscii.h>
#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "conventions.hpp"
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
  auto const add = [&](std::string const& name, auto const& value) {
    std::string const text = fmt::format("{}", value);
    if (text.empty()) return;
    run->add_attribute("wellspring_" + name, std::make_shared<HepMC3::StringAttribute>(text));
  };
  Provenance const& made = *sample.provenance;
  run->tools().push_back({"Wellspring", made.version, "Partons, not hadronised"});
  add("version", made.version);
  add("card", made.card);
  add("integration_seed", made.integration_seed);
  add("generation_seed", made.generation_seed);
  if (made.shower_seed) add("shower_seed", *made.shower_seed);
  add("pdf_hash", made.pdf_hash);
  add("parts", made.parts);
  if (sample.foreign) add("foreign", "1");
  if (sample.foreign) add("foreign_matching", sample.foreign->matching);
  add("pdf_id", sample.pdf_id);
  add("unit_weight", sample.unit_weight * sample.acceptance);
  std::string processes;
  for (auto const& line : sample.processes) {
    processes += fmt::format("{} {} ", line.cross_section, line.error);
  }
  add("processes", processes);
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

  void add_particles(Beams const& beams, Span<Particle const> lines) {
    bool const is_whole = has_valid_structure(lines);
    bool const beams_collide = is_whole && is_beam(beams, lines[0]) && is_beam(beams, lines[1]);
    if (!beams_collide) {
      for (int side : {0, 1}) add(beam_particle(beams, side), hepmc::beam_status);
    }
    if (!is_whole) return;

    int const offset = static_cast<int>(data.particles.size()) + 1;
    int const first_side = lines[0].momentum.z >= lines[1].momentum.z ? 0 : 1;
    int const sides[] = {first_side, 1 - first_side};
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
      if (lines[i].status == Status::resonance) decays[i] = end_vertex(offset + i);
    }
    if (beams_collide) return;
    for (int i : {0, 1}) add_remnant(beam_particle(beams, sides[i]), lines[i], beam_vertices[i]);
  }

  HepMC3::GenEventData data{.momentum_unit = HepMC3::Units::GEV, .length_unit = HepMC3::Units::MM};

 private:
  static Particle beam_particle(Beams const& beams, int side) {
    double const energy = beams.energy[side];
    return {.momentum = {energy, 0, 0, side == 0 ? energy : -energy}, .id = beams.id[side]};
  }

  static bool is_beam(Beams const& beams, Particle const& line) {
    int const side = line.momentum.z > 0 ? 0 : 1;
    return line.id == beams.id[side] && std::abs(line.momentum.e / beams.energy[side] - 1) < 1e-7;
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
    if (line.spin != Particle{}.spin) add_attribute("spin", line.spin, id);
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
    if (sample.weight_count() > hepmc::max_weights) {
      throw InputError(fmt::format("the events have {} weights; the limit in HepMC3 is {}",
                                   sample.weight_count(), hepmc::max_weights));
    }
    sample_ = sample;
    sums_.assign(sample.weight_count(), 0);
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
    add_up(events);
    // The last event waits for the count of overweights.
    bool const ends_sample = written_ + events.size() == sample_.events;
    if (ends_sample) last_ = record_of(events.view(), events.size() - 1);
    file_.write_events(events.size() - (ends_sample ? 1 : 0), events.weight_count,
                       [&](std::size_t begin, std::size_t end, std::string& text) {
                         Listing listing{std::make_shared<HepMC3::GenRunInfo>()};
                         for (std::size_t i = begin; i < end; ++i) {
                           listing.append(record_of(events.view(), i), text);
                         }
                       });
    written_ += events.size();
  }

  void finish(Overweights const& overweights) override {
    check_count(sample_, written_);
    std::string text;
    if (last_) {
      last_->add_attribute("overweight_events", overweights.events);
      last_->add_attribute("overweight_share", overweights.share);
      Listing{std::make_shared<HepMC3::GenRunInfo>()}.append(*last_, text);
    }
    file_.write(text);
    file_.commit(hepmc_marks, "\n");
  }

  bool transfer(State& state) override {
    if (!file_.transfer(state)) return false;
    state(sums_, written_);
    return true;
  }

 private:
  /// A variation's cross section is the nominal one times the ratio of their sums so far.
  void add_up(HostEvents const& events) {
    ratios_.resize(events.weights.size());
    for (std::size_t at = 0; at < events.weights.size(); ++at) {
      std::size_t const column = at % events.weight_count;
      sums_[column] += events.weights[at];
      ratios_[at] = sums_[0] != 0 ? sums_[column] / sums_[0] : 1;
    }
  }

  /// Spelt here, because version 3.1 of the library writes the nominal value for every weight.
  std::string cross_sections(std::size_t index) const {
    std::string text =
        fmt::format("{0} {1} {2} {2}", sample_.cross_section, sample_.error, written_ + index + 1);
    for (std::size_t i = 1; i < sums_.size(); ++i) {
      double const ratio = ratios_[index * sums_.size() + i];
      text += fmt::format(" {:.12g} {:.6g}", ratio * sample_.cross_section,
                          std::abs(ratio) * sample_.error);
    }
    return text;
  }

  EventRecord record_of(ConstEventsView const& events, std::size_t index) const {
    EventHeader const& header = events.headers[index];
    EventRecord record;
    record.data.event_number = static_cast<int>(header.number & INT32_MAX);
    if (header.number > INT32_MAX) record.add_attribute("full_event_number", header.number);
    for (double const weight : events.weights(index)) {
      record.data.weights.push_back(weight * sample_.acceptance);
    }
    record.add_attribute("GenCrossSection", cross_sections(index));
    record.add_attribute("signal_process_id", header.process);
    record.add_attribute("event_scale", header.scale);
    record.add_attribute("muf", header.factorisation_scale);
    record.add_attribute("mur", header.renormalisation_scale);
    record.add_attribute("alphaQED", header.alpha_qed);
    record.add_attribute("alphaQCD", header.alpha_qcd);
    if (header.failed) record.add_attribute("failed", 1);
    record.add_particles(sample_.beams, events.particles(index));
    return record;
  }

  TextEventFile file_;
  bool is_standard_output_;
  SampleInfo sample_;
  std::vector<double> sums_;
  /// For each weight of each event of the batch.
  std::vector<double> ratios_;
  std::optional<EventRecord> last_;
  std::uint64_t written_ = 0;
};

}  // namespace

bool has_hepmc3() { return true; }

std::unique_ptr<EventWriter> make_hepmc_writer(TextTarget const& target) {
  return std::make_unique<HepmcWriter>(target);
}

}  // namespace wellspring::physics
