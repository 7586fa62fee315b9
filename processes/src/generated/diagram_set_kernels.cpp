#include <algorithm>
#include <numeric>

#include "colour_sum.hpp"
#include "common/flavour_choice.hpp"
#include "diagram_set.hpp"

namespace wellspring::processes::generated {
namespace {

struct SumHelicities {
  [[maybe_unused]] static constexpr int max_threads = 64;

  DiagramBatch batch;
  double const* terms;
  double* squares;
  int most_terms;

  WS_HOST_DEVICE void operator()(std::size_t thread) const {
    std::size_t const point = thread % batch.points, term = thread / batch.points;
    double const* const own = terms + term * batch.threads() + point;
    double sum = 0;
    for (std::size_t i = 0; i < batch.helicity_count; ++i) sum += own[i * batch.points];
    squares[std::size_t{batch.slots[point]} * most_terms + term] = sum;
  }
};

struct WeighFlows {
  ProcessView process;
  BatchView points;
  DiagramBatch batch;
  int flows;
  Span<int const> powers;
  double const* leading_norms;
  double* odds;
  int most_flows;
  /// The lowest bit of each tau's state, in a helicity.
  int tau_bits[max_generated_legs] = {};
  int taus = 0;

  WS_INLINE bool has_taus_of(std::size_t choice, std::uint32_t helicity) const {
    bool has_all = true;
    for (int i = 0; i < taus; ++i) {
      has_all = has_all && (helicity >> tau_bits[i] & 1) == (choice / flows >> i & 1);
    }
    return has_all;
  }

