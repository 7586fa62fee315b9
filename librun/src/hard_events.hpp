#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "hard_process.hpp"
#include "wellspring/physics/sample_info.hpp"
#include "wellspring/spring/generator.hpp"

namespace wellspring::run {

/// Makes any stretch of the sample that a process, its grid and a seed define.
class HardEvents {
 public:
  /// The process must outlive this object. `interrupt` is called now and then, and may throw.
  HardEvents(HardProcess const& hard, bases::Grid const& grid, std::uint64_t seed,
             Options const& options, std::function<void()> const& interrupt = {});

  /// Without a count of events, or their numbers.
  physics::SampleInfo const& sample() const { return sample_; }
  void make(std::uint64_t first, std::size_t count, physics::EventBatch& events);
  spring::Statistics statistics() const { return generator_.statistics(); }
  void visit_totals(TotalsVisitor const& visit) { generator_.visit_totals(visit); }

 private:
  processes::Process* process_;
  spring::Generator generator_;
  physics::SampleInfo sample_;
};

}  // namespace wellspring::run
