#include <fmt/compile.h>
#include <fmt/format.h>

#include "event_tags.hpp"
#include "lhe_blocks.hpp"
#include "text_event_file.hpp"
#include "wellspring/core/detail/text_input.hpp"

// The Les Houches event file (hep-ph/0609017), version 3.0 (arXiv:1405.1067). Every number is
// written with the fewest digits that give the same double again.
namespace wellspring::physics {
namespace {

std::string entries_text(SampleKeys const& keys) {
  std::string text;
  for (auto const& [key, value] : keys) {
    for (std::string_view const piece : pieces_of(value)) {
      text += fmt::format("<wellspring_entry{}{}></wellspring_entry>\n", attribute_text("key", key),
                          attribute_text("value", piece));
    }
  }
  return text;
}

/// Short values are attributes of the element that holds the card, and the others follow it.
std::string provenance_text(SampleInfo const& sample) {
  SampleKeys keys = keys_of(sample);
  // The format has places of its own for these.
  for (char const* key :
       {"card", "foreign_header", "foreign_weights", "foreign_event_tags", "process_ids"}) {
    keys.erase(key);
  }
  if (!sample.foreign && !sample.is_showered()) keys["outline"] = outline_of(sample);
  std::string text = "<wellspring";
  constexpr std::size_t longest_attribute = 100;
  std::erase_if(keys, [&](auto const& entry) {
    auto const& [key, value] = entry;
    if (value.size() > longest_attribute || value.find('\n') != std::string::npos) return false;
    text += attribute_text(key, value);
    return true;
  });
  return fmt::format("{}>\n{}\n</wellspring>\n{}", text, markup_escaped(sample.provenance->card),
                     entries_text(keys));
}

/// Herwig splits these lines at spaces, and takes the text for the weight's name.
std::string declarations_text(SampleInfo const& sample) {
  std::vector<std::pair<std::string, std::string>> groups;
  std::map<std::string, std::size_t> places;
  for (auto const& name : sample.variation_names) {
    WeightMeaning meaning;
    if (sample.foreign && sample.foreign->weights.contains(name)) {
      meaning = sample.foreign->weights.at(name);
    }
    if (meaning.group.empty()) meaning.group = R"( name="variations" combine="none")";
    auto const [place, is_new] = places.emplace(meaning.group, groups.size());
    if (is_new) groups.emplace_back(meaning.group, "");
    groups[place->second].second +=
        fmt::format("<weight id=\"{0}\"{1}> {0}{2}{3} </weight>\n", markup_escaped(name),
                    meaning.attributes, meaning.text.empty() ? "" : " ", meaning.text);
  }
  std::string text;
  for (auto const& [group, weights] : groups) {
    text += fmt::format("<weightgroup{}>\n{}</weightgroup>\n", group, weights);
  }
  return text.empty() ? "" : "<initrwgt>\n" + text + "</initrwgt>\n";
}

/// With MadGraph's spaces, at which Herwig splits the tag.
std::string spaced(std::string_view attributes) {
  std::string text;
  while (auto const found = take_attribute(attributes)) {
    text += attribute_text(found->first, ' ' + found->second + ' ');
  }
  return text;
}

/// After "# " MadGraph lists a scale for each outgoing particle, and Pythia expects as many.
std::string without_scale_lists(std::string_view markup) {
  std::string kept;
  while (!markup.empty()) {
    std::string_view const line =
        markup.substr(0, std::min(markup.find('\n'), markup.size() - 1) + 1);
    if (!trimmed(line).starts_with("# ")) kept += line;
    markup.remove_prefix(line.size());
  }
  return kept;
}

std::string init_text(SampleInfo const& sample) {
  auto const& beams = sample.beams;
  std::string text = fmt::format("<init>\n{} {} {} {} 0 0 {} {} {} {}\n", beams.id[0], beams.id[1],
                                 beams.energy[0], beams.energy[1], sample.pdf_id, sample.pdf_id,
                                 weight_strategy, sample.processes.size());
  auto const ids = process_ids(sample);
  for (std::size_t i = 0; i < ids.size(); ++i) {
    auto const& process = sample.processes[i];
    text += fmt::format("{} {} {} {}\n", process.cross_section, process.error,
                        sample.unit_weight * sample.acceptance, ids[i]);
  }
  if (sample.provenance) {
    text += fmt::format("<generator name=\"Wellspring\" version=\"{}\"></generator>\n",
                        markup_escaped(sample.provenance->version));
  }
  return text + "</init>\n";
}

class LheWriter final : public EventWriter {
 public:
  explicit LheWriter(TextTarget const& target) : file_{target} {}

