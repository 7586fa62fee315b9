#include "lhe_header.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "lhe_fields.hpp"
#include "lhe_markup.hpp"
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
      if (token.kind == Kind::comment && token.text.starts_with("wellspring_format")) {
        header_.is_sealed = true;
      }
      if (token.opens("wellspring")) {
        read_our_element(token.text);
      } else if (token.opens("wellspring_entry")) {
        read_entry(token, tokens_, keys_);
      } else if (!read_declaration(token)) {
        copy(token);
      }
    }
    read_init();
    header_.declares_reweighting = header_.declared_weights.empty() && !reweighting_ids_.empty();
    if (header_.declares_reweighting) header_.declared_weights = std::move(reweighting_ids_);
    describe_origin();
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
    if (auto const start = tokens_.piece().text.substr(0, 2);
        start == "\xFF\xFE" || start == "\xFE\xFF") {
      tokens_.refuse("it is in UTF-16; save it as UTF-8");
    }
    for (int i = 0; i < most_lines_before; ++i) {
      if (tokens_.next().opens("LesHouchesEvents")) return;
    }
    tokens_.refuse(
        "it is no event file: it is not HDF5 or HepMC, and lacks <LesHouchesEvents> at its top");
  }

  void describe_origin() {
    SampleInfo& sample = header_.sample;
    if (keys_.contains("card")) {
      auto const processes = sample.processes;
      std::string const outline = std::move(keys_["outline"]);
      keys_.erase("outline");
      take_keys(std::move(keys_), sample, std::string{tokens_.piece().path});
      if (!sample.foreign && !outline.empty()) take_outline(outline);
      if (sample.foreign) sample.processes = processes;  // with their ids
    } else {
      sample.foreign = {clues_.matching(sample.processes.size())};
      header_.is_sealed = false;
      if (clues_.weights_have_no_unit() && std::abs(header_.strategy) == 4) header_.strategy = -3;
    }
    if (sample.foreign) sample.foreign->header = copy_.finish();
    if (sample.pdf_id <= 0) sample.pdf_id = clues_.pdf_id();
  }

  void take_outline(std::string_view words) {
    SampleInfo& sample = header_.sample;
    bool is_whole = true;
    auto const take = [&] {
      auto const number = whole_number(take_word(words));
      is_whole = is_whole && number;
      return number.value_or(0);
    };
    sample.events = take();
    sample.numbers.first = take();
    sample.numbers.end = take();
    for (auto& process : sample.processes) {
      process.particles = std::min<std::uint64_t>(take(), EventReader::max_particles);
    }
    auto const [first, end] = sample.numbers;
    header_.has_outline = is_whole && sample.events > 0 && first < end &&
                          end - first >= sample.events && end <= std::uint64_t{1} << 53;
  }

  /// Takes the header's elements, without the text between them.
  void copy(LheToken const& token) {
    constexpr std::size_t most_bytes = 1 << 24;
    if (token.name == "header" || (token.kind != Kind::opening_tag && !copy_.is_inside_element())) {
      return;
    }
    if (copy_.size() > most_bytes) {
      tokens_.refuse(fmt::format("its header is longer than the limit of {} bytes", most_bytes));
    }
    copy_.add(token, tokens_);
  }

  /// False for a token that has nothing to do with the weights.
  bool read_declaration(LheToken const& token) {
    if (token.name == "initrwgt") {
      is_in_declarations_ = token.kind == Kind::opening_tag && !token.is_empty;
    } else if (token.name == "weightgroup") {
      group_ = attributes_text(token.text);
    } else if (token.opens("weight")) {
      declare(reweighting_ids_, token, "id");
    } else if (token.opens("weightinfo")) {
      declare(header_.declared_weights, token, "name");
    } else {
      return is_in_declarations_ && token.kind != Kind::opening_tag;
    }
    return true;
  }

  void declare(std::vector<std::string>& names, LheToken const& tag, char const* key) {
    if (names.size() + 1 == EventReader::max_weights) {
      tokens_.refuse(
          fmt::format("it has more than the limit of {} weights", EventReader::max_weights));
    }
    std::string const& name = names.emplace_back(attribute(tag.text, key).value_or(""));
    WeightMeaning meaning{.group = group_, .attributes = attributes_text(tag.text, key)};
    if (!tag.is_empty) {
      constexpr std::size_t most_bytes = 1000;
      std::string text;
      for (LheToken token = next(); token.kind == Kind::text; token = next()) {
        if (text.size() < most_bytes) text += unescaped(token.text) + ' ';
      }
      tokens_.put_back();
      if (text.starts_with(name + ' ')) text.erase(0, name.size());
      meaning.text = element_text(trimmed(text));
    }
    header_.meanings[name] = std::move(meaning);
  }

  void read_our_element(std::string_view attributes) {
    while (auto const found = take_attribute(attributes)) {
      keys_[std::string{found->first}] = found->second;
    }
    std::string& card = keys_["card"];
    for (LheToken token = next(); !token.closes("wellspring"); token = next()) {
      if (card.size() > LheTokens::max_line_bytes) {
        tokens_.refuse("<wellspring> is too long to be a run card");
      }
      card += unescaped(token.text) + '\n';
    }
  }

  void read_init() {
    std::optional<std::size_t> processes;
    auto const& found = header_.sample.processes;
    for (LheToken token = next(); !token.closes("init"); token = next()) {
      if (token.opens("event")) tokens_.refuse("its <init> block is not closed");
      if (token.kind != Kind::text) read_declaration(token);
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
    processes.back().id = fields.whole("LPRUP");
    header_.process_of_id.emplace(*processes.back().id, static_cast<int>(processes.size()));
  }

  LheTokens& tokens_;
  LheHeader header_;
  OriginClues clues_;
  SampleKeys keys_;
  MarkupCopy copy_;
  std::vector<std::string> reweighting_ids_;
  /// The attributes of the <weightgroup> that we are in.
  std::string group_;
  bool is_in_declarations_ = false;
};

}  // namespace

void read_entry(LheToken const& tag, LheTokens const& tokens, SampleKeys& keys) {
  constexpr std::size_t most_keys = 1000, most_bytes = 1 << 26;
  std::string& value = keys[attribute(tag.text, "key").value_or("")];
  value += attribute(tag.text, "value").value_or("");
  if (keys.size() > most_keys || value.size() > most_bytes) {
    tokens.refuse(fmt::format("it has over {} entries of ours, or one of over {} bytes", most_keys,
                              most_bytes));
  }
}

std::string outline_of(SampleInfo const& sample) {
  auto text = fmt::format("{} {} {}", sample.events, sample.numbers.first, sample.numbers.end);
  for (auto const& process : sample.processes) text += fmt::format(" {}", process.particles);
  return text;
}

LheHeader read_lhe_header(TextPieces& pieces) {
  for (;; pieces.lengthen()) {
    TextPiece const piece = pieces.peek();
    LheTokens tokens{piece};
    try {
      LheHeader header = HeaderReader{tokens}.read();
      pieces.skip(piece.text.size() - tokens.bytes_left(), tokens.line());
      return header;
    } catch (InputError const&) {
      if (piece.is_last || tokens.bytes_left() > 0) throw;
    }
  }
}

}  // namespace wellspring::physics
