#include "wellspring/hadrons/detail/hadronisation.hpp"

#include <fmt/core.h>

#include <utility>

#include "clusters/model.hpp"
#include "clusters/passes.hpp"
#include "clusters/reconnection.hpp"
#include "room.hpp"
#include "wellspring/core/algorithms.hpp"
#include "wellspring/core/detail/count_array.hpp"
#include "wellspring/core/detail/partition.hpp"

namespace wellspring::hadrons {
namespace {

class HadronisationStage final : public physics::EventStage {
 public:
  HadronisationStage(Device const& device, ClusterSettings const& settings,
                     SpeciesTable const& table, physics::Beams const& beams, std::uint64_t seed)
      : device_{device}, model_{device, settings, table}, beams_{beams}, seed_{seed} {}

  std::string name() const override { return hadronisation_name; }
  Effect effect() const override { return Effect::transforms; }

  void run(physics::EventBatch const& in, physics::EventBatch& out) override {
    if (in.size() == 0) return out.resize(0, 0, in.weight_count);
    HadronisationView const view = view_of(in);
    auto const keys = room_in(keys_, in.pool.size());
    Span<std::uint32_t const> order;
    if (device_.is_gpu()) {
      // The work grows with the square of an event's size, so the largest start first.
      auto const sizes = room_in(size_keys_, in.size());
      classify_by_size(device_, in.view(), sizes.data());
      by_size_.group(sizes, size_classes);
      order = by_size_.slots();
    }
    // Lepton beams give too few partons to share.
    int const lanes = device_.is_gpu() && beams_.has_hadron() ? Warp::gpu_size : 1;
    form_clusters(device_, view, order, lanes, keys);
    by_mass_.group(keys, mass_classes);
    count_hadrons(device_, view, by_mass_.slots());
    out.resize(in.size(), exclusive_sum(device_, lines_.span()), in.weight_count);
    device_.copy_on_device(out.weights.data(), in.weights.data(),
                           out.weights.size() * sizeof(double));
    write_hadrons(device_, view, by_mass_.slots(), out.view(), counters_.view());
    if (counters_.totals()[static_cast<int>(Failure::foreign_parton)] > 0) {
      throw InputError(
          "an event has a coloured particle beyond the Standard Model, which no hadron holds. Set "
          "level = \"partons\", and let another program decay and hadronise the events");
    }
  }

  std::size_t bytes_per_event() const override { return bytes_for(beams_, 4'000, 28'000); }
  void visit_totals(TotalsVisitor const& visit) override { counters_.visit_totals(visit); }

  physics::StageReport report() const override {
    constexpr std::pair<Failure, char const*> causes[] = {
        {Failure::open_colour, "a colour line has no end among the outgoing partons"},
        {Failure::too_light, "the partons have too little energy for their hadrons"},
        {Failure::too_long, "the record would have over 32767 particles"}};
    auto const totals = counters_.totals();
    physics::StageReport report{.counts = {{"clusters", totals[cluster_counter]},
                                           {"primary_hadrons", totals[hadron_counter]}}};
    for (auto const& [cause, reason] : causes) {
      std::uint64_t const events = totals[static_cast<int>(cause)];
      if (events == 0) continue;
      report.failed_events += events;
      report.warnings.push_back(fmt::format(
          "{} events are not hadronised, and are marked as failed: {}", events, reason));
    }
    return report;
  }

 private:
  HadronisationView view_of(physics::EventBatch const& in) {
    std::size_t const slots = in.pool.size();
    lines_.resize(in.size());
    HadronisationView view{.model = model_.view(),
                           .seed = seed_,
                           .partons = in.view(),
                           .clusters = room_in(clusters_, slots).data(),
                           .owners = room_in(owners_, slots).data(),
                           .hadrons = room_in(hadrons_, slots).data(),
                           .scratch = room_in(scratch_, 2 * slots).data(),
                           .events = room_in(events_, in.size()).data(),
                           .lines = lines_.data()};
    if (beams_.has_hadron()) {
      view.columns = room_in(columns_, Reconnection::column_count * slots).data();
    } else {
      view.model.reconnection_probability = 0;
    }
    return view;
  }

  Device device_;
  ClusterModel model_;
  physics::Beams beams_;
  std::uint64_t seed_;

  Buffer<Cluster> clusters_{device_};
  Buffer<std::int32_t> scratch_{device_};
  Buffer<double> columns_{device_};
  Buffer<ClusterEvent> events_{device_};
  Buffer<std::uint64_t> lines_{device_};
  Buffer<std::uint32_t> owners_{device_}, hadrons_{device_}, keys_{device_}, size_keys_{device_};
  Partition by_size_{device_}, by_mass_{device_};
  CountArray counters_{
      device_, hadron_counter_count,
      copies_against_contention(device_, hadron_counter_count * sizeof(std::uint64_t))};
};

}  // namespace

std::shared_ptr<physics::EventStage> make_hadronisation_stage(Device const& device,
                                                              ClusterSettings const& settings,
                                                              SpeciesTable const& table,
                                                              physics::Beams const& beams,
                                                              std::uint64_t seed) {
  return std::make_shared<HadronisationStage>(device, settings, table, beams, seed);
}

}  // namespace wellspring::hadrons
