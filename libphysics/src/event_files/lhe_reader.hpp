#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "lhe_blocks.hpp"
#include "text_event_reader.hpp"

namespace wellspring::physics {

/// The header of an output needs the number of events and the sums of their weights. So unless a
/// Les Houches file states them as ours do, a first pass looks at each event's first line.
class LheReader final : public TextEventReader {
 public:
  explicit LheReader(std::string const& path, ReadFor purpose = ReadFor::shower,
                     ReaderOptions const& options = {});

 private:
  void trust_header();
  void survey();
  void choose_variations(std::vector<std::string> const& names, std::uint64_t events);
  void name_variations();
  void take_ending(std::vector<std::string>& warnings);

  std::optional<std::uint64_t> parse(TextPiece const& piece, ParsedEvents& parsed) override;
  void finish() override;
  void read_event(LheBlock const& block, std::vector<Particle>& lines, ParsedEvents& parsed) const;
  void read_variations(LheBlock const& block, Span<double> weights, std::string& fault) const;

  LheHeader header_;
  LheEnding ending_;
  bool is_read_once_ = false;
  /// The variations' names in the file.
  std::vector<std::string> ids_;
  /// Of each of those, among an event's weights.
  std::map<std::string, std::size_t, std::less<>> places_;
};

}  // namespace wellspring::physics
