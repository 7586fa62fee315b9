#pragma once

#include "clusters/cluster.hpp"
#include "clusters/model_view.hpp"

// From one cluster to its hadrons: fission, and then the decay of each piece (Webber, Nucl. Phys.
// B 238 (1984) 492). Fission keeps the cluster's axis, so it is a problem in one dimension.
namespace wellspring::hadrons {

/// A part of a cluster, which moves along that cluster's axis.
struct Piece {
  double mass;
  /// The exponential of its rapidity in the cluster's rest frame, towards end 0.
  double boost;
  Flavour flavour[2];
  Origin origin[2];
  /// As in Cluster.
  std::int32_t hadron;

  WS_INLINE int hadron_count() const { return hadron != 0 ? 1 : 2; }
  WS_INLINE bool has(Origin end) const { return origin[0] == end || origin[1] == end; }
};

struct SingleHadron {
  /// 0 if the flavours make none.
  std::int32_t id = 0;
  double mass = 0;
};

/// The hadron that a light cluster becomes: one of those below its mass or below the threshold for
/// two, by weight.
WS_HOST_DEVICE inline SingleHadron draw_single_hadron(ClusterModelView const& model,
                                                      FlavourPair const& pair, double mass,
                                                      Rng& rng) {
  if (pair.singles.count == 0) return {};
  double const limit = larger(mass, pair.pair_threshold);
  auto const open = model.open(pair.singles, limit);
  HadronChoice const& choice =
      open.empty() ? model.choices[pair.singles.first] : pick(open, rng.uniform());
  Species const& species = model.table.species[choice.species[0]];
  return {choice.id[0], draw_mass_below(species, larger(limit, species.mass), rng.uniform())};
}

/// Splits a cluster until no piece is heavy enough, and hands out the pieces one by one.
class Fission {
 public:
  /// The cluster is one hadron, or is above the threshold for two.
  WS_INLINE void start(Cluster const& cluster) {
    stack_[0] = {cluster.mass,
                 1,
                 {cluster.ends[0].flavour, cluster.ends[1].flavour},
                 {cluster.ends[0].origin, cluster.ends[1].origin},
                 cluster.hadron};
    size_ = 1;
  }

  WS_INLINE bool is_done() const { return size_ == 0; }

  WS_INLINE Piece next(ClusterModelView const& model, Rng& rng) {
    WS_EXPECT(size_ > 0);
    Piece piece = stack_[--size_];
    while (piece.hadron == 0 && size_ < depth &&
           piece.mass > model.pair(piece.flavour[0], piece.flavour[1]).fission_limit) {
      Piece parts[2];
      if (!split(model, piece, rng, parts)) break;
      bool const first_is_lighter = parts[0].mass < parts[1].mass;
      stack_[size_++] = first_is_lighter ? parts[1] : parts[0];
      piece = first_is_lighter ? parts[0] : parts[1];
    }
    return piece;
  }

 private:
  /// The lighter part goes first, and has under half of the mass. So this serves up to 1e6 GeV.
  static constexpr int depth = 20;
  static constexpr int most_tries = 100;
  /// The mean of each of the two exponentials in the mass of a piece with a beam remnant, in GeV.
  static constexpr double remnant_mass_scale = 0.5;

  /// What the part with the end `side` has above that constituent's mass, from `low` up.
  WS_INLINE static double draw_excess(ClusterModelView const& model, Piece const& whole, int side,
                                      double low, double high, Rng& rng) {
    if (whole.origin[side] == Origin::remnant) {
      double const first = rng.uniform();
      return low - remnant_mass_scale * std::log(first * rng.uniform());
    }
    // A part's mass takes momentum from the other one, so this sets the spectrum of b hadrons.
    double const exponent = whole.flavour[1 - side] == bottom    ? model.fission_exponent_bottom
                            : whole.origin[side] == Origin::soft ? model.fission_exponent_soft
                                                                 : model.fission_exponent;
    double const floor = std::exp(exponent * std::log(low / high));
    return high * std::exp(std::log(floor + rng.uniform() * (1 - floor)) / exponent);
  }

