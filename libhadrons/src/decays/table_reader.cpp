#include "decays/table_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <span>
#include <utility>

#include "decays/channel_rules.hpp"
#include "decays/quark_masses.hpp"
#include "wellspring/core/detail/text_input.hpp"
#include "wellspring/core/error.hpp"

namespace wellspring::hadrons {
namespace {

namespace pdg = physics::pdg;

constexpr std::size_t max_species = 2000, max_channels = 60'000;
/// In GeV mm.
constexpr double hbar_c = 1.973269804e-13;
/// In GeV. A narrower particle always has its nominal mass.
constexpr double min_broad_width = 1e-3;
/// What a broad particle's lowest mass leaves for its products' motion, in GeV.
constexpr double threshold_margin = 1e-4;

constexpr std::pair<char const*, int> partons[] = {
    {"d", 1},      {"u", 2},      {"s", 3},      {"c", 4},      {"b", 5},
    {"dd1", 1103}, {"ud0", 2101}, {"ud1", 2103}, {"uu1", 2203}, {"sd0", 3101},
    {"sd1", 3103}, {"su0", 3201}, {"su1", 3203}, {"ss1", 3303}};

constexpr std::pair<std::string_view, DecayModel> models[] = {
    {"phase_space", DecayModel::phase_space},
    {"weak_down", DecayModel::weak_down},
    {"weak_up", DecayModel::weak_up},
    {"dalitz", DecayModel::dalitz},
    {"p_wave", DecayModel::p_wave}};

/// A line without its comment, which knows its place for errors.
struct Line {
  std::string_view words;
  TextLines place;
};

class TableReader {
 public:
  TableReader(std::string_view text, std::string const& source) {
    for (auto const& [name, id] : partons) {
      names_[name] = {id, -1};
      names_[std::string{name} + '~'] = {-id, -1};
    }
    // Particles come first, since a channel may name one that is defined further down.
    TextLines lines{text, source};
    while (auto const text_line = lines.next()) {
      Line line{trimmed(text_line->substr(0, text_line->find('#'))), lines};
      if (std::string_view rest = line.words; take_word(rest) == "particle") {
        add_species({rest, lines});
      } else if (entries_.empty()) {
        lines.fail(fmt::format("found '{}' where 'particle' is wanted", excerpt(line.words)));
      } else if (channel_lines_.size() == max_channels) {
        lines.fail(fmt::format("a table has at most {} channels", max_channels));
      } else {
        channel_lines_.push_back(std::move(line));
        ++table_.species.back().channel_count;
      }
    }
    if (entries_.empty()) throw InputError(source + " holds no particle");
    for (std::size_t place = 0; place < entries_.size(); ++place) read_channels(place);
    for (std::size_t place = 0; place < entries_.size(); ++place) set_mass_range(place);
  }

  TableContents take() { return std::move(table_); }

 private:
  struct Named {
    int id, place;
  };
  struct Entry {
    enum class Range { unknown, pending, known };
    std::string name;
    TextLines place;
    Range range = Range::unknown;
  };

  void add_species(Line line) {
    TextLines const& at = line.place;
    std::string_view words[8];
    for (auto& word : words) word = take_word(line.words);
    auto const& [number, name, antiname, mass, width, keyword, mixing, surplus] = words;
    if (width.empty() || !surplus.empty() || keyword != (mixing.empty() ? "" : "mixing")) {
      at.fail("a particle's line is 'particle NUMBER NAME ANTIPARTICLE MASS WIDTH [mixing X]'");
    }
    if (entries_.size() == max_species) {
      at.fail(fmt::format("a table has at most {} particles", max_species));
    }
    Species const species{.id = read_number(number, at),
                          .has_antiparticle = antiname != "-",
                          .first_channel = static_cast<std::uint16_t>(channel_lines_.size()),
                          .mass = at.real(mass),
                          .width = at.real(width),
                          .mixing = mixing.empty() ? 0 : at.real(mixing)};
    check_species(species, at);
    int const place = static_cast<int>(entries_.size());
    add_name(name, {species.id, place}, at);
    if (species.has_antiparticle) add_name(antiname, {-species.id, place}, at);
    table_.species.push_back(species);
    entries_.push_back({excerpt(name), at});
  }

