#include <limits>

#include "wellspring/core/detail/sum_array.hpp"
#include "wellspring/core/launch.hpp"

namespace wellspring {
namespace {

constexpr int digits = SumArrayView::digits;
constexpr int words = SumArrayView::words;

/// Brings every digit but the top one, which keeps the sign, into [0, 2^32).
WS_HOST_DEVICE void carry(std::int64_t* sum) {
  for (int i = 0; i + 1 < digits; ++i) {
    sum[i + 1] += sum[i] >> 32;
    sum[i] &= 0xFFFFFFFF;
  }
}

struct Carry {
  std::int64_t* sums;

  WS_HOST_DEVICE void operator()(std::size_t index) const { carry(sums + index * words); }
};

struct AddCopies {
  std::int64_t const* all;
  Copies copies;
  std::int64_t* added;

  WS_HOST_DEVICE void operator()(std::size_t word) const {
    std::int64_t sum = 0;
    for (unsigned copy = 0; copy < copies.count; ++copy) sum += all[copy * copies.length + word];
    added[word] = sum;
  }
};

struct Round {
  std::int64_t const* sums;
  double* totals;

  WS_HOST_DEVICE void operator()(std::size_t index) const {
    std::int64_t sum[words];
    for (int i = 0; i < words; ++i) sum[i] = sums[index * words + i];
    if (sum[digits] != 0) {
      totals[index] = std::numeric_limits<double>::quiet_NaN();
      return;
    }
    carry(sum);
    bool const negative = sum[digits - 1] < 0;
    if (negative) {
      for (int i = 0; i < digits; ++i) sum[i] = -sum[i];
      carry(sum);
    }
    int top = digits - 1;
    while (top > 2 && sum[top] == 0) --top;
    double const leading = static_cast<double>(sum[top]) * 0x1p64 +
                           static_cast<double>(static_cast<std::uint64_t>(sum[top - 1]) << 32 |
                                               static_cast<std::uint64_t>(sum[top - 2]));
    totals[index] = std::ldexp(negative ? -leading : leading, 32 * (top - 2) - 1074);
  }
};

}  // namespace

SumArray::SumArray(Device const& device, std::size_t size, unsigned copies)
    : copies_{copies, size * words}, words_{device, copies * copies_.length} {
  reset();
}

void SumArray::reset() {
  words_.zero();
  terms_since_carry_ = 0;
}

SumArrayView SumArray::view(std::size_t terms) {
  if (terms > max_terms_a_view) throw Error("a launch may add at most 2^30 terms to a sum");
  if (terms_since_carry_ + terms > max_terms_a_view) {
    launch(words_.device(), copies_.count * size(), Carry{words_.data()});
    terms_since_carry_ = 0;
  }
  terms_since_carry_ += terms;
  return {words_.data(), copies_};
}

std::vector<double> SumArray::totals() const {
  Device const& device = words_.device();
  Buffer<std::int64_t> added{device, copies_.count > 1 ? copies_.length : 0};
  launch(device, added.size(), AddCopies{words_.data(), copies_, added.data()});
  Buffer<double> totals{device, size()};
  launch(device, size(), Round{copies_.count > 1 ? added.data() : words_.data(), totals.data()});
  return totals.to_host();
}

void SumArray::visit_totals(TotalsVisitor const& visit) {
  Device const& device = words_.device();
  Buffer<std::int64_t> added{device, copies_.length};
  launch(device, added.size(), AddCopies{words_.data(), copies_, added.data()});
  // With 32 bits a digit, the words of 2^30 arrays can be added, in two's complement.
  launch(device, size(), Carry{added.data()});
  std::vector<std::uint64_t> own(added.size());
  std::size_t const bytes = own.size() * sizeof(own[0]);
  device.copy_to_host(own.data(), added.data(), bytes);
  visit(own, Combine::add);
  words_.zero();
  device.copy_to_device(words_.data(), own.data(), bytes);
  terms_since_carry_ = max_terms_a_view;
}

}  // namespace wellspring