  WS_INLINE static bool split(ClusterModelView const& model, Piece const& whole, Rng& rng,
                              Piece (&parts)[2]) {
    double const room = whole.mass - model.constituent_mass[whole.flavour[0]] -
                        model.constituent_mass[whole.flavour[1]];
    bool const has_diquark = is_diquark(whole.flavour[0]) || is_diquark(whole.flavour[1]);
    double const range = has_diquark ? model.fission_flavours[strange] : 1;
    for (int attempt = 0; attempt < most_tries; ++attempt) {
      Flavour const fresh = pick_flavour(model.fission_flavours, range * rng.uniform());
      double const low = model.constituent_mass[fresh];
      if (room <= 2 * low) continue;
      WS_UNROLL
      for (int side = 0; side < 2; ++side) {
        Piece& part = parts[side];
        part = whole;
        part.flavour[1 - side] = fresh;
        part.origin[1 - side] = Origin::soft;
        part.mass = model.constituent_mass[part.flavour[side]] +
                    draw_excess(model, whole, side, low, room - low, rng);
      }
      if (parts[0].mass + parts[1].mass >= whole.mass) continue;
      bool is_possible = true;
      WS_UNROLL
      for (Piece& part : parts) {
        FlavourPair const& pair = model.pair(part.flavour[0], part.flavour[1]);
        if (part.mass > pair.pair_threshold) continue;
        SingleHadron const single = draw_single_hadron(model, pair, part.mass, rng);
        part.hadron = single.id;
        part.mass = single.mass;
        is_possible = is_possible && single.id != 0;
      }
      double const p = breakup_momentum(whole.mass, parts[0].mass, parts[1].mass);
      if (!is_possible || p == 0) continue;
      parts[0].boost *= (std::sqrt(square(p) + square(parts[0].mass)) + p) / parts[0].mass;
      parts[1].boost *= parts[1].mass / (std::sqrt(square(p) + square(parts[1].mass)) + p);
      return true;
    }
    return false;
  }

