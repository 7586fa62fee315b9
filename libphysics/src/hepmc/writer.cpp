#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "conventions.hpp"
#include "cross_sections.hpp"
#include "event_files/event_tags.hpp"
#include "event_files/lhe_tokens.hpp"
#include "event_files/sample_keys.hpp"
#include "event_files/text_event_file.hpp"
#include "event_graph.hpp"

// The text is that of the HepMC3 library's WriterAscii in version 3.1, which all later ones read.
// Building the library's objects would take several times as long as making the events.
namespace wellspring::physics {
namespace {

using Estimate = hepmc::RunningCrossSections::Estimate;

std::string escaped(std::string_view text) {
  std::string result;
  for (char const c : text) {
    if (c == '\\' || c == '\n') result += '\\';
    result += c == '\n' ? '|' : c;
  }
  return result;
}

/// The library's readers split names at white space, and refuse two that are equal.
std::string weight_names(SampleInfo const& sample) {
  std::string names = "NOMINAL";
  std::set<std::string> taken{"", "NOMINAL"};
  for (std::string name : sample.variation_names) {
    std::ranges::replace_if(name, [](unsigned char c) { return c <= ' '; }, '_');
    while (!taken.insert(name).second) name += fmt::format("_{}", taken.size() - 1);
    names.append("\n").append(name);
  }
  return escaped(names);
}

/// `start` is "A" for the run's attributes, and "A 0" for an event's.
void put_long_attribute(char const* start, std::string const& name, std::string_view value,
                        std::string& text) {
  std::size_t count = 0;
  for (std::string_view const piece : pieces_of(value)) {
    text += fmt::format("{} {} {}\n", start, hepmc::name_of_piece(name, count++), escaped(piece));
  }
}

std::string run_text(SampleInfo const& sample) {
  std::string text = fmt::format("{}W {}\n", hepmc_marks.announcement(), weight_names(sample));
  if (!sample.provenance) return text;
  text += fmt::format("T Wellspring\\|{}\\|Event generator\n", escaped(sample.provenance->version));
  SampleKeys keys = keys_of(sample);
  // The other formats have places of their own for these.
  keys["pdf_id"] = fmt::to_string(sample.pdf_id);
  keys["unit_weight"] = fmt::to_string(sample.unit_weight * sample.acceptance);
  keys["beam_energies"] = fmt::format("{} {}", sample.beams.energy[0], sample.beams.energy[1]);
  for (auto const& line : sample.processes) {
    keys["processes"] += fmt::format("{} {} ", line.cross_section, line.error);
  }
  for (auto const& [key, value] : keys) put_long_attribute("A", "wellspring_" + key, value, text);
  return text;
}

/// Of an event, or of its particle with that id. The name is short.
template <class Number>
void put_attribute(int owner, std::string_view name, Number value, std::string& text) {
  char line[96];
  text.append(line, fmt::format_to(line, FMT_COMPILE("A {} {} {}\n"), owner, name, value));
}

/// For each particle whose `value_of` is not `usual`.
template <class ValueOf>
void put_attributes(hepmc::EventGraph const& graph, std::string_view name, double usual,
                    ValueOf const& value_of, std::string& text) {
  int id = 0;
  for (auto const& entry : graph.entries()) {
    auto const value = value_of(*entry.particle);
    ++id;
    if (value != usual) put_attribute(id, name, value, text);
  }
}

/// What the last event carries.
struct Ending {
  Overweights overweights;
  SampleKeys keys;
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
    std::string start = "HepMC::Version 3.01.02\nHepMC::Asciiv3-START_EVENT_LISTING\n";
    // `rivet -` loses the 100 bytes from which it guesses the format, and so would drop the
    // weights' names, and with them every variation. Blank lines take their place.
    constexpr std::size_t lost_bytes = 101;
    if (is_standard_output_) start.resize(lost_bytes, '\n');
    file_.write(start + run_text(sample));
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
    std::size_t const count = events.size() - (ends_sample ? 1 : 0);
    file_.write_events(events, count, [&](std::size_t begin, std::size_t end, std::string& text) {
      hepmc::EventGraph graph;
      for (std::size_t i = begin; i < end; ++i) put_event(events, i, nullptr, graph, text);
    });
    written_ += count;
    if (!ends_sample) return;
    last_.weight_count = events.weight_count;
    last_.append(events, count);
    estimates_.erase(estimates_.begin(), estimates_.end() - last_.weight_count);
  }

  bool transfer(State& state) override {
    if (!file_.transfer(state)) return false;
    state(*running_, written_);
    return true;
  }

 private:
  void complete(Overweights const& overweights, std::vector<std::string> const& warnings) override {
    check_count(sample_, written_ + last_.size());
    Ending const ending{overweights, late_keys(sample_, warnings)};
    hepmc::EventGraph graph;
    std::string text;
    if (last_.size() > 0) put_event(last_, 0, &ending, graph, text);
    file_.write(text);
    file_.commit(hepmc_marks, "\n");
  }

  void put_weights(Span<double const> weights, std::string& text) const {
    text += 'W';
    for (double const weight : weights) {
      constexpr int decimals = 22;
      char word[40] = " ";
      text.append(word, std::to_chars(word + 1, std::end(word), weight * sample_.acceptance,
                                      std::chars_format::scientific, decimals)
                            .ptr);
    }
    text += '\n';
  }

