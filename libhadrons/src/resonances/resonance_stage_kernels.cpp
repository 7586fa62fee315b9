#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "owner.hpp"
#include "resonances/decay_at_rest.hpp"
#include "wellspring/core/algorithms.hpp"
#include "wellspring/core/detail/count_array.hpp"
#include "wellspring/core/detail/hash.hpp"
#include "wellspring/core/launch.hpp"
#include "wellspring/hadrons/detail/resonances.hpp"
#include "wellspring/physics/event_check.hpp"
#include "wellspring/physics/particle_table.hpp"
#include "wellspring/shower/shower.hpp"

// Each decay is a small event of its own, which the shower takes as it takes any other. So the rest
// of the event, which has been showered already, does not radiate again.
namespace wellspring::hadrons {
namespace {

namespace pdg = physics::pdg;
using physics::Particle;

constexpr Stage resonance_stream{48};
enum Counter : std::size_t { decays_done, unknown_mass, not_showered, stable_unknown, counters };

WS_INLINE bool is_undecayed(Particle const& line) {
  return line.status == physics::Status::outgoing &&
         (pdg::magnitude(line.id) == pdg::top || pdg::is_weak_boson(line.id) ||
          line.id == pdg::higgs);
}

WS_INLINE bool is_unknown_singlet(Particle const& line) {
  return line.status == physics::Status::outgoing && line.colour == 0 && line.anticolour == 0 &&
         !pdg::is_standard(line.id) && !pdg::is_hadron(line.id);
}

struct CountDecays {
  physics::ConstEventsView events;
  /// One for each event, and a last 0.
  Span<std::uint32_t> counts;
  CountArrayView totals;

  WS_HOST_DEVICE void operator()(std::size_t event) const {
    counts[event] = 0;
    if (event == events.size() || events.headers[event].failed) return;
    std::uint32_t count = 0;
    bool has_unknown = false;
    for (Particle const& line : events.particles(event)) {
      count += is_undecayed(line) ? 1 : 0;
      has_unknown = has_unknown || is_unknown_singlet(line);
    }
    counts[event] = count;
    if (has_unknown) totals.add(stable_unknown, 1);
  }
};

/// A particle that cannot be decayed gives an empty event, marked as failed.
struct DrawDecays {
  [[maybe_unused]] static constexpr int max_threads = 128;

  physics::ConstEventsView events;
  /// Each event's first decay, and last their number.
  Span<std::uint32_t const> first_decays;
  ResonanceModel model;
  std::uint64_t seed;
  physics::EventsView decays;

  WS_HOST_DEVICE void operator()(std::size_t decay) const {
    std::size_t const event = owner_of(first_decays, static_cast<std::uint32_t>(decay));
    std::size_t const rank = decay - first_decays[event];
    auto const lines = events.particles(event);
    Particle const* line = lines.data();
    for (std::size_t left = rank; !is_undecayed(*line) || left-- > 0;) ++line;

    int const mother = parent_resonance(*line);
    bool const is_from_top = pdg::magnitude(line->id) == pdg::w_plus && mother >= 0 &&
                             pdg::magnitude(lines[mother].id) == pdg::top;
    physics::FourVector top{};
    if (is_from_top) top = boost_to_rest(lines[mother].momentum, line->momentum, line->mass);

    // The scale is below any cutoff, so only the products radiate.
    physics::EventHeader header{
        .number = mix_bits(mix_bits(events.headers[event].random_key()) + rank),
        .first_particle = static_cast<std::uint32_t>(decay * DecayAtRest::most_lines),
        .scale = 1e-6};
    Rng rng{seed, resonance_stream, header.number};
    header.particle_count = DecayAtRest{model, &decays.pool[header.first_particle], rng}.write(
        line->id, line->mass, is_from_top ? &top : nullptr);
    header.failed = header.particle_count == 0;
    decays.headers[decay] = header;
    decays.all_weights[decay] = 1;
  }
};

struct CountLines {
  physics::ConstEventsView events, decays;
  Span<std::uint32_t const> first_decays;
  Span<std::uint64_t> room;

