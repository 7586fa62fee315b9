#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "mixture.hpp"
#include "outcome.hpp"
#include "wellspring/bases/detail/device_map.hpp"
#include "wellspring/bases/detail/evaluator.hpp"
#include "wellspring/bases/integrate.hpp"

namespace wellspring::bases::detail {

/// The peaks of an integrand for which one VEGAS map is poor, as it also samples the places where
/// the rows and columns of different peaks cross. There are none unless the options leave the
/// choice and the job is long enough to gain. `vegas` is the last iteration with `map`. The search
/// is added to `calls`.
std::vector<Peak> peaks_worth_maps(Evaluator& evaluator, DeviceMap const& map,
                                   Options const& options, Outcome const& vegas,
                                   double planned_calls, std::uint64_t& calls);

/// For the integration of ByPeaks.
Options options_for_peaks(Options options, Outcome const& vegas, std::size_t peaks);

/// An integrand of one component, as a sum with a component for each peak. At each point they share
/// it as the peaks' densities do, so the sum is exact however poorly those fit.
class ByPeaks final : public Integrand {
 public:
  /// `whole` must outlive this object.
  ByPeaks(Integrand& whole, std::vector<Peak> peaks) : whole_{&whole}, peaks_{std::move(peaks)} {}

  std::vector<Component> components() const override;
  std::vector<HistogramSpec> histograms() const override { return whole_->histograms(); }
  bool has_histogram_factors() const override { return whole_->has_histogram_factors(); }
  double cost() const override { return whole_->cost(); }
  bool has_preselection() const override { return whole_->has_preselection(); }

  void prepare(Device const& device, std::size_t capacity) override;
  void preselect(Batch const& batch, Span<std::uint8_t> passed) override;
  void evaluate(Batch const& batch, ResultsView const& results) override;

 private:
  /// The same points, as those of the one component.
  Batch as_whole(Batch const& batch);

  Integrand* whole_;
  std::vector<Peak> peaks_;
  Segment segment_{};
  std::optional<Buffer<std::uint32_t>> zeros_;
  /// Of each peak in turn: its height, and a centre and a scale for each axis.
  std::optional<Buffer<double>> table_;
};

}  // namespace wellspring::bases::detail
