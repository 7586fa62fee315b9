#pragma once

#include "wellspring/core/detail/partition.hpp"
#include "wellspring/processes/process.hpp"

// The kernels that share the points of MENLOPS between its two processes.
namespace wellspring::processes::nlo {

/// Multiplies each value by its component's factor.
void scale_values(Device const& device, bases::PointsView const& points, double const* factors,
                  double* values);

/// Tells the screen that every point is live, and nothing else about it.
void describe_as_live(Device const& device, std::size_t size, int feature_count,
                      bases::FeaturesView const& features);

/// Builds events from accepted points of two processes, which come in any order.
class JoinedEvents {
 public:
  struct Part {
    Process* process;
    /// Added to its events' process numbers.
    int first_line;
    /// Null if the process makes all the weights. Otherwise it makes the nominal one, and these are
    /// the others over it, as [line][weight].
    double const* weight_factors;
  };

  /// The components from `first_of_second` on are the second part's.
  JoinedEvents(Device const& device, Part first, Part second, std::uint32_t first_of_second,
               int dimension, std::size_t most_particles, std::size_t weight_count);

  void build(AcceptedPoints const& accepted, physics::EventBatch& events);

 private:
  AcceptedPoints gather(AcceptedPoints const& accepted, Span<std::uint32_t const> slots);

  Device device_;
  Part parts_[2];
  std::uint32_t first_of_second_;
  int dimension_;
  std::size_t most_particles_, weight_count_;
  Buffer<std::uint32_t> keys_{device_}, components_{device_}, trials_{device_};
  Partition by_part_{device_};
  Buffer<double> coordinates_{device_}, weights_{device_};
  Buffer<bases::PointId> ids_{device_};
  physics::EventBatch built_{device_};
};

}  // namespace wellspring::processes::nlo
