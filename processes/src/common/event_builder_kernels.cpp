#include "event_builder.hpp"
#include "flavour_choice.hpp"
#include "scales.hpp"
#include "wellspring/core/launch.hpp"

namespace wellspring::processes {
namespace {

namespace pdg = physics::pdg;
using physics::Particle;
using physics::Status;

constexpr int first_tag = 500;

struct BuildEvents {
  [[maybe_unused]] static constexpr int max_threads = 128;
  [[maybe_unused]] static constexpr int min_blocks = 4;

  ProcessView process;
  BatchView batch;
  AcceptedPoints accepted;
  ColourFlows flows;
  Resonances const* resonances;
  int most_lines;
  Span<Variation const> variations;
  physics::PdfView const* members;
  physics::EventsView events;

  WS_HOST_DEVICE void operator()(std::size_t slot) const {
    LivePoint const point{process, batch, slot};
    Rng choices = choice_stream(batch.points, slot);
    SubprocessView const& subprocess =
        process.subprocesses[Luminosities{point}.choose(choices.uniform())];
    ColourLines const* const colours = choose_flow(slot, point, choices.uniform());

    physics::EventHeader header = accepted.header(slot, most_lines);
    header.particle_count =
        write_particles(point, subprocess, colours, resonances[point.state.channel],
                        &events.pool[header.first_particle]);
    header.process = point.group.line + 1;
    header.scale = shower_scale(point.hard, process.beams.has_hadron());
    header.factorisation_scale = point.scales.factorisation;
    header.renormalisation_scale = point.scales.renormalisation;
    header.alpha_qed = process.alpha_qed;
    header.alpha_qcd = process.alpha_s(process.pdf, point.scales.renormalisation);
    events.headers[slot] = header;

    Span<double> const weights = events.weights(slot);
    weights[0] = accepted.weights[slot] / point.bias();
    if (variations.empty()) return;
    double const nominal = varying_factor(point, subprocess, {});
    for (std::size_t i = 0; i < variations.size(); ++i) {
      weights[i + 1] = weights[0] * (varying_factor(point, subprocess, variations[i]) / nominal);
    }
  }

  WS_HOST_DEVICE ColourLines const* choose_flow(std::size_t slot, LivePoint const& point,
                                                double u) const {
    ColourFlows::Range const range = flows.ranges[batch.hard.components[slot]];
    int flow = 0;
    if (range.count > 1) {
      double const* const squares = flows.squares + slot * flows.most_flows;
      double total = 0;
      for (int i = 0; i < range.count; ++i) total += squares[i];
      double sum = squares[0];
      while (sum < u * total && flow + 1 < range.count) sum += squares[++flow];
    }
    return flows.lines + range.first_line + flow * point.group.legs();
  }

  /// The beams' partons, the resonances, the colourless and the heavy particles, and the jets.
  WS_HOST_DEVICE int write_particles(LivePoint const& point, SubprocessView const& subprocess,
                                     ColourLines const* colours, Resonances const& possible,
                                     Particle* lines) const {
    // The line of the last resonance that each leg is in.
    std::int16_t parents[max_legs] = {};
    auto const set_mothers = [&](Particle& line, int leg) {
      line.mother1 = parents[leg] > 0 ? parents[leg] : std::int16_t{1};
      line.mother2 = parents[leg] > 0 ? parents[leg] : std::int16_t{2};
    };
    auto const line_of = [&](int leg) {
      Particle line{.momentum = point.hard.momenta[leg],
                    .mass = point.group.masses[leg],
                    .id = subprocess.ids[leg],
                    .colour = colours[leg][0] > 0 ? first_tag + colours[leg][0] : 0,
                    .anticolour = colours[leg][1] > 0 ? first_tag + colours[leg][1] : 0};
      if (colours[leg][2] != 0) line.spin = colours[leg][2];
      if (leg < 2) {
        line.status = Status::incoming;
      } else {
        set_mothers(line, leg);
      }
      return line;
    };
    int const legs = point.group.legs();
    int count = 0;
    for (int beam = 0; beam < 2; ++beam) lines[count++] = line_of(point.beam_of(beam));
    unsigned last_written = 0;
    for (Resonance const& resonance : possible) {
      if (resonance.legs == 0) break;
      Particle line;
      if (resonance.legs == last_written || !decays(resonance, point, subprocess, colours, line))
        continue;
      last_written = resonance.legs;
      for (int leg = 2; leg < legs; ++leg) {
        if ((resonance.legs >> leg & 1) == 0) continue;
        set_mothers(line, leg);
        parents[leg] = static_cast<std::int16_t>(count + 1);
      }
      lines[count++] = line;
    }
    int const jets = point.hard.jet_count();
    for (int leg = 2 + jets; leg < legs; ++leg) lines[count++] = line_of(leg);
    for (int leg = 2; leg < 2 + jets; ++leg) lines[count++] = line_of(leg);
    return count;
  }