  Piece stack_[depth];
  int size_ = 0;
};

/// A hadron in the rest frame of its cluster, whose axis is along z; or in the laboratory.
struct Hadron {
  physics::FourVector momentum;
  double mass;
  std::int32_t id;
};

/// Two hadrons, by their weights times their momentum. The piece is above the threshold for two.
WS_INLINE HadronChoice const& choose_pair(ClusterModelView const& model, Piece const& piece,
                                          Rng& rng) {
  constexpr int most_tries = 100;
  FlavourPair const& pair = model.pair(piece.flavour[0], piece.flavour[1]);
  // This gives the measured fraction of baryons among b hadrons, 8.5%.
  constexpr double heavy_factor = 0.7;
  double const factor = is_heavy(piece.flavour[0]) || is_heavy(piece.flavour[1]) ? heavy_factor
                        : piece.has(Origin::perturbative) ? model.baryon_leading
                                                          : 1;
  bool const makes_baryons =
      piece.mass > pair.baryon_threshold && rng.uniform() < model.baryon_decay * factor;
  auto const open = model.open(makes_baryons ? pair.by_diquarks : pair.by_quarks, piece.mass);
  // The momentum is at most that of two equal masses with the lowest threshold.
  double const mass2 = square(piece.mass), largest = mass2 * (mass2 - square(open[0].threshold));
  for (int attempt = 0; attempt < most_tries; ++attempt) {
    HadronChoice const& choice = pick(open, rng.uniform());
    double const difference = 2 * choice.first_mass - choice.threshold;
    if (square(rng.uniform()) * largest <
        (mass2 - square(choice.threshold)) * (mass2 - square(difference))) {
      return choice;
    }
  }
  return open[0];
}

/// The cosine of the angle between the axis and the hadron that holds end 0.
WS_INLINE double draw_cosine(ClusterModelView const& model, Piece const& piece, Rng& rng) {
  bool const is_soft = piece.origin[0] == Origin::soft && piece.origin[1] == Origin::soft;
  bool const has_bottom = piece.flavour[0] == bottom || piece.flavour[1] == bottom;
  double const width = is_soft      ? model.smearing_soft
                       : has_bottom ? model.smearing_bottom
                                    : model.smearing;
  return 1 + width * std::log(1 - rng.uniform() * (1 - std::exp(-2 / width)));
}

/// Writes the piece's `hadron_count()` hadrons, in its cluster's rest frame.
WS_INLINE void decay_piece(ClusterModelView const& model, Piece const& piece, Rng& rng,
                           Hadron (&hadrons)[2]) {
  double const cosh = (piece.boost + 1 / piece.boost) / 2;
  double const sinh = (piece.boost - 1 / piece.boost) / 2;
  physics::FourVector const total{piece.mass * cosh, 0, 0, piece.mass * sinh};
  if (piece.hadron != 0) {
    hadrons[0] = {total, piece.mass, piece.hadron};
    return;
  }
  HadronChoice const& choice = choose_pair(model, piece, rng);
  Species const& first = model.table.species[choice.species[0]];
  Species const& second = model.table.species[choice.species[1]];
  double masses[2] = {first.mass, second.mass};
  constexpr int most_tries = 20;
  for (int attempt = 0; attempt < most_tries && (first.is_broad() || second.is_broad());
       ++attempt) {
    double const a = draw_mass(first, rng.uniform()), b = draw_mass(second, rng.uniform());
    if (a + b >= piece.mass) continue;
    masses[0] = a, masses[1] = b;
    break;
  }
  double const p = breakup_momentum(piece.mass, masses[0], masses[1]);
  double const cosine = draw_cosine(model, piece, rng);
  physics::FourVector const q = on_shell(p * direction_around_z(cosine, rng), masses[0]);
  physics::FourVector const moved{q.e * cosh + q.z * sinh, q.x, q.y, q.z * cosh + q.e * sinh};
  hadrons[0] = {moved, masses[0], choice.id[0]};
  hadrons[1] = {total - moved, masses[1], choice.id[1]};
}

/// Takes momenta from a cluster's rest frame, with its axis along z, to the laboratory.
class ClusterFrame {
 public:
  ClusterFrame() = default;
  WS_INLINE explicit ClusterFrame(Cluster const& cluster)
      : momentum_{cluster.momentum}, mass_{cluster.mass} {
    physics::FourVector const axis = boost_to_rest(cluster.first, momentum_, mass_);
    double const length = norm3(axis);
    if (length > 0) axis_ = 1 / length * axis;
  }

  WS_INLINE physics::FourVector operator()(physics::FourVector const& p) const {
    // A reflection that takes z to the axis, with the sign that keeps it well conditioned.
    double const sign = axis_.z < 0 ? -1 : 1;
    double const across = p.x * axis_.x + p.y * axis_.y;
    double const along = p.z - across / (1 + sign * axis_.z);
    return boost_from_rest(
        {p.e, p.x + along * axis_.x, p.y + along * axis_.y, p.z * axis_.z - sign * across},
        momentum_, mass_);
  }

 private:
  physics::FourVector momentum_{}, axis_{0, 0, 0, 1};
  double mass_ = 0;
};

/// Calls `take(Hadron)` for each hadron of a cluster, in the laboratory. The cluster is one hadron,
/// or is above the threshold for two.
template <class Take>
WS_INLINE void fragment(ClusterModelView const& model, Cluster const& cluster, Rng& rng,
                        Take&& take) {
  ClusterFrame const frame{cluster};
  Fission fission;
  for (fission.start(cluster); !fission.is_done();) {
    Piece const piece = fission.next(model, rng);
    Hadron hadrons[2];
    decay_piece(model, piece, rng, hadrons);
    for (int i = 0; i < piece.hadron_count(); ++i) {
      take(Hadron{frame(hadrons[i].momentum), hadrons[i].mass, hadrons[i].id});
    }
  }
}

}  // namespace wellspring::hadrons
