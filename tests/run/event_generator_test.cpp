#include "wellspring/run/event_generator.hpp"

#include <gmock/gmock.h>

#include <future>
#include <map>

#include "support/environment.hpp"
#include "support/events.hpp"
#include "wellspring/physics/detail/lheh5_reader.hpp"
#include "wellspring/processes/built_in.hpp"
#include "wellspring/run/run.hpp"

namespace wellspring::run {
namespace {

constexpr char const* w_grid = "grids/ud_w1g.h5";

void append(physics::HostEvents& events, Event event) {
  event.header.first_particle = static_cast<std::uint32_t>(events.pool.size());
  events.headers.push_back(event.header);
  events.pool.insert(events.pool.end(), event.particles.begin(), event.particles.end());
  events.weights.insert(events.weights.end(), event.weights.begin(), event.weights.end());
  events.weight_count = event.weights.size();
}

physics::HostEvents singles(EventGenerator& generator, std::size_t count) {
  physics::HostEvents events;
  while (events.size() < count) append(events, generator.next());
  return events;
}

Options in_batches_of(std::size_t batch, Device const& device = test::device()) {
  return {.device = device, .seed = 9, .batch = batch};
}

TEST(EventGenerator, GivesTheEventsOfTheFiles) {
  test::TemporaryFolder const folder;
  std::vector<std::string> changes{"variations.scales=true", "shower.scale_variations=[2]"};
  run_spring(w_grid, changes, {.count = 300, .first = 40}, {.events = folder / "hard.h5"},
             in_batches_of(0));
  run_shower(folder / "hard.h5", {}, {.events = folder / "showered.h5"}, in_batches_of(0));

  for (char const* name : {"showered.h5", "hard.h5"}) {
    physics::Lheh5Reader file{folder / name};
    EventGenerator generator{w_grid, in_batches_of(64), changes, 40};
    EXPECT_EQ(test::difference(singles(generator, 300), file.read(300)), "") << name;
    EXPECT_EQ(generator.sample().variation_names, file.sample().variation_names);
    EXPECT_EQ(generator.sample().cross_section, file.sample().cross_section);
    EXPECT_EQ(generator.sample().is_showered(), file.sample().is_showered());
    EXPECT_THAT(generator.warnings(), testing::IsEmpty());
    changes.emplace_back("shower.enabled=false");
  }
}

TEST(EventGenerator, HandsEachEventOutOnceInAnyMixtureOfCalls) {
  EventGenerator whole{w_grid, in_batches_of(100)};
  auto const expected = whole.next_batch().to_host();
  EventGenerator generator{w_grid, in_batches_of(50)};
  EXPECT_EQ(generator.next().header.number, 0);
  auto const second = generator.next_batch().to_host();
  ASSERT_EQ(second.size(), 50);
  EXPECT_EQ(second.headers.front().number, 50);
  EXPECT_EQ(second.view().particles(49)[2].momentum.x, expected.view().particles(99)[2].momentum.x);
  EXPECT_EQ(singles(generator, 49).headers.back().number, 49);
  EXPECT_EQ(generator.next().header.number, 100);
}

void expect_two_serve_several_threads(Device const& first, Device const& second) {
  constexpr int threads = 4, each = 150;
  std::vector<EventGenerator> generators;
  generators.emplace_back(w_grid, in_batches_of(37, first));
  generators.emplace_back("grids/ee_2j.h5", in_batches_of(64, second));
  using ByNumber = std::map<std::uint64_t, Event>;
  auto const take = [&] {
    std::array<ByNumber, 2> taken;
    for (int i = 0; i < 2 * each; ++i) {
      Event const event = generators[i % 2].next();
      taken[i % 2][event.header.number] = event;
    }
    return taken;
  };
  std::vector<std::future<std::array<ByNumber, 2>>> running(threads);
  for (auto& thread : running) thread = std::async(std::launch::async, take);
  std::array<ByNumber, 2> all;
  for (auto& thread : running) {
    auto taken = thread.get();
    for (int i = 0; i < 2; ++i) all[i].merge(taken[i]);
  }

  for (int i = 0; i < 2; ++i) {
    physics::HostEvents sorted;
    for (auto const& [number, event] : all[i]) append(sorted, event);
    EventGenerator alone{i == 0 ? w_grid : "grids/ee_2j.h5", in_batches_of(0)};
    EXPECT_EQ(test::difference(sorted, singles(alone, threads * each)), "");
  }
}

TEST(EventGenerator, SeveralServeSeveralThreads) {
  expect_two_serve_several_threads(test::device(), test::device());
}

/// Only in streams of their own can the generators' kernels overlap.
TEST(EventGenerator, SeveralWorkAtOnceOnADeviceEach) {
  expect_two_serve_several_threads(test::new_device(), test::new_device());
}

TEST(EventGenerator, WorksInTheCallersStream) {
  if (!test::device().is_gpu()) GTEST_SKIP() << "there is no GPU";
  Device const owner = Device::gpu();
  EventGenerator usual{w_grid, in_batches_of(64)};
  auto const expected = singles(usual, 200);
  // The second is CUDA's default stream.
  for (void* const stream : {owner.stream(), static_cast<void*>(nullptr)}) {
    Options const options{.device = Device::on_stream(stream), .seed = 9};
    EXPECT_EQ(options.device.stream(), stream);
    EventGenerator generator{w_grid, options};
    EXPECT_EQ(test::difference(singles(generator, 200), expected), "");
  }
  EXPECT_EQ((Buffer<int>{owner, std::vector{7}}.read(0)), 7) << "the stream is still the owner's";
}

/// A built-in process that breaks down when it is to build its second batch.
class Failing final : public processes::Process {
 public:
  processes::Description description() const override { return inner_->description(); }
  std::vector<bases::Component> components() const override { return inner_->components(); }
  void prepare(Device const& device, std::size_t capacity) override {
    inner_->prepare(device, capacity);
  }
  void evaluate(bases::Batch const& batch, bases::ResultsView const& results) override {
    inner_->evaluate(batch, results);
  }
  void build_events(processes::AcceptedPoints const& accepted,
                    physics::EventBatch& events) override {
    if (accepted.first_number > 0) throw Error("broken down");
    inner_->build_events(accepted, events);
  }

