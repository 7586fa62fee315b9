#include "own_stages.hpp"
#include "wellspring/core/atomic.hpp"
#include "wellspring/core/launch.hpp"
#include "wellspring/core/random.hpp"

namespace wellspring::test {
namespace {

using physics::EventBatch;

struct Thin {
  physics::EventsView events;
  std::uint64_t seed;

  WS_HOST_DEVICE void operator()(std::size_t event) const {
    physics::EventHeader& header = events.headers[event];
    header.vetoed = Rng{seed, Stage::user, header.random_key()}.uniform() < 1.0 / 3;
    for (double& weight : events.weights(event)) weight /= 2;
  }
};

struct VetoGluon {
  physics::EventsView events;
  std::uint64_t seed;

  WS_HOST_DEVICE void operator()(std::size_t event) const {
    events.headers[event].vetoed = events.particles(event)[0].id == physics::pdg::gluon;
  }
};

template <class Kernel>
class Veto final : public physics::EventStage {
 public:
  explicit Veto(run::StageContext const& context) : device_{context.device}, seed_{context.seed} {}

  std::string name() const override { return "veto"; }
  Effect effect() const override { return Effect::changes_rate; }
  void run(EventBatch const& in, EventBatch& out) override {
    copy_events(in, out);
    launch(device_, out.size(), Kernel{out.view(), seed_});
  }

 private:
  Device device_;
  std::uint64_t seed_;
};

struct Count {
  physics::ConstEventsView events;
  std::uint64_t* counts;

  WS_HOST_DEVICE void operator()(std::size_t event) const {
    atomic_add(counts, 1);
    if (events.particles(event)[0].id == physics::pdg::gluon) atomic_add(counts + 1, 1);
  }
};

class Census final : public physics::EventStage {
 public:
  explicit Census(Device const& device) : counts_{device, {0, 0}} {}

  std::string name() const override { return "census"; }
  Effect effect() const override { return Effect::observes; }
  void run(EventBatch const& in, EventBatch& /*out*/) override {
    launch(counts_.device(), in.size(), Count{in.view(), counts_.data()});
  }
  void visit_totals(TotalsVisitor const& visit) override {
    wellspring::visit_totals(counts_, visit);
  }
  physics::StageReport report() const override {
    return {.counts = {{"events", counts_.read(0)}, {"gluons", counts_.read(1)}}};
  }

 private:
  Buffer<std::uint64_t> counts_;
};

}  // namespace

std::shared_ptr<physics::EventStage> make_thinning(run::StageContext const& context) {
  return std::make_shared<Veto<Thin>>(context);
}

std::shared_ptr<physics::EventStage> make_gluon_veto(run::StageContext const& context) {
  return std::make_shared<Veto<VetoGluon>>(context);
}

std::shared_ptr<physics::EventStage> make_census(run::StageContext const& context) {
  return std::make_shared<Census>(context.device);
}

}  // namespace wellspring::test
