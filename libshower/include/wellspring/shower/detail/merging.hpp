#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "wellspring/physics/detail/born.hpp"
#include "wellspring/shower/shower.hpp"

namespace wellspring::shower {

inline constexpr int max_merged_jets = 5;

/// How one weight of a merged event is made.
struct MergedWeight {
  /// The hard event's weight that it is a multiple of.
  int source = 0;
  /// Which of the shower's variations gives the coupling; -1 for the nominal one.
  int coupling = -1;
  /// On the scales of the Born process's own coupling and PDFs.
  double renormalisation_factor = 1, factorisation_factor = 1;
  /// Of the PDF set; -1 for the nominal one.
  int member = -1;
};

struct MergingPlan {
  /// The most further jets that come from matrix elements, up to `max_merged_jets`. Events with
  /// more are vetoed.
  int jets = 0;
  /// In GeV.
  double scale = 0;
  physics::BornTable born;
  /// On the scales of the Born process's own coupling and PDFs.
  double renormalisation_factor = 1, factorisation_factor = 1;
  /// The light quarks of the matrix elements. The shower makes heavier ones at every scale.
  int flavours = 5;
  /// The events of so many process lines, the first ones, are S and H events of NLO matching.
  int nlo_processes = 0;
  /// The nominal one first.
  std::vector<MergedWeight> weights = {{}};
};

/// Counts over all batches.
struct MergingStatistics {
  /// A boson has one of four charges and kinds of decay, with one of three families of leptons or
  /// stable. Each top is stable, or decays to one of those families or to none.
  static constexpr int boson_cores = 16, top_decays = 5;
  static constexpr int cores = boson_cores + top_decays * top_decays;
  /// The tree-level and S events above the merging scale, by their core and their further jets.
  std::uint64_t candidates[cores][max_merged_jets + 1] = {};
  /// Survivors whose merging weight was above 1, and the sum of its excess in `excess_unit`.
  std::uint64_t overweights = 0, excess = 0;
  static constexpr double excess_unit = 0x1p-20;
  /// Events that are no W, Z, top pair or e+e- process with light partons and a valid colour flow.
  std::uint64_t unknown_processes = 0;
  /// Events with a quark, other than a top, that is beyond the plan's flavours.
  std::uint64_t heavy_quarks = 0;
  /// Events with jets that lack their coupling or their factorisation scale.
  std::uint64_t unknown_scales = 0;
  /// By further jets, the complement of the bits of the lowest squared jet separation, so that it
  /// joins as a maximum.
  std::uint64_t lowest_separation[max_merged_jets + 1] = {};

  std::uint64_t candidates_with(int jets) const;
  /// Of the tree-level events with so many further jets, in GeV.
  double lowest_scale(int jets) const;
};

/// CKKW-L merging (hep-ph/0112284, arXiv:1109.4829) for the built-in shower. docs/merging.md has
/// the method. What becomes of an event depends on the settings, the seed and its random key alone.
class Merging {
 public:
  /// The arguments before the plan are those of a Shower.
  Merging(Device const& device, Settings const& settings, physics::Beams const& beams,
          physics::Pdf const* pdf, std::uint64_t seed, MergingPlan const& plan);
  Merging(Merging&&) noexcept;
  Merging& operator=(Merging&&) noexcept;
  ~Merging();

  /// Gives each hard event a history, and either sets `vetoed` or gives it the plan's weights and
  /// the scale at which its shower starts.
  void select(physics::EventBatch const& hard, physics::EventBatch& selected);
  /// Showers the survivors, which must have kept their random keys: `select` has seen the first
  /// emission that they will get.
  void shower(physics::EventBatch const& selected, physics::EventBatch& showered);

  Shower& engine();
  MergingStatistics const& statistics() const;
  /// Offers `statistics` to MPI reduction and to checkpoints.
  void visit_totals(TotalsVisitor const& visit);

 private:
  struct Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace wellspring::shower