 private:
  std::unique_ptr<Process> inner_ = processes::make_process(read_card("grids/ud_w1g.toml").process);
};

TEST(EventGenerator, ReportsAFailureWhenItsBatchIsNeededAndEverAfter) {
  Failing process;
  Options options = in_batches_of(32);
  options.process = &process;
  EventGenerator generator{w_grid, options};
  EXPECT_EQ(singles(generator, 32).size(), 32);
  auto const breaks_down = testing::ThrowsMessage<Error>(testing::HasSubstr("broken down"));
  EXPECT_THAT([&] { generator.next(); }, breaks_down);
  EXPECT_THAT([&] { generator.next_batch(); }, breaks_down);
}

TEST(EventGenerator, RefusesBadInputAtOnce) {
  EXPECT_INPUT_ERROR(EventGenerator("missing.h5", in_batches_of(0)), "missing.h5");
  EXPECT_INPUT_ERROR(EventGenerator(w_grid, in_batches_of(0), {"cuts.jet_pt=50"}), "jet_pt");
  EXPECT_INPUT_ERROR(EventGenerator(w_grid, in_batches_of(max_batch + 1)), "the limit");
  EXPECT_INPUT_ERROR(EventGenerator(w_grid, in_batches_of(0), {}, UINT64_MAX), "the limit");
}

TEST(Shards, CoverAnyRangeOnceAndEvenly) {
  Rng rng{4, Stage::user, 0};
  for (int trial = 0; trial < 200; ++trial) {
    auto const below = [&](double limit) {
      return static_cast<std::uint64_t>(std::pow(limit, rng.uniform()));
    };
    EventRange const whole{.count = below(1e15), .first = below(1e15)};
    std::uint64_t const shards = std::min(whole.count, below(1e3));
    std::uint64_t next = whole.first;
    for (std::uint64_t index = 0; index < shards; ++index) {
      EventRange const part = whole.shard(index, shards);
      ASSERT_EQ(part.first, next);
      ASSERT_LE(part.count - whole.count / shards, 1);
      next += part.count;
    }
    EXPECT_EQ(next, whole.first + whole.count);
  }
}

}  // namespace
}  // namespace wellspring::run
