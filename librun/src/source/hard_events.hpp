#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "event_source.hpp"
#include "hard_process.hpp"
#include "wellspring/spring/generator.hpp"

namespace wellspring::run {

/// What is known of a process's hard events before it is integrated.
physics::SampleInfo describe_hard_events(HardProcess const& hard, std::uint64_t seed);

/// Makes any stretch of the sample that a process, its grid and a seed define.
class HardEvents final : public EventSource {
 public:
  /// The process must outlive this object. `interrupt` is called now and then, and may throw.
  HardEvents(HardProcess const& hard, bases::Grid const& grid, std::uint64_t seed, EventRange range,
             Options const& options, std::function<void()> const& interrupt = {});

  physics::SampleInfo const& sample() const override { return sample_; }
  void make(Team::Round const& round, physics::EventBatch& events) override;
  void visit_totals(TotalsVisitor const& visit) override { generator_.visit_totals(visit); }
  Survey survey() override;
  std::optional<double> precision() const override { return precision_; }
  void redraw(std::uint64_t first, Span<std::uint32_t const> offsets,
              physics::EventBatch& events) override;

  spring::Statistics statistics() const { return generator_.statistics(); }

 private:
  void build(spring::EventsView const& accepted, physics::EventBatch& events);

  processes::Process* process_;
  spring::Generator generator_;
  physics::SampleInfo sample_;
  double precision_;
};

}  // namespace wellspring::run
