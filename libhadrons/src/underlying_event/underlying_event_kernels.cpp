#include <optional>
#include <string>
#include <vector>

#include "room.hpp"
#include "underlying_event/completion.hpp"
#include "underlying_event/scatter_trials.hpp"
#include "wellspring/core/algorithms.hpp"
#include "wellspring/core/detail/count_array.hpp"
#include "wellspring/core/launch.hpp"
#include "wellspring/hadrons/detail/underlying_event.hpp"
#include "wellspring/physics/pdf.hpp"
#include "wellspring/shower/shower.hpp"

namespace wellspring::hadrons {
namespace {

constexpr Stage remnant_stream{45};
enum Counter : std::size_t { failed_events, scatters_kept, counter_count };

/// A batch's systems: the hard events, and then the scatters.
struct Systems {
  Span<System> all;
  std::size_t events;
  /// Each event's first trial, and last their number.
  Span<std::uint32_t const> first_trials;
  Span<ScatterTrial const> trials;

  /// A scatter that the shower could not finish stays as it was drawn.
  template <class Visit>
  WS_INLINE void for_each_scatter(std::size_t event, Visit const& visit) const {
    for (std::uint32_t i = first_trials[event]; i < first_trials[event + 1]; ++i) {
      if (trials[i].scatter != ScatterTrial::rejected) visit(all[events + trials[i].scatter]);
    }
  }
};

struct ReadSystems {
  physics::ConstEventsView events;
  ScatterModel model;
  Span<System> systems;

  WS_HOST_DEVICE void operator()(std::size_t i) const {
    store_by_sectors(systems[i], System{events.particles(i), events.headers[i].scale, model});
  }
};

struct CountLines {
  Systems systems;
  Span<std::uint64_t> room;

  WS_HOST_DEVICE void operator()(std::size_t event) const {
    // Each system's two incoming lines make way for the partners of two sea quarks.
    std::size_t lines = systems.all[event].lines.size() + 2 + Completion::valence_lines;
    systems.for_each_scatter(event, [&](System const& scatter) { lines += scatter.lines.size(); });
    room[event] = lines;
  }
};

struct CompleteEvents {
  [[maybe_unused]] static constexpr int max_threads = 32;

  CompletionModel model;
  std::uint64_t seed;
  physics::ConstEventsView events;
  Systems systems;
  Span<std::uint64_t const> offsets;
  CompletionRoom room;
  physics::EventsView out;
  CountArrayView counters;

  WS_HOST_DEVICE void operator()(std::size_t event) const {
    physics::EventHeader header = events.headers[event];
    auto const hard = events.particles(event);
    header.first_particle = static_cast<std::uint32_t>(offsets[event]);
    physics::Particle* const lines = out.pool.data() + header.first_particle;
    int const size = header.failed ? 0 : complete(event, lines);
    if (size > 0) {
      if (header.hard_id[0] == 0) header.remember_hard_partons(hard);
      header.particle_count = size;
    } else {
      for (std::size_t i = 0; i < hard.size(); ++i) lines[i] = hard[i];
      if (!header.failed) counters.add(failed_events, 1);
      header.failed = true;
    }
    out.headers[event] = header;
    for (std::size_t i = 0; i < out.weight_count; ++i)
      out.weights(event)[i] = events.weights(event)[i];
  }

  WS_INLINE int complete(std::size_t event, physics::Particle* lines) const {
    std::uint32_t const first = systems.first_trials[event], end = systems.first_trials[event + 1];
    constexpr std::size_t further = CompletionRoom::further_slots;
    Completion completion{model, systems.all[event],
                          room.part(first + further * event, end - first + further)};
    systems.for_each_scatter(event, [&](System& scatter) { completion.add_scatter(scatter); });
    Rng rng{seed, remnant_stream, events.headers[event].random_key()};
    int const size = completion.write(lines, rng);
    if (size > 0) counters.add(scatters_kept, completion.scatter_count());
    return size;
  }
};

struct WriteSystems {
  Span<System const> systems;
  physics::Beams beams;

  WS_HOST_DEVICE void operator()(std::size_t i) const {
    // A copy, which the lines that are written cannot alias.
    System const system = systems[i];
    system.write(beams);
  }
};

class UnderlyingEventStage final : public physics::EventStage {
 public:
  UnderlyingEventStage(Device const& device, UnderlyingEventSettings const& settings,
                       shower::Settings shower, physics::Beams const& beams, std::uint64_t seed)
      : device_{device}, overlap_shape_{settings.overlap_shape}, seed_{seed} {
    // About two trials in three are accepted.
    constexpr double reference_energy = 7000, max_mean_trials = 500;
    double const ratio = beams.sqrt_s() / reference_energy;
    model_ = {{beams, host_pdf_.view(), host_pdf_.x_min(), square(host_pdf_.q_min()),
               settings.pt0 * std::pow(ratio, settings.pt0_power)},
              settings.intrinsic_kt * std::pow(ratio, settings.intrinsic_kt_power)};
    if (settings.multiple_interactions && beams.are_hadrons() &&
        beams.sqrt_s() > 4 * ScatterModel::min_pt) {
      auto const bound = tabulate_scatter_bound(model_.scatters);
      mean_trials_ = bound.back() / settings.sigma_eff_mb;
      if (mean_trials_ > max_mean_trials) {
        throw InputError(
            "at this energy, hadrons.pt0 and hadrons.sigma_eff_mb give over 300 further scatters "
            "an "
            "event; raise them, or set hadrons.multiple_interactions = false");
      }
      bound_.assign(bound);
      shower.scale_variations.clear();
      shower.alpha_s_mz_variations.clear();
      // Global recoil would throw some soft scatters to a large x, where the beam has no room.
      shower.recoil = shower::RecoilScheme::local;
      shower_.emplace(device, shower, beams, &host_pdf_, mix_bits(seed + 1));
    }
    model_.scatters.pdf = pdf_.view();
  }