  void begin(SampleInfo const& sample) override {
    check_weight_count(sample, EventReader::max_weights, "Les Houches files");
    sample_ = sample;
    process_ids_ = process_ids(sample);
    for (auto const& name : sample.variation_names) weight_ids_.push_back(markup_escaped(name));
    std::string text = "<LesHouchesEvents version=\"3.0\">\n<header>\n" + lhe_marks.announcement();
    if (sample.provenance) text += provenance_text(sample);
    if (sample.provenance && sample.provenance->notes.contains("slha")) {
      text += "<slha>\n" + markup_escaped(sample.provenance->notes.at("slha")) + "</slha>\n";
    }
    if (sample.foreign) text += sample.foreign->header;
    file_.write(text + declarations_text(sample) + "</header>\n" + init_text(sample));
  }

  void write(HostEvents const& events) override {
    check_batch(sample_, events);
    file_.write_events(events, events.size(),
                       [&](std::size_t begin, std::size_t end, std::string& text) {
                         fmt::memory_buffer one;
                         for (std::size_t i = begin; i < end; ++i, one.clear()) {
                           put_event(events, i, fmt::appender{one});
                           text.append(one.data(), one.size());
                         }
                       });
    written_ += events.size();
  }

  bool transfer(State& state) override {
    if (!file_.transfer(state)) return false;
    state(written_);
    return true;
  }

 private:
  void complete(Overweights const& overweights, std::vector<std::string> const& warnings) override {
    check_count(sample_, written_);
    file_.write(entries_text(late_keys(sample_, warnings)));
    file_.write(fmt::format("<!-- overweight_events={} overweight_share={} -->\n",
                            overweights.events, overweights.share));
    file_.commit(lhe_marks);
  }

  /// Delphes finds only a plain <event>, and Herwig makes a weight of <scales>. So what we add is
  /// in a comment, and the tag has attributes only where another shower's merging needs them.
  void put_event(HostEvents const& batch, std::size_t index, fmt::appender out) const {
    ConstEventsView const events = batch.view();
    EventHeader const& header = events.headers[index];
    auto const weights = events.weights(index);
    auto const [attributes, elements] = tags_of(batch, index);
    bool const is_for_merging = !sample_.is_showered() && attribute(attributes, "npLO");
    fmt::format_to(out, "<event{}>\n{} {} {} {} {} {}\n", is_for_merging ? spaced(attributes) : "",
                   header.particle_count, process_ids_[header.process - 1],
                   weights[0] * sample_.acceptance, header.scale, header.alpha_qed,
                   header.alpha_qcd);
    for (Particle const& particle : events.particles(index)) {
      auto const& p = particle.momentum;
      fmt::format_to(out, FMT_COMPILE("{} {} {} {} {} {} {} {} {} {} {} {} {}\n"), particle.id,
                     static_cast<int>(particle.status), particle.mother1, particle.mother2,
                     particle.colour, particle.anticolour, p.x, p.y, p.z, p.e, particle.mass,
                     particle.lifetime, static_cast<double>(particle.spin));
    }
    fmt::format_to(out, "{} number={} muf={} mur={}{}{}", our_comment, header.number,
                   header.factorisation_scale, header.renormalisation_scale,
                   header.failed ? " failed=1" : "", is_for_merging ? "" : attributes);
    if (header.hard_id[0] != 0 && sample_.beams.are_hadrons()) {
      fmt::format_to(out, R"( hard="{} {} {} {}")", header.hard_id[0], header.hard_pz[0],
                     header.hard_id[1], header.hard_pz[1]);
    }
    fmt::format_to(out, "\n{}", sample_.is_showered() ? without_scale_lists(elements) : elements);
    if (!weight_ids_.empty()) {
      fmt::format_to(out, "<rwgt>\n");
      for (std::size_t i = 0; i < weight_ids_.size(); ++i) {
        fmt::format_to(out, FMT_COMPILE("<wgt id=\"{}\"> {} </wgt>\n"), weight_ids_[i],
                       weights[i + 1] * sample_.acceptance);
      }
      fmt::format_to(out, "</rwgt>\n");
    }
    fmt::format_to(out, "</event>\n");
  }

  TextEventFile file_;
  SampleInfo sample_;
  std::vector<std::string> weight_ids_;
  std::vector<int> process_ids_;
  std::uint64_t written_ = 0;
};

}  // namespace

std::unique_ptr<EventWriter> make_lhe_writer(TextTarget const& target) {
  return std::make_unique<LheWriter>(target);
}

}  // namespace wellspring::physics