  void put_cross_sections(std::size_t index, std::string& text) const {
    Estimate const* const estimates = &estimates_[index * sample_.weight_count()];
    std::uint64_t const count = written_ + index + 1;
    char words[128];
    text.append(words, fmt::format_to(words, FMT_COMPILE("A 0 GenCrossSection {} {} {} {}"),
                                      estimates[0].value, estimates[0].error, count, count));
    for (std::size_t i = 1; i < sample_.weight_count(); ++i) {
      for (auto const& [value, digits] :
           {std::pair{estimates[i].value, 12}, {estimates[i].error, 6}}) {
        text += ' ';
        text.append(words, put_rounded(words, value, digits));
      }
    }
    text += '\n';
  }

  /// As printf's %g does, in at most 24 bytes.
  static char* put_rounded(char* out, double value, int digits) {
    return std::to_chars(out, out + 24, value, std::chars_format::general, digits).ptr;
  }

  /// The partons of the hard process, with their momentum fractions. The values of their PDFs are
  /// not known here, and are given as 0.
  void put_pdf_info(EventHeader header, Span<Particle const> lines, std::string& text) const {
    if (!sample_.beams.are_hadrons() || lines.size() < 2) return;
    if (header.hard_id[0] == 0) {
      if (sample_.is_showered() && !header.failed) return;
      header.remember_hard_partons(lines);
    }
    int const first = header.hard_pz[0] >= header.hard_pz[1] ? 0 : 1, second = 1 - first;
    if (header.hard_id[first] == sample_.beams.id[0]) return;
    char line[192];
    char* out = fmt::format_to(line, FMT_COMPILE("A 0 GenPdfInfo {} {}"), header.hard_id[first],
                               header.hard_id[second]);
    for (auto const& [parton, side] : {std::pair{first, 0}, {second, 1}}) {
      *out++ = ' ';
      out = put_rounded(out, std::abs(header.hard_pz[parton]) / sample_.beams.energy[side], 7);
    }
    text.append(line, fmt::format_to(out, FMT_COMPILE(" {} 0 0 {} {}\n"),
                                     header.factorisation_scale, sample_.pdf_id, sample_.pdf_id));
  }

  /// The attributes are in the order of their names.
  void put_event(HostEvents const& batch, std::size_t index, Ending const* ending,
                 hepmc::EventGraph& graph, std::string& text) const {
    ConstEventsView const events = batch.view();
    EventHeader const& header = events.headers[index];
    graph.assign(sample_.beams, events.particles(index));
    char line[64];
    text.append(
        line, fmt::format_to(line, FMT_COMPILE("E {} {} {}\nU GEV MM\n"), header.number & INT32_MAX,
                             graph.vertex_count(), graph.entries().size()));
    put_weights(events.weights(index), text);
    put_cross_sections(index, text);
    put_pdf_info(header, events.particles(index), text);
    put_attribute(0, "alphaQCD", header.alpha_qcd, text);
    put_attribute(0, "alphaQED", header.alpha_qed, text);
    put_attribute(0, "event_scale", header.scale, text);
    if (header.failed) put_attribute(0, "failed", 1, text);
    put_attributes(graph, "flow1", 0, [](Particle const& p) { return p.colour; }, text);
    put_attributes(graph, "flow2", 0, [](Particle const& p) { return p.anticolour; }, text);
    if (header.number > INT32_MAX) put_attribute(0, "full_event_number", header.number, text);
    if (!batch.tags.empty()) put_long_attribute("A 0", "lhe_tags", batch.tags[index], text);
    put_attributes(graph, "lifetime", 0, [](Particle const& p) { return p.lifetime; }, text);
    put_attribute(0, "muf", header.factorisation_scale, text);
    put_attribute(0, "mur", header.renormalisation_scale, text);
    for (char const* name : {"npLO", "npNLO"}) {
      auto const value = attribute(tags_of(batch, index).attributes, name);
      if (value) put_long_attribute("A 0", name, *value, text);
    }
    if (ending != nullptr) {
      put_attribute(0, "overweight_events", ending->overweights.events, text);
      put_attribute(0, "overweight_share", ending->overweights.share, text);
    }
    put_attribute(0, "signal_process_id", process_ids_[header.process - 1], text);
    put_attributes(graph, "spin", Spin{}, [](Particle const& p) -> double { return p.spin; }, text);
    if (ending != nullptr) {
      for (auto const& [key, value] : ending->keys) {
        put_long_attribute("A 0", "wellspring_" + key, value, text);
      }
    }
    graph.put(text);
  }

  TextEventFile file_;
  bool is_standard_output_;
  SampleInfo sample_;
  std::vector<int> process_ids_;
  std::optional<hepmc::RunningCrossSections> running_;
  /// For each weight of each event of the batch.
  std::vector<Estimate> estimates_;
  HostEvents last_;
  std::uint64_t written_ = 0;
};

}  // namespace

std::unique_ptr<EventWriter> make_hepmc_writer(TextTarget const& target) {
  return std::make_unique<HepmcWriter>(target);
}

}  // namespace wellspring::physics
