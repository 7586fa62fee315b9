#include <fmt/compile.h>
#include <fmt/format.h>

#include "text_event_file.hpp"

// The Les Houches event file (hep-ph/0609017), version 3.0 (arXiv:1405.1067). Every number is
// written with the fewest digits that give the same double again.
namespace wellspring::physics {
namespace {

std::string provenance_text(SampleInfo const& sample) {
  Provenance const& made = *sample.provenance;
  std::string text =
      fmt::format(R"(<wellspring version="{}" integration_seed="{}" generation_seed="{}")",
                  markup_escaped(made.version), made.integration_seed, made.generation_seed);
  if (made.shower_seed) text += fmt::format(R"( shower_seed="{}")", *made.shower_seed);
  text += fmt::format(R"( pdf_hash="{}")", made.pdf_hash);
  if (sample.foreign) {
    text += fmt::format(R"( foreign_matching="{}")", markup_escaped(sample.foreign->matching));
  }
  if (!made.parts.empty()) text += fmt::format(R"( parts="{}")", markup_escaped(made.parts));
  return text + fmt::format(">\n{}\n</wellspring>\n", markup_escaped(made.card));
}

std::string init_text(SampleInfo const& sample) {
  auto const& beams = sample.beams;
  std::string text = fmt::format("<init>\n{} {} {} {} 0 0 {} {} {} {}\n", beams.id[0], beams.id[1],
                                 beams.energy[0], beams.energy[1], sample.pdf_id, sample.pdf_id,
                                 weight_strategy, sample.processes.size());
  int id = 0;
  for (auto const& process : sample.processes) {
    text += fmt::format("{} {} {} {}\n", process.cross_section, process.error,
                        sample.unit_weight * sample.acceptance, ++id);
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
    sample_ = sample;
    for (auto const& name : sample.variation_names) weight_ids_.push_back(markup_escaped(name));
    std::string text = "<LesHouchesEvents version=\"3.0\">\n<header>\n" + lhe_marks.announcement();
    if (sample.provenance) text += provenance_text(sample);
    if (!weight_ids_.empty()) {
      text += "<initrwgt>\n<weightgroup name=\"variations\" combine=\"none\">\n";
      for (auto const& id : weight_ids_)
        text += fmt::format("<weight id=\"{0}\">{0}</weight>\n", id);
      text += "</weightgroup>\n</initrwgt>\n";
    }
    file_.write(text + "</header>\n" + init_text(sample));
  }

  void write(HostEvents const& events) override {
    check_batch(sample_, events);
    file_.write_events(events.size(), events.weight_count,
                       [&](std::size_t begin, std::size_t end, std::string& text) {
                         fmt::memory_buffer one;
                         for (std::size_t i = begin; i < end; ++i, one.clear()) {
                           put_event(events.view(), i, fmt::appender{one});
                           text.append(one.data(), one.size());
                         }
                       });
    written_ += events.size();
  }

  void finish(Overweights const& overweights) override {
    check_count(sample_, written_);
    file_.write(fmt::format("<!-- overweight_events={} overweight_share={} -->\n",
                            overweights.events, overweights.share));
    file_.commit(lhe_marks);
  }

  bool transfer(State& state) override {
    if (!file_.transfer(state)) return false;
    state(written_);
    return true;
  }

 private:
  void put_event(ConstEventsView const& events, std::size_t index, fmt::appender out) const {
    EventHeader const& header = events.headers[index];
    auto const weights = events.weights(index);
    fmt::format_to(out, "<event number=\"{}\"{}>\n{} {} {} {} {} {}\n", header.number,
                   header.failed ? " failed=\"1\"" : "", header.particle_count, header.process,
                   weights[0] * sample_.acceptance, header.scale, header.alpha_qed,
                   header.alpha_qcd);
    for (Particle const& particle : events.particles(index)) {
      auto const& p = particle.momentum;
      fmt::format_to(out, FMT_COMPILE("{} {} {} {} {} {} {} {} {} {} {} 0 {}\n"), particle.id,
                     static_cast<int>(particle.status), particle.mother1, particle.mother2,
                     particle.colour, particle.anticolour, p.x, p.y, p.z, p.e, particle.mass,
                     particle.spin);
    }
    fmt::format_to(out, "<scales muf=\"{}\" mur=\"{}\" mups=\"{}\"></scales>\n",
                   header.factorisation_scale, header.renormalisation_scale, header.scale);
    if (!weight_ids_.empty()) {
      fmt::format_to(out, "<rwgt>\n");
      for (std::size_t i = 0; i < weight_ids_.size(); ++i) {
        fmt::format_to(out, "<wgt id=\"{}\">{}</wgt>\n", weight_ids_[i],
                       weights[i + 1] * sample_.acceptance);
      }
      fmt::format_to(out, "</rwgt>\n");
    }
    fmt::format_to(out, "</event>\n");
  }

  TextEventFile file_;
  SampleInfo sample_;
  std::vector<std::string> weight_ids_;
  std::uint64_t written_ = 0;
};

}  // namespace

std::unique_ptr<EventWriter> make_lhe_writer(TextTarget const& target) {
  return std::make_unique<LheWriter>(target);
}

}  // namespace wellspring::physics