  int read_number(std::string_view word, TextLines const& at) const {
    double const value = at.real(word);
    int const id = value >= 1 && value < 1e7 ? static_cast<int>(value) : 0;
    if (id != value || !(pdg::is_hadron(id) || pdg::is_lepton(id) || id == pdg::photon)) {
      at.fail(fmt::format("{} is not the positive PDG number of a hadron, a lepton or the photon",
                          excerpt(word)));
    }
    if (std::ranges::count(table_.species, id, &Species::id) > 0) {
      at.fail(fmt::format("particle {} is defined twice", id));
    }
    return id;
  }

  static void check_species(Species const& species, TextLines const& at) {
    constexpr double max_mass = 100;
    bool const may_be_massless = pdg::is_neutrino(species.id) || species.id == pdg::photon;
    if (species.mass < 0 || species.mass > max_mass || (species.mass == 0 && !may_be_massless)) {
      at.fail(fmt::format("the mass is {}, and must be above 0 and at most {} GeV", species.mass,
                          max_mass));
    }
    if (species.width < 0 || species.width > species.mass) {
      at.fail(fmt::format("the width is {}, and must be from 0 to the mass", species.width));
    }
    if (species.has_antiparticle == may_be_own_antiparticle(species.id)) {
      at.fail(species.has_antiparticle ? "this particle is its own antiparticle: write '-' for that"
                                       : "this particle has an antiparticle, which needs a name");
    }
    bool const may_mix = species.has_antiparticle && pdg::is_hadron(species.id) &&
                         pdg::quark_digits(species.id).first == 0 &&
                         pdg::any_three_charge(species.id) == 0 && species.width > 0;
    if (species.mixing < 0 || (species.mixing > 0 && !may_mix)) {
      at.fail("mixing must be positive, and needs a neutral meson with a flavour and a width");
    }
  }

  void add_name(std::string_view name, Named named, TextLines const& at) {
    if (!names_.emplace(name, named).second) {
      at.fail(fmt::format("the name '{}' is taken", excerpt(name)));
    }
  }

  std::span<Channel> channels_of(Species const& species) {
    return std::span{table_.channels}.subspan(species.first_channel, species.channel_count);
  }

  void read_channels(std::size_t place) {
    constexpr double tolerance = 1e-3;
    Species const& species = table_.species[place];
    double sum = 0;
    for (int i = 0; i < species.channel_count; ++i) {
      table_.channels.push_back(read_channel(species, channel_lines_[species.first_channel + i]));
      sum += table_.channels.back().fraction;
    }
    if (species.channel_count > 0 && std::abs(sum - 1) > tolerance) {
      entries_[place].place.fail(fmt::format("the fractions of {} sum to {:.5g}, and must sum to 1",
                                             entries_[place].name, sum));
    }
    for (Channel& channel : channels_of(species)) channel.fraction /= sum;
  }

  Channel read_channel(Species const& parent, Line const& line) const {
    TextLines const& at = line.place;
    std::size_t const colon = std::min(line.words.find(':'), line.words.size());
    std::string_view words = line.words.substr(0, colon);
    Channel channel{.fraction = at.real(take_word(words))};
    if (channel.fraction < 0) at.fail("a branching fraction must not be negative");
    for (auto word = take_word(words); !word.empty(); word = take_word(words)) {
      auto const named = names_.find(word);
      if (named == names_.end()) {
        at.fail(fmt::format("no particle of the table is named '{}'", excerpt(word)));
      }
      if (channel.size == Channel::max_products) {
        at.fail(fmt::format("a channel has at most {} products", Channel::max_products));
      }
      auto const [id, place] = named->second;
      channel.product[channel.size] = id;
      channel.species[channel.size++] = static_cast<std::int16_t>(place);
      channel.has_quarks = channel.has_quarks || place < 0;
      channel.signature += Channel::signature_of(id);
    }
    if (channel.size == 0) at.fail("the channel has no products");
    read_model(line.words.substr(std::min(colon + 1, line.words.size())), channel, at);
    if (auto const fault = fault_of_channel(parent.id, channel); !fault.empty()) at.fail(fault);
    return channel;
  }

