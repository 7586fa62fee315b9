#pragma once

#include <vector>

#include "jet_mixture.hpp"

// What the coordinates of the collider mapping stand for. Each class hands them out as the jets are
// drawn, hardest first, and gathers in `weight` what its choices cost.
namespace wellspring::processes {

/// All jets but one that takes the recoil.
WS_INLINE int drawn_jets(Channel const& channel) {
  return channel.recoilers == 0 ? channel.jets - 1 : channel.jets;
}

/// For a VEGAS map, which learns each axis alone. One coordinate says which leg each jet is, and
/// legs keep their own rapidity coordinates, so that it learns that a quark goes forwards.
class AxesByLeg {
 public:
  static int dimension(Channel const& channel) {
    return 1 + larger(3 * drawn_jets(channel) - 1, 0) + (channel.order_count > 1 ? 1 : 0) +
           BosonDraw::dimension(channel);
  }

  WS_INLINE AxesByLeg(Channel const& channel, Coordinates& coordinates, Rng& spare)
      : coordinates_{coordinates},
        spare_{spare},
        u_leading_{drawn_jets(channel) > 0 ? coordinates.next() : 0},
        u_boost_{coordinates.next()},
        legs_{channel
                  .orders[channel.order_count > 1
                              ? choose_part(coordinates.next(), channel.order_count)
                              : 0]
                  .data()},
        boson_{channel, coordinates},
        weight_{static_cast<double>(channel.order_count)} {
    for (int leg = 0; leg < channel.jets; ++leg) {
      if (channel.recoilers > 0 || leg != legs_[0]) u_rapidity_[leg] = coordinates.next();
    }
  }

  WS_INLINE BosonDraw const& boson() const { return boson_; }
  WS_INLINE int next_leg() { return *legs_++; }
  WS_INLINE double leading_pt() const { return u_leading_; }
  WS_INLINE double leading_rapidity(int leg) const { return u_rapidity_[leg]; }
  WS_INLINE Direction softer(JetMixture const& mixture, int leg, int /*rank*/) {
    return mixture.draw(
        {coordinates_.next(), coordinates_.next(), u_rapidity_[leg], spare_.uniform()});
  }
  WS_INLINE double boost() const { return u_boost_; }
  WS_INLINE double weight() const { return weight_; }

 private:
  Coordinates& coordinates_;
  Rng& spare_;
  double u_leading_, u_boost_;
  std::uint8_t const* legs_;
  BosonDraw boson_;
  double weight_;
  double u_rapidity_[max_jets];
};

/// For a learned map, which knows the axes before. They come in the order of cause and effect: the
/// masses; each jet's flavour, kind and momentum; the boost; and the angles of the decay.
class AxesByRank {
 public:
  /// As bases::Component::choices.
  static std::vector<int> choices(Channel const& channel) {
    int const angles = channel.recoilers == 2 ? 2 : 0;
    std::vector<int> choices(BosonDraw::dimension(channel) - angles);
    for (int jet = 0; jet < channel.jets; ++jet) {
      int const rank = jet - (channel.jets - drawn_jets(channel));
      if (jet + 1 < channel.jets) choices.push_back(channel.flavours);
      if (rank == 0) choices.insert(choices.end(), {0, 0});
      if (rank > 0) choices.insert(choices.end(), {JetMixture::Kind::near + rank, 0, 0, 0});
    }
    choices.resize(choices.size() + 1 + angles);
    return choices;
  }

  WS_INLINE AxesByRank(Channel const& channel, Coordinates& coordinates, Rng& /*spare*/)
      : channel_{channel},
        angles_{coordinates.after(before_angles(channel))},
        coordinates_{coordinates},
        boson_{channel, angles_, coordinates_} {
    coordinates = angles_;
    // Two jets alone have equal pT, so that both orders of their flavours are the same state.
    if (channel.recoilers == 0 && channel.jets == 2) weight_ /= channel.flavours;
  }

  WS_INLINE BosonDraw const& boson() const { return boson_; }

  /// The first of a flavour that is still free. If none is, the weight becomes 0.
  WS_INLINE int next_leg() {
    int leg = 0, end = channel_.jets;
    if (++legs_ < channel_.jets) {
      int const flavour = choose_part(coordinates_.next(), channel_.flavours);
      leg = channel_.first_of_flavour[flavour];
      end = channel_.first_of_flavour[flavour + 1];
      weight_ *= channel_.flavours;
    }
    while (leg + 1 < end && (taken_ >> leg & 1) != 0) ++leg;
    if ((taken_ >> leg & 1) != 0) weight_ = 0;
    taken_ |= 1U << leg;
    return leg;
  }
  WS_INLINE double leading_pt() { return coordinates_.next(); }
  WS_INLINE double leading_rapidity(int /*leg*/) { return coordinates_.next(); }
  WS_INLINE Direction softer(JetMixture const& mixture, int /*leg*/, int rank) {
    int const kinds = JetMixture::Kind::near + rank;
    int const kind = choose_part(coordinates_.next(), kinds);
    weight_ *= kinds * mixture.share(kind);
    double const u_pt = coordinates_.next(), u_place = coordinates_.next();
    return mixture.draw(kind, u_pt, u_place, coordinates_.next());
  }
  WS_INLINE double boost() { return coordinates_.next(); }
  WS_INLINE double weight() const { return weight_; }

 private:
  WS_INLINE static int before_angles(Channel const& channel) {
    int const masses = BosonDraw::dimension(channel) - (channel.recoilers == 2 ? 2 : 0);
    return masses + larger(channel.jets - 1, 0) + larger(4 * drawn_jets(channel) - 2, 0) + 1;
  }

  Channel const& channel_;
  Coordinates angles_, coordinates_;
  BosonDraw boson_;
  double weight_ = 1;
  int legs_ = 0;
  unsigned taken_ = 0;
};

}  // namespace wellspring::processes