  WS_HOST_DEVICE void operator()(std::size_t event) const {
    std::uint64_t lines = events.headers[event].particle_count;
    for (std::uint32_t i = first_decays[event]; i < first_decays[event + 1]; ++i) {
      if (decays.headers[i].failed) continue;
      lines += decays.headers[i].particle_count - DecayAtRest::first_product;
    }
    room[event] = lines;
  }
};

struct AttachProducts {
  [[maybe_unused]] static constexpr int max_threads = 128;

  physics::ConstEventsView events, decays;
  Span<std::uint32_t const> first_decays;
  Span<std::uint64_t const> offsets;
  /// For each of the shower's variations, its place among an event's weights; 0 if it has none.
  Span<int const> variation_places;
  physics::EventsView out;
  CountArrayView totals;

  WS_HOST_DEVICE void operator()(std::size_t event) const {
    physics::EventHeader header = events.headers[event];
    auto const given = events.particles(event);
    header.first_particle = static_cast<std::uint32_t>(offsets[event]);
    Particle* const lines = out.pool.data() + header.first_particle;
    for (std::size_t i = 0; i < given.size(); ++i) lines[i] = given[i];
    Span<double> const weights = out.weights(event);
    for (std::size_t i = 0; i < weights.size(); ++i) weights[i] = events.weights(event)[i];

    std::uint32_t decay = first_decays[event];
    std::uint32_t const end = first_decays[event + 1];
    if (decay < end) {
      Counter const outcome = outcome_of(event);
      totals.add(outcome, outcome == decays_done ? end - decay : 1);
      header.failed = outcome != decays_done;
    }
    for (int parent = 0; decay < end && !header.failed; ++parent) {
      if (!is_undecayed(given[parent])) continue;
      header.particle_count =
          attach(decays.particles(decay), parent, lines, static_cast<int>(header.particle_count));
      for (std::size_t i = 0; i < variation_places.size(); ++i) {
        if (variation_places[i] > 0) weights[variation_places[i]] *= decays.weights(decay)[1 + i];
      }
      ++decay;
    }
    out.headers[event] = header;
  }

  WS_INLINE Counter outcome_of(std::size_t event) const {
    std::size_t lines = events.headers[event].particle_count;
    for (std::uint32_t i = first_decays[event]; i < first_decays[event + 1]; ++i) {
      physics::EventHeader const& decay = decays.headers[i];
      if (decay.failed) return decay.particle_count == 0 ? unknown_mass : not_showered;
      lines += decay.particle_count;
    }
    return lines > INT16_MAX ? not_showered : decays_done;
  }

  /// Appends the products to an event of `size` lines, and returns its new size.
  WS_INLINE static int attach(Span<Particle const> decay, int parent, Particle* lines, int size) {
    std::int32_t largest_tag = 0;
    for (int i = 0; i < size; ++i) {
      largest_tag = larger(largest_tag, larger(lines[i].colour, lines[i].anticolour));
    }
    Particle& decayed = lines[parent];
    decayed.status = physics::Status::resonance;
    auto const tag = [&](std::int32_t own) {
      if (own == DecayAtRest::parent_tag) return larger(decayed.colour, decayed.anticolour);
      return own == 0 ? 0 : largest_tag + own;
    };
    int const shift = size - DecayAtRest::first_product;
    for (std::size_t i = DecayAtRest::first_product; i < decay.size(); ++i) {
      Particle line = decay[i];
      line.momentum = boost_from_rest(line.momentum, decayed.momentum, decayed.mass);
      line.colour = tag(line.colour);
      line.anticolour = tag(line.anticolour);
      bool const is_direct = parent_resonance(line) == DecayAtRest::parent;
      line.mother1 = static_cast<std::int16_t>(is_direct ? parent + 1 : line.mother1 + shift);
      line.mother2 = line.mother1;
      lines[size++] = line;
    }
    return size;
  }
};

std::vector<int> places_of(std::vector<std::string> const& variations,
                           std::vector<std::string> const& known) {
  std::vector<int> places;
  places.reserve(variations.size());
  for (std::string const& name : variations) {
    auto const found = std::find(known.begin(), known.end(), name);
    places.push_back(found == known.end() ? 0 : 1 + static_cast<int>(found - known.begin()));
  }
  return places;
}

physics::Beams as_leptons(physics::Beams beams) {
  beams.id[0] = pdg::electron;
  beams.id[1] = -pdg::electron;
  return beams;
}

class ResonanceStage final : public physics::EventStage {
 public:
  ResonanceStage(Device const& device, WeakInputs const& inputs, DecayShower const& shower,
                 physics::SampleInfo const& sample, std::uint64_t seed)
      : device_{device},
        model_{inputs, shower.settings.massive_charm ? shower.settings.charm_mass : 0,
               shower.settings.massive_bottom ? shower.settings.bottom_mass : 0},
        seed_{seed},
        shower_{device,     shower.settings,    as_leptons(sample.beams),
                shower.pdf, mix_bits(seed + 2), shower.model},
        variation_places_{device, places_of(shower_.variation_names(), sample.variation_names)} {}