  /// Whether the event has the resonance. `line` gets all but its mothers.
  WS_HOST_DEVICE static bool decays(Resonance const& resonance, LivePoint const& point,
                                    SubprocessView const& subprocess, ColourLines const* colours,
                                    Particle& line) {
    double mass2 = 0;
    int charge = 0;
    unsigned starts = 0, ends = 0;
    for (int leg = 2; leg < point.group.legs(); ++leg) {
      if ((resonance.legs >> leg & 1) == 0) continue;
      mass2 += square(point.group.masses[leg]) + 2 * dot(line.momentum, point.hard.momenta[leg]);
      line.momentum += point.hard.momenta[leg];
      charge += pdg::three_charge(subprocess.ids[leg]);
      starts |= 1U << colours[leg][0];
      ends |= 1U << colours[leg][1];
    }
    line.mass = std::sqrt(larger(mass2, 0.0));
    line.status = Status::resonance;
    int open_lines = 0;
    for (int tag = 1; (starts ^ ends) >> tag != 0; ++tag) {
      if (((starts ^ ends) >> tag & 1) == 0) continue;
      ((starts >> tag & 1) != 0 ? line.colour : line.anticolour) = first_tag + tag;
      ++open_lines;
    }
    bool const is_conjugate =
        resonance.colours == 3 ? line.anticolour != 0 : resonance.follows_charge && charge < 0;
    line.id = is_conjugate ? -resonance.id : resonance.id;
    int const expected_lines = resonance.colours == 1 ? 0 : resonance.colours == 3 ? 1 : 2;
    return open_lines == expected_lines && line.mass >= resonance.least_mass &&
           line.mass <= resonance.most_mass;
  }

  /// The part of a subprocess's weight that depends on the scales and the PDF.
  WS_HOST_DEVICE double varying_factor(LivePoint const& point, SubprocessView const& subprocess,
                                       Variation const& variation) const {
    physics::PdfView const& pdf = variation.member < 0 ? process.pdf : members[variation.member];
    double const renormalisation = point.scales.renormalisation * variation.factors.renormalisation;
    double factor = point.strong_factor(pdf, renormalisation);
    if (point.group.strong_terms > 1) factor *= point.square_at(pdf, renormalisation);
    if (!process.beams.has_hadron()) return factor;
    auto const scale =
        pdf.locate_q2(square(point.scales.factorisation * variation.factors.factorisation));
    for (int leg = point.first_parton(); leg < 2; ++leg) {
      factor *= pdf.xf(point.flavour_in_proton(subprocess, leg),
                       pdf.locate_x(point.momentum_fraction(leg)), scale);
    }
    return factor;
  }
};

}  // namespace

EventBuilder::EventBuilder(Device const& device, std::vector<Resonances> const& resonances,
                           int most_lines, std::vector<Variation> const& variations,
                           std::optional<physics::Pdf> const& pdf)
    : device_{device},
      most_lines_{most_lines},
      resonances_{device, resonances},
      variations_{device, variations} {
  for (auto const& variation : variations) {
    if (variation.member >= 0 && !members_) members_.emplace(device, *pdf);
  }
}

void EventBuilder::build(ProcessView const& process, BatchView const& batch,
                         ColourFlows const& flows, AcceptedPoints const& accepted,
                         physics::EventBatch& events) {
  std::size_t const count = accepted.size();
  events.resize(count, count * most_lines_, 1 + variations_.size());
  launch(device_, count,
         BuildEvents{process, batch, accepted, flows, resonances_.data(), most_lines_,
                     variations_.span(), members_ ? members_->views().data() : nullptr,
                     events.view()});
}

}  // namespace wellspring::processes
