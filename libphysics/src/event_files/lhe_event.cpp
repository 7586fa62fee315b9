#include "lhe_event.hpp"

#include <algorithm>
#include <cmath>

#include "formats.hpp"
#include "lhe_fields.hpp"
#include "line_order.hpp"

namespace wellspring::physics {
namespace {

constexpr double largest_whole = 0x1p53;

/// The attributes that we interpret, as the file spells them.
struct Stated {
  std::optional<std::string_view> number, failed, trials, hard, muf, mur, muf2, mur2;

  /// Null for another attribute.
  std::optional<std::string_view>* find(std::string_view name) {
    if (name == "number") return &number;
    if (name == "muf") return &muf;
    if (name == "mur") return &mur;
    if (name == "hard") return &hard;
    if (name == "failed") return &failed;
    if (name == "trials" || name == "ntries") return &trials;  // Sherpa's name, and LHEF 3's
    if (name == "muf2") return &muf2;
    return name == "mur2" ? &mur2 : nullptr;
  }
};

template <class Visit>
void for_each_attribute(LheBlock const& block, Visit const& visit) {
  for (std::string_view attributes : {block.attributes, block.our_attributes}) {
    while (auto const found = take_escaped_attribute(attributes)) {
      visit(found->first, found->second);
    }
  }
}

std::optional<double> real_in(std::optional<std::string_view> text) {
  return text ? parse_real(*text) : std::nullopt;
}

/// LHEF 3 has muf and mur in <scales>, we in our comment, and Sherpa their squares in <event>.
void read_scales(Stated stated, std::string_view scales, EventHeader& header) {
  std::optional<double> start;
  while (auto const found = take_escaped_attribute(scales)) {
    auto const& [name, value] = *found;
    if (name == "muf" && !stated.muf) stated.muf = value;
    if (name == "mur" && !stated.mur) stated.mur = value;
    if (name == "mups") start = parse_real(value);
  }
  auto const scale = [&](auto const& plain, auto const& squared) {
    if (auto const value = real_in(plain)) return *value;
    auto const value = real_in(squared);
    return value > 0 ? std::sqrt(*value) : header.scale;
  };
  header.factorisation_scale = scale(stated.muf, stated.muf2);
  header.renormalisation_scale = scale(stated.mur, stated.mur2);
  if (start > 0) header.scale = *start;
}

void read_hard_partons(std::string_view text, EventHeader& header) {
  std::string fault;
  LheFields fields{text, fault};
  for (int i : {0, 1}) {
    header.hard_id[i] = fields.whole("id");
    header.hard_pz[i] = as_float(fields.real("pz"));
  }
}

/// Whether the line has six words before any comment. False for `has_weight` if its third, which is
/// then the weight, is no number.
bool has_six_words(std::string_view line, bool& has_weight) {
  std::size_t count = 0;
  for (std::string_view word; !(word = take_word(line)).empty() && word.front() != '#';) {
    if (++count == 3) has_weight = parse_real(word).has_value();
  }
  return count == 6;
}

Particle particle_of(std::string_view line, std::size_t lines, std::string& fault) {
  LheFields fields{line, fault};
  Particle particle;
  particle.id = fields.whole("IDUP");
  int const status = fields.whole("ISTUP", -9, 3);
  if (!is_accord_status(status)) fields.complain(fmt::format("ISTUP is {}", status));
  particle.status = static_cast<Status>(status);
  particle.mother1 = fields.whole<std::int16_t>("MOTHUP", 0, lines);
  particle.mother2 = fields.whole<std::int16_t>("MOTHUP", 0, lines);
  particle.colour = fields.whole("ICOLUP");
  particle.anticolour = fields.whole("ICOLUP");
  FourVector& p = particle.momentum;
  for (double* value : {&p.x, &p.y, &p.z, &p.e, &particle.mass}) *value = fields.real("PUP");
  particle.lifetime = as_float(fields.real("VTIMUP"));
  particle.spin = fields.real("SPINUP");
  return particle;
}

}  // namespace

EventStart start_of(LheBlock const& block, LheHeader const& file) {
  EventStart start;
  if (block.fault != nullptr) start.fault = block.fault;
  EventHeader& header = start.header;
  std::string_view const line = block.table.empty() ? "" : block.table.front();
  LheFields fields{line, start.fault};
  auto const particles = fields.whole<std::uint32_t>("NUP", 1, EventReader::max_particles);
  if (particles >= block.table.size()) {
    fields.complain(fmt::format("NUP is {}, but fewer particles follow", particles));
  } else {
    header.particle_count = particles;
  }
  int const id = fields.whole("IDPRUP");
  if (auto const process = file.process_of_id.find(id); process != file.process_of_id.end()) {
    header.process = process->second;
  } else if (file.sample.processes.size() > 1) {
    fields.complain(fmt::format("its process, {}, is not in <init>", id));
  }
  start.weight = fields.real("XWGTUP");
  header.scale = fields.real("SCALUP");
  header.alpha_qed = fields.real("AQEDUP");
  header.alpha_qcd = fields.real("AQCDUP");

  Stated stated;
  for_each_attribute(block, [&](std::string_view name, std::string_view value) {
    if (auto* const place = stated.find(name)) {
      *place = value;
    } else {
      start.has_other_attributes = true;
      start.is_nlo = start.is_nlo || (name == "npNLO" && parse_real(value) >= 0);
    }
  });
  read_scales(stated, block.scales, header);
  if (file.sample.provenance) {
    header.failed = stated.failed.has_value();
    if (stated.hard) read_hard_partons(*stated.hard, header);
  }
  if (stated.number) {
    std::string fault;
    auto const number =
        LheFields{*stated.number, fault}.whole<std::uint64_t>("number", 0, largest_whole);
    if (fault.empty()) start.number = number;
  }

  // An event without a weight or without its trials counts for nothing, so that the others' mean
  // stays right.
  std::string uncounted;
  start.states_trials = stated.trials.has_value();
  if (stated.trials) {
    header.trials =
        LheFields{*stated.trials, uncounted}.whole<std::uint64_t>("trials", 0, largest_whole);
  }
  bool has_weight = true;
  bool const is_whole =
      (start.fault.empty() && fields.has_ended()) || has_six_words(line, has_weight);
  if (!has_weight) header.trials = 0;
  if (!is_whole || !uncounted.empty()) {
    fields.complain(uncounted.empty() ? "its first line does not have six numbers" : uncounted);
    start.weight = 0;
    header.trials = 0;
  }
  return start;
}

std::string other_attributes(LheBlock const& block) {
  std::string others;
  for_each_attribute(block, [&](std::string_view name, std::string_view value) {
    if (Stated{}.find(name) == nullptr) others += attribute_text(name, unescaped(value));
  });
  return attributes_text(others);
}

void read_particles(LheBlock const& block, std::size_t count, std::vector<Particle>& particles,
                    std::string& fault) {
  for (std::size_t i = 1; i <= count && fault.empty(); ++i) {
    particles.push_back(particle_of(block.table[i], count, fault));
    if (!fault.empty()) fault = fmt::format("in particle {}, {}", i, fault);
  }
  if (!fault.empty() || block.table.size() <= count + 1) return;
  std::string not_a_particle;
  particle_of(block.table[count + 1], EventReader::max_particles, not_a_particle);
  if (not_a_particle.empty()) fault = fmt::format("NUP is {}, but more particles follow", count);
}

void skim_particles(LheBlock const& block, std::size_t count, std::vector<Particle>& particles) {
  std::string fault;
  particles.resize(count);
  for (std::size_t i = 0; i < count; ++i) {
    LheFields fields{block.table[i + 1], fault};
    particles[i].id = fields.whole("IDUP");
    particles[i].status = static_cast<Status>(fields.whole("ISTUP", -9, 3));
    particles[i].mother1 = fields.whole<std::int16_t>("MOTHUP", 0, count);
  }
  if (!fault.empty() || block.table.size() != count + 1) particles.clear();
}

}  // namespace wellspring::physics