  std::string name() const override { return resonances_name; }
  Effect effect() const override { return Effect::transforms; }

  void run(physics::EventBatch const& in, physics::EventBatch& out) override {
    first_decays_.resize(in.size() + 1);
    launch(device_, in.size() + 1, CountDecays{in.view(), first_decays_.span(), totals_.view()});
    std::size_t const count = exclusive_sum(device_, first_decays_.span());
    if (count == 0) {
      physics::copy_events(in, out);
      return;
    }
    drawn_.resize(count, count * DecayAtRest::most_lines, 1);
    launch(device_, count,
           DrawDecays{in.view(), first_decays_.span(), model_, seed_, drawn_.view()});
    shower_.run(drawn_, showered_);

    auto const decays = std::as_const(showered_).view();
    offsets_.resize(in.size());
    launch(device_, in.size(),
           CountLines{in.view(), decays, first_decays_.span(), offsets_.span()});
    out.resize(in.size(), exclusive_sum(device_, offsets_.span()), in.weight_count);
    launch(device_, in.size(),
           AttachProducts{in.view(), decays, first_decays_.span(), offsets_.span(),
                          variation_places_.span(), out.view(), totals_.view()});
  }

  std::size_t bytes_per_event() const override { return 3000; }
  void visit_totals(TotalsVisitor const& visit) override { totals_.visit_totals(visit); }

  physics::StageReport report() const override {
    auto const totals = totals_.totals();
    physics::StageReport report{totals[unknown_mass] + totals[not_showered],
                                {{"decays", totals[decays_done]}}};
    auto const warn = [&](Counter counter, char const* text) {
      if (totals[counter] > 0) report.warnings.push_back(std::to_string(totals[counter]) + text);
    };
    warn(unknown_mass,
         " events are marked as failed: they have a Higgs boson outside 110 to 150 GeV, or a top, "
         "W or Z that is too light to decay. Decay it in the hard process");
    warn(not_showered,
         " events are marked as failed: the shower could not finish the decay of a top, W, Z or "
         "Higgs boson");
    warn(stable_unknown,
         " events have an outgoing particle beyond the Standard Model, which stays stable. If it "
         "should not, decay it in the hard process");
    return report;
  }

 private:
  Device device_;
  ResonanceModel model_;
  std::uint64_t seed_;
  shower::Shower shower_;
  Buffer<int> variation_places_;
  Buffer<std::uint32_t> first_decays_{device_};
  Buffer<std::uint64_t> offsets_{device_};
  physics::EventBatch drawn_{device_}, showered_{device_};
  CountArray totals_{device_, counters,
                     copies_against_contention(device_, counters * sizeof(std::uint64_t))};
};

}  // namespace

std::shared_ptr<physics::EventStage> make_resonance_stage(Device const& device,
                                                          WeakInputs const& inputs,
                                                          DecayShower const& shower,
                                                          physics::SampleInfo const& sample,
                                                          std::uint64_t seed) {
  return std::make_shared<ResonanceStage>(device, inputs, shower, sample, seed);
}

}  // namespace wellspring::hadrons