  static void read_model(std::string_view words, Channel& channel, TextLines const& at) {
    for (auto word = take_word(words); !word.empty(); word = take_word(words)) {
      auto const* const model =
          std::ranges::find(models, word, [](auto const& entry) { return entry.first; });
      if (word == "crossed") {
        channel.is_crossed = true;
      } else if (model == std::end(models) || channel.model != DecayModel::phase_space) {
        at.fail(fmt::format(
            "found '{}' where one of phase_space, weak_down, weak_up, dalitz and p_wave is wanted",
            excerpt(word)));
      } else {
        channel.model = model->second;
      }
    }
  }

  /// Also of its products, whose lowest masses give the thresholds.
  void set_mass_range(std::size_t place) {
    Entry& entry = entries_[place];
    if (entry.range == Entry::Range::known) return;
    if (entry.range == Entry::Range::pending) {
      entry.place.fail(fmt::format("the decays of {} lead back to it", entry.name));
    }
    entry.range = Entry::Range::pending;
    Species& species = table_.species[place];
    species.ctau_mm = species.width > 0 ? hbar_c / species.width : 0;
    species.min_mass = species.max_mass = species.mass;
    if (species.channel_count > 0) {
      double const reach = species.width >= min_broad_width ? 2 * species.width : 0;
      species.max_mass += reach;
      double const lowest = set_thresholds(species) + threshold_margin;
      if (lowest > species.mass) {
        entry.place.fail(fmt::format("{} has no channel that is open at its mass", entry.name));
      }
      species.min_mass = std::max(species.mass - reach, lowest);
      species.min_angle = std::atan2(2 * (species.min_mass - species.mass), species.width);
      species.max_angle = std::atan2(2 * reach, species.width);
    }
    entry.range = Entry::Range::known;
  }

  /// Returns the lowest of the channels in use.
  double set_thresholds(Species const& parent) {
    double lowest = infinity;
    Line const* line = &channel_lines_[parent.first_channel];
    for (Channel& channel : channels_of(parent)) {
      TextLines const& at = (line++)->place;
      for (int i = 0; i < channel.size; ++i) {
        int const place = channel.species[i];
        if (place >= 0) set_mass_range(place);
        channel.threshold +=
            place < 0 ? quark_mass_in_decay(channel.product[i]) : table_.species[place].min_mass;
      }
      if (channel.size == 1) {
        if (channel.threshold != parent.mass || parent.is_broad()) {
          at.fail("a single product must have its parent's mass, and both must be narrow");
        }
        channel.threshold = 0;
      }
      if (channel.threshold >= parent.max_mass) {
        at.fail(fmt::format("the products need {:.5g} GeV, and their parent has at most {:.5g}",
                            channel.threshold, parent.max_mass));
      }
      if (channel.fraction > 0) lowest = std::min(lowest, channel.threshold);
    }
    return lowest;
  }

  TableContents table_;
  std::vector<Entry> entries_;
  std::vector<Line> channel_lines_;
  std::map<std::string, Named, std::less<>> names_;
};

}  // namespace

TableContents read_table(std::string_view text, std::string const& source) {
  text.remove_prefix(byte_order_mark_size(text));
  std::string const plain = lower_case(with_plain_spaces(text));
  return TableReader{plain, source}.take();
}

}  // namespace wellspring::hadrons