  WS_HOST_DEVICE void operator()(std::size_t thread) const {
    std::size_t const point = thread % batch.points, choice = thread / batch.points;
    std::size_t const flow = choice % flows;
    std::size_t const slot = batch.slots[point];
    double const alpha_s =
        process.alpha_s(process.pdf, LivePoint{process, points, slot}.scales.renormalisation);
    double total = 0;
    for (std::size_t i = 0; i < powers.size(); ++i) {
      std::size_t const partial = i * flows + flow;
      Complex const* const own = batch.partials + partial * batch.threads() + point;
      double sum = 0;
      for (std::size_t h = 0; h < batch.helicity_count; ++h) {
        if (!has_taus_of(choice, batch.helicities[h])) continue;
        sum += real_product(own[h * batch.points], own[h * batch.points]);
      }
      total += leading_norms[partial] * std::pow(alpha_s, powers[i]) * sum;
    }
    odds[slot * most_flows + choice] = total;
  }
};

std::size_t partial_count(Group const& group) {
  return group.element->strong_powers.size() * group.flow_count();
}

std::vector<std::uint32_t> all_helicities(Group const& group) {
  std::vector<std::uint32_t> helicities{0};
  for (Leg const& leg : group.legs) {
    std::size_t const count = helicities.size();
    for (int state = 1; state < leg.species->helicities; ++state) {
      for (std::size_t i = 0; i < count; ++i) {
        helicities.push_back(helicities[i] | state << bits_a_state * leg.origin);
      }
    }
  }
  return helicities;
}

std::vector<double> leading_norms(Group const& group) {
  std::size_t const flows = group.flow_count();
  std::vector<double> norms(partial_count(group));
  for (std::size_t i = 0; i < norms.size(); ++i) {
    norms[i] =
        group.element->leading_partials[i] * group.element->colour_matrix[i % flows * (flows + 1)];
  }
  return norms;
}

/// On a CPU, a piece should stay in the caches.
std::size_t usual_workspace(Device const& device) {
  constexpr std::size_t a_cpu_thread = 1 << 20, a_gpu = 1 << 28;
  return std::min(device.is_gpu() ? a_gpu : a_cpu_thread * device.concurrency(),
                  device.memory_room() / 8);
}

}  // namespace

std::vector<FourVector> unrelated_momenta(Group const& group, std::size_t points) {
  Rng stream{0, Stage::user, 0, 0};
  std::vector<FourVector> momenta;
  for (std::size_t point = 0; point < points; ++point) {
    for (Leg const& leg : group.legs) {
      auto const component = [&] { return (200 + leg.mass) * (stream.uniform() - 0.5); };
      FourVector& p = momenta.emplace_back(FourVector{0, component(), component(), component()});
      p.e = std::hypot(physics::norm3(p), leg.mass);
    }
  }
  return momenta;
}

DiagramSet::DiagramSet(Device const& device, std::span<Group const> groups,
                       ModelValues const& values, std::size_t workspace_bytes)
    : device_{device},
      groups_{groups},
      has_spacelike_widths_{values.has_spacelike_widths},
      workspace_bytes_{workspace_bytes > 0 ? workspace_bytes : usual_workspace(device)} {
  std::vector<Complex> constants;
  constants.reserve(values.constants.size());
  for (auto const value : values.constants) constants.emplace_back(value.real(), value.imag());
  constants_.assign(constants);
  for (Group const& group : groups) {
    auto const powers = group.element->strong_powers;
    tables_.push_back({{device, all_helicities(group)},
                       {device, std::vector<int>(powers.begin(), powers.end())},
                       {device, colour_tiles(group.element->colour_matrix, group.flow_count())},
                       {device, leading_norms(group)}});
    tables_.back().helicities.assign(live_helicities(tables_.size() - 1));
  }
}

template <class Use>
void DiagramSet::in_pieces(GroupPoints const& points, Use const& use) {
  if (points.slots.empty()) return;
  Group const& group = groups_[points.group];
  auto const& helicities = tables_[points.group].helicities;
  std::size_t const a_point = partial_count(group) * helicities.size();
  std::size_t const most = std::max<std::size_t>(
      workspace_bytes_ / (sizeof(Complex) * std::max<std::size_t>(a_point, 1)), 1);
  // Pieces of one size, as a small last one would leave most of a GPU idle.
  std::size_t each = divide_up(points.slots.size(), divide_up(points.slots.size(), most));
  if (!device_.is_gpu()) each = divide_up(each, std::size_t{cpu_lanes}) * cpu_lanes;
  partials_.resize(each * a_point);

  DiagramBatch batch{.momenta = points.momenta,
                     .stride = points.stride,
                     .legs = group.leg_count(),
                     .helicities = helicities.data(),
                     .helicity_count = static_cast<std::uint32_t>(helicities.size()),
                     .constants = constants_.data(),
                     .has_spacelike_widths = has_spacelike_widths_,
                     .partials = partials_.data()};
  for (int leg = 0; leg < group.leg_count(); ++leg) batch.places[group.legs[leg].origin] = leg;
  for (std::size_t first = 0; first < points.slots.size(); first += each) {
    batch.slots = points.slots.data() + first;
    batch.points = std::min(each, points.slots.size() - first);
    for (DiagramLaunches const& kernel : group.element->kernels) {
      (device_.is_gpu() ? kernel.on_gpu : kernel.on_cpu)(device_, batch);
    }
    use(batch);
  }
}

/// Only a helicity whose partial amplitudes are all exactly 0 is dropped, so a small one never is.
std::vector<std::uint32_t> DiagramSet::live_helicities(std::size_t index) {
  constexpr std::size_t probes = 3;
  Group const& group = groups_[index];
  std::vector<std::uint32_t> numbers(probes);
  std::iota(numbers.begin(), numbers.end(), 0);
  Buffer<std::uint32_t> const slots{device_, numbers};
  Buffer<FourVector> const momenta{device_, unrelated_momenta(group, probes)};

  auto const helicities = tables_[index].helicities.to_host();
  std::vector<bool> is_live(helicities.size());
  in_pieces({index, momenta.data(), group.leg_count(), slots.span()},
            [&](DiagramBatch const& batch) {
              auto const partials = partials_.to_host(0, partial_count(group) * batch.threads());
              for (std::size_t i = 0; i < partials.size(); ++i) {
                if (partials[i].re != 0 || partials[i].im != 0)
                  is_live[i % batch.threads() / batch.points] = true;
              }
            });
  std::vector<std::uint32_t> live;
  for (std::size_t i = 0; i < helicities.size(); ++i) {
    if (is_live[i]) live.push_back(helicities[i]);
  }
  return live;
}

void DiagramSet::square(GroupPoints const& points, double* squares, int most_terms) {
  Group const& group = groups_[points.group];
  Tables const& tables = tables_[points.group];
  int const terms = group.strong_terms();
  in_pieces(points, [&](DiagramBatch const& batch) {
    helicity_terms_.resize(terms * batch.threads());
    launch(device_, batch.threads(),
           SumColours{batch, group.flow_count(), tables.colour_tiles.data(), tables.powers.span(),
                      terms, helicity_terms_.data()});
    launch(device_, std::size_t{batch.points} * terms,
           SumHelicities{batch, helicity_terms_.data(), squares, most_terms});
  });
}

void DiagramSet::weigh_flows(GroupPoints const& points, ProcessView const& process,
                             BatchView const& batch, double* odds, int most_flows) {
  Group const& group = groups_[points.group];
  int const flows = group.flow_count();
  Tables const& tables = tables_[points.group];
  in_pieces(points, [&](DiagramBatch const& diagrams) {
    WeighFlows kernel{
        process, batch,     diagrams, flows, tables.powers.span(), tables.leading_norms.data(),
        odds,    most_flows};
    for (int const tau : group.taus()) {
      kernel.tau_bits[kernel.taus++] = bits_a_state * group.legs[tau].origin;
    }
    launch(device_, std::size_t{diagrams.points} * flows << kernel.taus, kernel);
  });
}

}  // namespace wellspring::processes::generated
