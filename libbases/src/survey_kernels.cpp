#include <algorithm>
#include <cmath>

#include "survey.hpp"
#include "wellspring/core/launch.hpp"

namespace wellspring::bases::detail {
namespace {

/// A sum of up to 2^24 terms from 2^-105 up, 8 at most on average, each to 9 bits or better, at one
/// atomic a term.
struct WideSum {
  static constexpr int words = 4;
  static constexpr double first_scale = 0x1p36;
  static constexpr double step = 0x1p26;

  WS_INLINE static void add(std::uint64_t* sum, double term) {
    term *= first_scale;
    int word = 0;
    for (; word + 1 < words && term < 0x1p13; ++word) term *= step;
    atomic_add(sum + word, static_cast<std::uint64_t>(std::rint(term)));
  }

  static double total(std::uint64_t const* sum) {
    double total = 0;
    for (int word = words - 1; word >= 0; --word)
      total = total / step + static_cast<double>(sum[word]);
    return total / first_scale;
  }
};

constexpr int words_a_cube = 2 * WideSum::words;

struct SurveyPair {
  IterationView iteration;
  SobolView sobol;
  HypercubesView cubes;
  double const* largest;
  std::uint64_t* words;

  WS_HOST_DEVICE void operator()(std::size_t slot) const {
    std::uint64_t const index = iteration.recorded_pair(slot);
    if (index >= iteration.shares[cubes.components].first_pair) return;
    Record const record = iteration.records[slot];
    if (record.weight(0) == 0 && record.weight(1) == 0) return;

    std::uint32_t const component = iteration.cubes.component_of(record.cube);
    Pair const pair = iteration.pair_at(index, component, record.cube);
    Slicing const* const slicings = cubes.slicings + cubes.axes[component].first;
    std::size_t cube[2] = {cubes.first[component], cubes.first[component]};
    draw_pair(iteration, sobol, pair, [&](int axis, double first, double second) {
      cube[0] += slicings[axis].field(first);
      cube[1] += slicings[axis].field(second);
    });
    WS_UNROLL
    for (int point = 0; point < 2; ++point) {
      double const ratio = record.weight(point) / largest[component];
      if (ratio == 0) continue;
      std::uint64_t* const sums = words + cube[point] * words_a_cube;
      WideSum::add(sums, pair.boost * ratio);
      WideSum::add(sums + WideSum::words, pair.boost * square(square(ratio)));
    }
  }
};

}  // namespace

void Survey::add(Recording const& recording, Outcome const& outcome) {
  std::vector<double> const old_largest = largest_;
  for (std::size_t i = 0; i < largest_.size(); ++i) {
    largest_[i] = std::max(largest_[i], outcome.components[i].largest_weight);
    points_[i] +=
        std::ldexp(static_cast<double>(outcome.components[i].calls), -recording.iteration.thinning);
  }
  Device const& device = words_.device();
  Buffer<double> const largest{device, largest_};
  words_.resize(std::size_t{cubes_.total()} * words_a_cube);
  words_.zero();
  launch(device, recording.end(largest_.size() - 1),
         SurveyPair{recording.iteration, recording.sobol, cubes_.view(), largest.data(),
                    words_.data()});

  auto words = words_.to_host();
  recording.team.combine(words, Combine::add);
  for (std::size_t i = 0; i < largest_.size(); ++i) {
    if (largest_[i] == 0) continue;
    double const change_of_unit = old_largest[i] / largest_[i];
    for (std::size_t cube = cubes_.first(i); cube < cubes_.first(i + 1); ++cube) {
      std::uint64_t const* const sums = &words[cube * words_a_cube];
      first_powers_[cube] = first_powers_[cube] * change_of_unit + WideSum::total(sums);
      fourth_powers_[cube] = fourth_powers_[cube] * square(square(change_of_unit)) +
                             WideSum::total(sums + WideSum::words);
    }
  }
}

}  // namespace wellspring::bases::detail
