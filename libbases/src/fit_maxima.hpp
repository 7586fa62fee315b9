#pragma once

#include <cstdint>
#include <functional>

#include "fit_screen.hpp"
#include "ratio_spectrum.hpp"
#include "wellspring/bases/detail/evaluator.hpp"
#include "wellspring/bases/integrate.hpp"

namespace wellspring::bases::detail {

/// Multiplies a grid's maxima by the least factor that keeps the share of the integral above
/// them within the target, as found from fresh trials.
class MaximaFit {
 public:
  MaximaFit(Evaluator& evaluator, Grid& grid, Options const& options);

  /// `between_batches` may call `transfer`.
  void run(std::function<void()> const& between_batches);
  /// The grid is not part of it.
  void transfer(State& state);

 private:
  /// The screen needs rough maxima. The final ones are fitted behind it, where trials are cheap.
  enum class Step : std::uint8_t { rough_maxima, screen, final_maxima };

  /// On at most `budget` fresh trials.
  void scale_maxima(std::uint64_t budget, std::function<void()> const& between_batches);

  Evaluator& evaluator_;
  Grid& grid_;
  Options const& options_;
  Step step_;
  std::uint64_t budget_;
  /// The trials of this step, and how many it will have when they are next looked at.
  std::uint64_t calls_ = 0, planned_calls_ = 0;
  RatioSpectrum spectrum_;
  ScreenFit screen_;
};

}  // namespace wellspring::bases::detail
