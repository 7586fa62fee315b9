#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "conventions.hpp"
#include "event_parser.hpp"
#include "wellspring/core/detail/text_input.hpp"

// The fields are those of the HepMC 2.06 user manual's section on IO_GenEvent.
namespace wellspring::physics::hepmc {
namespace {

class Version2Parser final : public EventParser {
 public:
  void start(std::string_view words, Record& event) override {
    event.number = take_real(words);
    take_integer(words);  // the number of scatterings
    for (char const* name : {"event_scale", "alphaQCD", "alphaQED"}) {
      std::string_view const value = take_word(words);
      require(parse_real(value) || value.ends_with("nan"));
      event.attributes.entries.emplace_back(name, value);
    }
    take_integer(words);  // the signal process
    take_integer(words);  // and its vertex
    stated_vertices_ = take_integer(words, 0, max_record_size);
    for (int& beam : beams_) beam = take_integer(words);
    for (int states = take_integer(words, 0); states > 0; --states) take_real(words);
    for (int count = take_integer(words, 0); count > 0; --count) {
      event.weights.push_back(take_real(words));
    }
    require(words.empty());
    vertex_of_barcode_.clear();
    barcodes_.clear();
    orphans_due_ = outgoing_due_ = 0;
  }

  void add(char kind, std::string_view words, Record& event) override {
    if (kind == 'P') return add_particle(words, event);
    if (kind == 'V') return add_vertex(words, event);
    if (kind == 'N') {
      names_ = words;
    } else if (kind == 'C' || kind == 'F') {
      event.attributes.entries.emplace_back(kind == 'C' ? "GenCrossSection" : "GenPdfInfo", words);
      if (kind == 'C' && words.find("nan") == std::string_view::npos) take_real(words);
    } else {
      require(kind == 'H');  // heavy ions
    }
  }

  void finish(Record& event) override {
    if (std::ssize(event.vertices) != stated_vertices_ || orphans_due_ > 0 || outgoing_due_ > 0) {
      throw Fault{"lacks some of its vertices or particles; it is cut off or damaged"};
    }
    bool const names_beams =
        std::ranges::count(event.entries, beam_status, &Record::Entry::status) < 2;
    for (std::size_t i = 0; i < barcodes_.size(); ++i) {
      auto const [own, end] = barcodes_[i];
      if (end == 0) continue;
      auto const found = vertex_of_barcode_.find(end);
      if (found == vertex_of_barcode_.end()) {
        throw Fault{fmt::format("is damaged: it lacks its vertex {}", end)};
      }
      event.entries[i].end = found->second;
      if (names_beams && std::ranges::count(beams_, own) > 0) event.entries[i].status = beam_status;
    }
  }

  std::vector<std::string> weight_names() const override {
    std::vector<std::string> names;
    std::string_view words = names_;
    for (int count = words.empty() ? 0 : take_integer(words, 0); count > 0; --count) {
      words = trimmed(words);
      std::size_t const end = words.find('"', 1);
      require(words.starts_with('"') && end != std::string_view::npos);
      names.emplace_back(trimmed(words.substr(1, end - 1)));
      words.remove_prefix(end + 1);
    }
    return names;
  }

 private:
  void add_vertex(std::string_view words, Record& event) {
    require(orphans_due_ == 0 && outgoing_due_ == 0);
    int const barcode = take_integer(words, INT_MIN, -1);
    require(std::ssize(event.vertices) < stated_vertices_ &&
            vertex_of_barcode_.emplace(barcode, static_cast<int>(event.vertices.size())).second);
    event.vertices.emplace_back();
    for (int i = 0; i < 5; ++i) take_real(words);  // the status and the position
    orphans_due_ = take_integer(words, 0);
    outgoing_due_ = take_integer(words, 0);
  }

  void add_particle(std::string_view words, Record& event) {
    if (std::ssize(event.entries) == max_record_size) {
      throw Fault{fmt::format("is over the limit of {} particles", max_record_size)};
    }
    Record::Entry& entry = event.entries.emplace_back();
    int const barcode = take_integer(words);
    entry.particle.id = take_integer(words, -INT_MAX);
    Record::take_momentum(words, entry.particle);
    entry.status = take_integer(words);
    for (int i = 0; i < 2; ++i) take_word(words);  // the angles of its polarisation
    barcodes_.push_back({barcode, take_integer(words, INT_MIN, 0)});
    for (int flows = take_integer(words, 0); flows > 0; --flows) {
      int const index = take_integer(words), tag = take_integer(words, -INT_MAX);
      if (index == 1) entry.particle.colour = tag;
      if (index == 2) entry.particle.anticolour = tag;
    }
    require(words.empty());
    // A vertex lists the particles that enter it from nowhere, and then those that leave it.
    bool const is_orphan = orphans_due_ > 0;
    require(--(is_orphan ? orphans_due_ : outgoing_due_) >= 0);
    if (!is_orphan) entry.production = static_cast<int>(event.vertices.size()) - 1;
  }

  struct Barcodes {
    /// That of the end vertex is 0 for none.
    int own, end;
  };

  int stated_vertices_ = 0;
  int beams_[2] = {};
  std::vector<Barcodes> barcodes_;
  std::unordered_map<int, int> vertex_of_barcode_;
  /// How many particles of the last vertex are yet to come.
  int orphans_due_ = 0, outgoing_due_ = 0;
  std::string_view names_;
};

}  // namespace

std::unique_ptr<EventParser> make_version_2_parser() { return std::make_unique<Version2Parser>(); }

}  // namespace wellspring::physics::hepmc
