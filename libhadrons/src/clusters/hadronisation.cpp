#include "wellspring/hadrons/detail/hadronisation.hpp"

#include <fmt/core.h>

#include <utility>

#include "clusters/model.hpp"
#include "clusters/passes.hpp"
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
    // Some room to spare saves an allocation in most later batches.
    auto const reserve = [](auto& buffer, std::size_t size) {
      if (buffer.size() < size) buffer.resize(size + size / 16);
    };
    reserve(clusters_, in.pool.size());
    reserve(tags_, in.pool.size());
    events_.resize(in.size());
    lines_.resize(in.size());
    HadronisationView view{model_.view(), seed_,          in.view(),    clusters_.data(),
                           tags_.data(),  events_.data(), lines_.data()};
    if (!beams_.has_hadron()) view.model.reconnection_probability = 0;

    if (device_.is_gpu() && in.size() > 0) {
      // A warp takes as long as its largest event, and the work grows with the square of the size.
      size_keys_.resize(in.size());
      classify_by_size(device_, in.view(), size_keys_.data());
      by_size_.group(size_keys_.span(), size_classes);
      view.order = by_size_.slots();
    }
    form_clusters(device_, view);
    count_hadrons(device_, view);
    std::uint64_t const lines = in.size() > 0 ? exclusive_sum(device_, lines_.span()) : 0;
    out.resize(in.size(), lines, in.weight_count);
    if (in.size() == 0) return;
    device_.copy_on_device(out.weights.data(), in.weights.data(),
                           out.weights.size() * sizeof(double));
    write_hadrons(device_, view, out.view(), counters_.view());
    if (counters_.totals()[static_cast<int>(Failure::foreign_parton)] > 0) {
      throw InputError(
          "an event has an outgoing top quark, or another coloured particle that no hadron holds. "
          "Set level = \"partons\", and let another program decay and hadronise the events");
    }
  }

  std::size_t bytes_per_event() const override { return beams_.has_hadron() ? 40'000 : 5'000; }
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
  Device device_;
  ClusterModel model_;
  physics::Beams beams_;
  std::uint64_t seed_;

  Buffer<Cluster> clusters_{device_};
  Buffer<std::int32_t> tags_{device_};
  Buffer<ClusterEvent> events_{device_};
  Buffer<std::uint64_t> lines_{device_};
  Buffer<std::uint32_t> size_keys_{device_};
  Partition by_size_{device_};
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
