#pragma once

#include "piece_terms.hpp"

namespace wellspring::processes::nlo {

/// What each of some subprocesses adds to the integrand at one point, without its phase space.
///
/// It is filled in place, and again for each variation: a GPU reserves a kernel's stack for all the
/// threads that it can hold, which is 270 MB a kilobyte on an H100.
class FlavourTerms {
 public:
  /// `factors` multiply the scales. The point must outlive the terms.
  WS_HOST_DEVICE void compute(ProcessView const& born, Contribution const& contribution,
                              MatchedPoint const& point, Span<Flavours const> flavours,
                              physics::PdfView const& pdf, HardScales factors = {1, 1}) {
    flavours_ = flavours;
    piece_count_ = point.piece_count;
    couplings_ = contribution.couplings.at(square(point.boson_mass));
    for (auto& leg : remainders_) leg = {};
    for (int i = 0; i < piece_count_; ++i) {
      pieces_[i].compute(born, contribution, point, flavours, pdf, point.pieces[i], factors,
                         remainders_);
    }
  }

  WS_INLINE double operator[](std::size_t index) const {
    double sum = 0;
    for (int i = 0; i < piece_count_; ++i)
      sum += pieces_[i](flavours_[index], couplings_, remainders_);
    return sum;
  }

  /// The sum of the terms' sizes. With the sign of a chosen term, its mean is their plain sum.
  WS_INLINE double total() const {
    double sum = 0;
    for (std::size_t i = 0; i < flavours_.size(); ++i) sum += std::abs((*this)[i]);
    return sum;
  }

  /// A subprocess, in proportion to the size of its term, if `target` is uniform below the total.
  WS_INLINE std::size_t choose(double target) const {
    std::size_t chosen = 0;
    double sum = std::abs((*this)[0]);
    while (sum < target && chosen + 1 < flavours_.size()) sum += std::abs((*this)[++chosen]);
    return chosen;
  }

 private:
  Span<Flavours const> flavours_;
  int piece_count_ = 0;
  Angular couplings_;
  Remainders remainders_;
  PieceTerms pieces_[3];
};

}  // namespace wellspring::processes::nlo
