#pragma once

#include "decays/quark_masses.hpp"
#include "underlying_event/scatter.hpp"

// What is left of a proton or antiproton: a valence diquark, a valence quark unless one has
// scattered, and a partner for each sea quark. The densities of their momentum fractions are those
// of Sjostrand and Skands, hep-ph/0402078.
namespace wellspring::hadrons {

struct TransverseVector {
  double x = 0, y = 0;

  /// Both components are Gaussian with that width.
  WS_INLINE static TransverseVector draw(double width, Rng& rng) {
    double const length = width * std::sqrt(-2 * std::log(rng.uniform()));
    double const azimuth = 2 * pi * rng.uniform();
    return {length * std::cos(azimuth), length * std::sin(azimuth)};
  }
};

struct alignas(8) TagPair {
  std::int32_t colour, anticolour;
};

/// Colour tags are joined by renaming colours. A link says that a parton's colour, as it leaves its
/// hadron, is the anticolour of the next in the hadron's chain.
class ColourLinks {
 public:
  /// `room` becomes an open hash table, and must be larger than the number of links.
  WS_INLINE explicit ColourLinks(Span<TagPair> room) : links_{room} {}

  WS_INLINE void clear() {
    for (TagPair& link : links_) link = {0, 0};
    size_ = 0;
  }
  WS_INLINE void add(std::int32_t colour, std::int32_t anticolour) {
    find(colour) = {colour, anticolour};
    ++size_;
  }

  /// The anticolour tag at which the line of an outgoing colour ends.
  WS_INLINE std::int32_t follow(std::int32_t colour) const {
    // A line that two incoming partons share leads on into the other hadron.
    for (int step = 0; step < size_ && colour != 0; ++step) {
      TagPair const link = find(colour);
      if (link.colour == 0) break;
      colour = link.anticolour;
    }
    return colour;
  }

 private:
  /// The link of that colour, or the empty place for it.
  WS_INLINE TagPair& find(std::int32_t colour) const {
    std::uint32_t const hash = static_cast<std::uint32_t>(colour) * 0x9E3779B1U;
    std::size_t place = hash * links_.size() >> 32;
    while (links_[place].colour != colour && links_[place].colour != 0) {
      if (++place == links_.size()) place = 0;
    }
    return links_[place];
  }

  Span<TagPair> links_;
  int size_ = 0;
};

/// In colour, the hadron is a chain from its valence quark through gluons to its diquark. A sea
/// quark and its partner count as a gluon.
class Remnant {
 public:
  struct Parton {
    std::int32_t id, tag;
    double share;
    TransverseVector pt;

    WS_INLINE double mt2() const {
      return square(quark_mass_in_decay(id)) + square(pt.x) + square(pt.y);
    }
  };

  /// Both have room for two more than the partons that are taken out.
  WS_INLINE Remnant(Span<Parton> partons, Span<TagPair> octets)
      : partons_{partons}, octets_{octets} {}

  /// Each of its partons gets a new colour tag, above `tag`.
  WS_INLINE void start(int beam_id, std::int32_t tag) {
    sign_ = beam_id > 0 ? 1 : -1;
    last_tag_ = tag;
    size_ = octet_count_ = valence_ = 0;
  }

  /// The probability that a parton with the momentum fraction x is a valence quark, by its flavour
  /// in a proton. It is taken at the lowest scale, where the shower's backward evolution has ended.
  WS_INLINE static double valence_probability(int id, double x, ScatterModel const& model) {
    if (id != physics::pdg::up && id != physics::pdg::down) return 0;
    auto const place = model.pdf.locate_x(larger(x, model.min_x));
    auto const scale = model.pdf.locate_q2(model.min_q2);
    double const all = model.pdf.xf(id, place, scale);
    return all > 0 ? 1 - model.pdf.xf(-id, place, scale) / all : 1;
  }

  /// Takes out a parton with these tags and the momentum fraction x.
  WS_INLINE void remove(int id, std::int32_t colour, std::int32_t anticolour, double x,
                        double valence_probability, Rng& rng) {
    if (physics::pdg::is_quark(id)) {
      if (valence_ == 0 && rng.uniform() < valence_probability) {
        valence_ = sign_ * id;
        valence_tag_ = id > 0 ? colour : anticolour;
        return;
      }
      (id > 0 ? anticolour : colour) = add(-id, partner_fraction(x, rng));
    }
    if (colour != 0) octets_[octet_count_++] = {colour, anticolour};
  }

