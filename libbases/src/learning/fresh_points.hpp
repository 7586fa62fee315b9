#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "learned_map.hpp"
#include "wellspring/bases/detail/evaluator.hpp"
#include "wellspring/bases/integrate.hpp"

namespace wellspring::bases::detail {

/// Where the y of drawn points are kept, by their places in the draw.
struct KeptPoints {
  float* y = nullptr;
  std::size_t stride = 0;
  /// Of the learned map's density.
  float* log_densities = nullptr;
};

/// Draws points to learn from, through the maps as they are, into the evaluator's store.
class FreshPoints {
 public:
  struct Batch {
    /// The place of its first point in the draw.
    std::size_t first;
    std::span<Segment const> segments;
    PointsView points;
    Jacobian const* jacobians;
  };

  /// The evaluator and the map must outlive this object.
  FreshPoints(Evaluator& evaluator, LearnedMap& map, Options const& options);

  Evaluator& evaluator() const { return *evaluator_; }
  /// So many points of each component in turn.
  void draw(std::vector<std::size_t> const& counts, KeptPoints const& kept,
            std::function<void(Batch const&)> const& take);
  void transfer(State& state) { state(next_index_); }

 private:
  Evaluator* evaluator_;
  LearnedMap* map_;
  Options const* options_;
  std::uint64_t next_index_ = 0;
  Buffer<std::size_t> firsts_;
  Buffer<Jacobian> jacobians_;
};

/// The components of `count` tiles, in proportion to shares that add up to 1. Over consecutive
/// turns a small share gets its due too.
std::vector<std::uint32_t> deal(std::vector<double> const& shares, std::size_t count,
                                std::uint64_t turn);

}  // namespace wellspring::bases::detail
