#pragma once

#include <cmath>

#include "wellspring/bases/result.hpp"

namespace wellspring::processes {

inline void add(bases::Estimate& sum, bases::Estimate const& independent) {
  sum = {sum.value + independent.value, std::hypot(sum.error, independent.error)};
}

}  // namespace wellspring::processes