  /// Adds the valence partons, and chains all partons in random order.
  WS_INLINE void close(ColourLinks& links, Rng& rng) {
    namespace pdg = physics::pdg;
    constexpr int ud0 = 2101, ud1 = 2103, uu1 = 2203;
    first_valence_ = size_;
    if (valence_ == 0) {
      valence_ = 3 * rng.uniform() < 2 ? pdg::up : pdg::down;
      valence_tag_ = add(sign_ * valence_, valence_fraction(valence_, rng));
    }
    int const diquark = valence_ == pdg::down ? uu1 : 4 * rng.uniform() < 3 ? ud0 : ud1;
    double const first = valence_fraction(pdg::up, rng);
    double const second = valence_fraction(diquark == uu1 ? pdg::up : pdg::down, rng);
    std::int32_t const diquark_tag = add(sign_ * diquark, 2 * (first + second));

    std::int32_t colour = sign_ > 0 ? valence_tag_ : diquark_tag;
    for (int left = octet_count_; left > 0; --left) {
      TagPair& next = octets_[static_cast<int>(rng.uniform() * left)];
      links.add(colour, next.anticolour);
      colour = next.colour;
      next = octets_[left - 1];
    }
    links.add(colour, sign_ > 0 ? diquark_tag : valence_tag_);
  }

  /// Gives the partons their own pT, with `total` as the sum, and their shares of the light-cone
  /// momentum. Returns the squared transverse mass of the whole.
  WS_INLINE double share(TransverseVector total, double width, Rng& rng) {
    double sum = 0;
    for (int i = 0; i < size_; ++i) {
      partons_[i].pt = TransverseVector::draw(width, rng);
      total.x -= partons_[i].pt.x;
      total.y -= partons_[i].pt.y;
      sum += partons_[i].share;
    }
    double mt2 = 0;
    for (int i = 0; i < size_; ++i) {
      Parton& parton = partons_[i];
      parton.share /= sum;
      // In proportion to the shares, so that the recoil does not throw a soft partner backwards.
      parton.pt.x += parton.share * total.x;
      parton.pt.y += parton.share * total.y;
      mt2 += parton.mt2() / parton.share;
    }
    return mt2;
  }

  WS_INLINE int size() const { return size_; }

  /// `momentum` is E + |pz| of the whole, along the beam of that `side`. Partners of sea quarks
  /// have the collision as their mother, since they are no more soft or forward than its other
  /// partons.
  WS_INLINE physics::Particle line(int i, int side, double momentum) const {
    Parton const& parton = partons_[i];
    double const along = parton.share * momentum, against = parton.mt2() / along;
    bool const is_triplet = (parton.id > 0) == physics::pdg::is_quark(parton.id);
    bool const is_valence = i >= first_valence_;
    return {.momentum = {(along + against) / 2, parton.pt.x, parton.pt.y,
                         (1 - 2 * side) * (along - against) / 2},
            .mass = quark_mass_in_decay(parton.id),
            .id = parton.id,
            .colour = is_triplet ? parton.tag : 0,
            .anticolour = is_triplet ? 0 : parton.tag,
            .mother1 = static_cast<std::int16_t>(is_valence ? 1 + side : 1),
            .mother2 = static_cast<std::int16_t>(is_valence ? 0 : 2)};
  }

 private:
  static constexpr int most_tries = 200;

  /// Returns its tag.
  WS_INLINE std::int32_t add(int id, double x) {
    partons_[size_++] = {id, ++last_tag_, x, {}};
    return last_tag_;
  }

  /// (1 - x)^a / sqrt(x), with a = 3.5 for u and 2 for d.
  WS_INLINE static double valence_fraction(int id, Rng& rng) {
    double x = 0;
    for (int attempt = 0; attempt < most_tries; ++attempt) {
      x = square(rng.uniform());
      double const shape =
          square(1 - x) * (id == physics::pdg::up ? (1 - x) * std::sqrt(1 - x) : 1);
      if (rng.uniform() < shape) break;
    }
    return x;
  }

  /// The sea quark has the share z of a gluon with the density (1 - x)^4 / x.
  WS_INLINE static double partner_fraction(double x, Rng& rng) {
    x = smaller(x, 0.99);
    double z = 1;
    for (int attempt = 0; attempt < most_tries; ++attempt) {
      z = x + (1 - x) * rng.uniform();
      double const gluons = square(square((1 - x / z) / (1 - x)));
      if (rng.uniform() < (square(z) + square(1 - z)) * gluons) break;
    }
    return x * (1 - z) / z;
  }

  int sign_ = 1, size_ = 0, octet_count_ = 0, first_valence_ = 0;
  /// The flavour, in a proton, of the valence quark that is not in the diquark; 0 until it is
  /// known.
  int valence_ = 0;
  std::int32_t valence_tag_ = 0, last_tag_ = 0;
  Span<Parton> partons_;
  Span<TagPair> octets_;
};

}  // namespace wellspring::hadrons
