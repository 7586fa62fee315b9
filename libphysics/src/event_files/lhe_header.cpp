#include "lhe_header.hpp"

#include <charconv>
#include <utility>

#include "lhe_fields.hpp"
#include "origin_clues.hpp"
#include "wellspring/physics/event_reader.hpp"

namespace wellspring::physics {
namespace {

using Kind = LheToken::Kind;

class HeaderReader {
 public:
  explicit HeaderReader(LheTokens& tokens) : tokens_{tokens} {}

  LheHeader read() && {
    find_root();
    for (LheToken token = next(); !token.opens("init"); token = next()) {
      if (token.kind == Kind::text || token.kind == Kind::comment) clues_.add(token.text);
      if (token.opens("weight")) declare(reweighting_ids_, attribute(token.text, "id"));
      if (token.opens("wellspring")) read_provenance(token.text);
    }
    read_init();
    if (header_.declared_weights.empty()) header_.declared_weights = std::move(reweighting_ids_);
    SampleInfo& sample = header_.sample;
    if (!sample.provenance) sample.foreign = {clues_.matching(sample.processes.size())};
    if (sample.pdf_id <= 0) sample.pdf_id = clues_.pdf_id();
    return std::move(header_);
  }

 private:
  LheToken next() {
    LheToken const token = tokens_.next();
    if (token.kind == Kind::end) tokens_.refuse("it ends without a complete <init> block");
    return token;
  }

  void find_root() {
    constexpr int most_lines_before = 1000;
    for (int i = 0; i < most_lines_before; ++i) {
      if (tokens_.next().opens("LesHouchesEvents")) return;
    }
    tokens_.refuse(
        "it is no event file: it is not HDF5 or HepMC3, and lacks <LesHouchesEvents> at its top");
  }

  void declare(std::vector<std::string>& names, std::optional<std::string> const& name) {
    if (names.size() + 1 == EventReader::max_weights) {
      tokens_.refuse(
          fmt::format("it has more than the limit of {} weights", EventReader::max_weights));
    }
    names.push_back(name.value_or(""));
  }

  std::optional<std::uint64_t> whole_attribute(std::string_view attributes, char const* name) {
    auto const text = attribute(attributes, name);
    if (!text) return std::nullopt;
    std::uint64_t value = 0;
    char const* const end = text->data() + text->size();
    auto const [stop, error] = std::from_chars(text->data(), end, value);
    if (error != std::errc{} || stop != end) {
      tokens_.refuse(fmt::format("the {} of <wellspring> is '{}'", name, excerpt(*text)));
    }
    return value;
  }

  void read_provenance(std::string_view attributes) {
    Provenance provenance{
        .version = attribute(attributes, "version").value_or(""),
        .integration_seed = whole_attribute(attributes, "integration_seed").value_or(0),
        .generation_seed = whole_attribute(attributes, "generation_seed").value_or(0),
        .shower_seed = whole_attribute(attributes, "shower_seed"),
        .pdf_hash = whole_attribute(attributes, "pdf_hash").value_or(0),
        .parts = attribute(attributes, "parts").value_or("")};
    if (auto const matching = attribute(attributes, "foreign_matching")) {
      header_.sample.foreign = {*matching};
    }
    for (LheToken token = next(); !token.closes("wellspring"); token = next()) {
      if (provenance.card.size() > LheTokens::max_line_bytes) {
        tokens_.refuse("<wellspring> is too long to be a run card");
      }
      provenance.card += unescaped(token.text) + '\n';
    }
    header_.sample.provenance = std::move(provenance);
  }

  void read_init() {
    std::optional<std::size_t> processes;
    auto const& found = header_.sample.processes;
    for (LheToken token = next(); !token.closes("init"); token = next()) {
      if (token.opens("event")) tokens_.refuse("its <init> block is not closed");
      if (token.opens("weight")) declare(reweighting_ids_, attribute(token.text, "id"));
      if (token.opens("weightinfo")) {
        declare(header_.declared_weights, attribute(token.text, "name"));
      }
      if (token.kind != Kind::text || (processes && found.size() == *processes)) continue;
      std::string fault;
      LheFields fields{token.text, fault};
      if (processes) {
        read_process(fields);
      } else {
        processes = read_beams(fields);
      }
      if (!fault.empty()) {
        tokens_.refuse(fmt::format("in <init>, at line {}, {}", tokens_.line(), fault));
      }
    }
    if (!processes || found.size() != *processes) {
      tokens_.refuse("<init> needs a line for the beams, and one for each process");
    }
  }

  /// Returns the number of processes.
  std::size_t read_beams(LheFields& fields) {
    SampleInfo& sample = header_.sample;
    for (int& id : sample.beams.id) id = fields.whole("IDBMUP");
    for (double& energy : sample.beams.energy) {
      energy = fields.real("EBMUP");
      if (energy <= 0) fields.complain("a beam's energy is not positive");
    }
    fields.whole("PDFGUP");
    fields.whole("PDFGUP");
    sample.pdf_id = fields.whole("PDFSUP");
    fields.whole("PDFSUP");
    header_.strategy = fields.whole("IDWTUP", -4, 4);
    return fields.whole<std::size_t>("NPRUP", 1, EventReader::max_processes);
  }

  void read_process(LheFields& fields) {
    auto& processes = header_.sample.processes;
    processes.push_back({.cross_section = fields.real("XSECUP"), .error = fields.real("XERRUP")});
    header_.sample.unit_weight = fields.real("XMAXUP");
    header_.process_of_id.emplace(fields.whole("LPRUP"), static_cast<int>(processes.size()));
  }

  LheTokens& tokens_;
  LheHeader header_;
  OriginClues clues_;
  std::vector<std::string> reweighting_ids_;
};

}  // namespace

LheHeader read_lhe_header(LheTokens& tokens) { return HeaderReader{tokens}.read(); }

}  // namespace wellspring::physics