  std::string name() const override { return underlying_event_name; }
  Effect effect() const override { return Effect::transforms; }

  void run(physics::EventBatch const& in, physics::EventBatch& out) override {
    std::size_t const trials = draw_scatters(in), scatters = drawn_.size();
    Systems const systems{room_in(systems_, in.size() + scatters), in.size(), first_trials_.span(),
                          trials_.span()};
    launch(device_, in.size(), ReadSystems{in.view(), model_.scatters, systems.all});
    launch(device_, scatters,
           ReadSystems{std::as_const(showered_).view(), model_.scatters,
                       systems.all.subspan(in.size(), scatters)});
    offsets_.resize(in.size());
    launch(device_, in.size(), CountLines{systems, offsets_.span()});
    out.resize(in.size(), exclusive_sum(device_, offsets_.span()), in.weight_count);
    launch(device_, in.size(),
           CompleteEvents{model_, seed_, in.view(), systems, offsets_.span(),
                          room_for(trials + CompletionRoom::further_slots * in.size()), out.view(),
                          counters_.view()});
    launch(device_, systems.all.size(), WriteSystems{systems.all, model_.scatters.beams});
  }

  std::size_t bytes_per_event() const override {
    constexpr double bytes_a_trial = 1800;
    return 1000 + static_cast<std::size_t>(bytes_a_trial * mean_trials_);
  }
  void visit_totals(TotalsVisitor const& visit) override { counters_.visit_totals(visit); }

  physics::StageReport report() const override {
    auto const totals = counters_.totals();
    physics::StageReport report{totals[failed_events], {{"scatters", totals[scatters_kept]}}};
    if (totals[failed_events] > 0) {
      report.warnings.push_back(
          std::to_string(totals[failed_events]) +
          " events have no beam remnants, and are marked as failed: a beam has too little momentum "
          "left, or has given something other than a photon, a gluon or a coloured light quark");
    }
    return report;
  }

 private:
  CompletionRoom room_for(std::size_t slots) {
    return {room_in(by_pt_, slots), room_in(partons_, 2 * slots), room_in(octets_, 2 * slots),
            room_in(links_, CompletionRoom::links_a_slot * slots)};
  }

  /// Returns the number of trials.
  std::size_t draw_scatters(physics::EventBatch const& in) {
    first_trials_.resize(in.size() + 1);
    launch(device_, in.size() + 1,
           CountTrials{in.view(), mean_trials_, overlap_shape_, seed_, first_trials_.span()});
    std::size_t const trials = exclusive_sum(device_, first_trials_.span());
    drawn_.resize(0, trials * DrawScatters::lines, 1);
    if (trials == 0) return 0;
    auto const keys = room_in(keys_, trials);
    launch(device_, trials,
           DrawScatters{in.view(),
                        first_trials_.span(),
                        model_.scatters,
                        {bound_.span()},
                        seed_,
                        room_in(trials_, trials),
                        keys,
                        drawn_.pool.span()});
    accepted_.group(keys, DrawScatters::pt_classes);
    drawn_.resize(accepted_.slots().size(), drawn_.pool.size(), 1);
    launch(device_, drawn_.size(), ListScatters{accepted_.slots(), trials_.span(), drawn_.view()});
    shower_->run(drawn_, showered_);
    return trials;
  }

  Device device_;
  double overlap_shape_, mean_trials_ = 0;
  std::uint64_t seed_;
  /// With no folders to search, it is the set that is built in.
  physics::Pdf host_pdf_{"cteq6l1", {}};
  physics::DevicePdf pdf_{device_, host_pdf_};
  CompletionModel model_;
  std::optional<shower::Shower> shower_;
  Buffer<double> bound_{device_};
  Buffer<std::uint32_t> first_trials_{device_}, keys_{device_};
  Buffer<ScatterTrial> trials_{device_};
  Partition accepted_{device_};
  Buffer<std::uint64_t> offsets_{device_};
  Buffer<System> systems_{device_};
  Buffer<SystemLink> by_pt_{device_};
  Buffer<Remnant::Parton> partons_{device_};
  Buffer<TagPair> octets_{device_}, links_{device_};
  physics::EventBatch drawn_{device_}, showered_{device_};
  CountArray counters_{device_, counter_count,
                       copies_against_contention(device_, counter_count * sizeof(std::uint64_t))};
};

}  // namespace

std::shared_ptr<physics::EventStage> make_underlying_event_stage(
    Device const& device, UnderlyingEventSettings const& settings, shower::Settings const& shower,
    physics::Beams const& beams, std::uint64_t seed) {
  validate(settings);
  for (int side = 0; side < 2; ++side) {
    if (!beams.is_hadron(side) || physics::pdg::magnitude(beams.id[side]) == physics::pdg::proton) {
      continue;
    }
    throw InputError("a beam is the particle " + std::to_string(beams.id[side]) +
                     ", and only protons and antiprotons have remnants. Set level = \"partons\"");
  }
  WS_EXPECT(beams.has_hadron());
  return std::make_shared<UnderlyingEventStage>(device, settings, shower, beams, seed);
}

}  // namespace wellspring::hadrons
