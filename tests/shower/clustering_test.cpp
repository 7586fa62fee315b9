#include <gtest/gtest.h>

#include "wellspring/core/random.hpp"
#include "wellspring/physics/detail/dipole_clustering.hpp"

namespace wellspring::physics {
namespace {

FourVector random_parton(Rng& rng) {
  return made_massless(
      {0, 100 * rng.uniform() - 50, 100 * rng.uniform() - 50, 100 * rng.uniform() - 50});
}

void expect_near(FourVector const& found, FourVector const& expected) {
  FourVector const off = found - expected;
  EXPECT_LT(std::hypot(off.e, norm3(off)), 1e-7 * expected.e);
}

TEST(DipoleClustering, UndoesEveryBranching) {
  Rng rng{1, Stage::user, 0};
  for (DipoleType const type : {DipoleType::ff, DipoleType::fi, DipoleType::if_, DipoleType::ii}) {
    for (int tested = 0; tested < 1000;) {
      double const r = std::exp(-10 * rng.uniform()), zbar = std::exp(-6 * rng.uniform());
      DipolePoint const point = TransverseMomentumOrdering::point(type, r, zbar, 0.01);
      if (!(point.jacobian > 0)) continue;
      ++tested;
      FourVector const p = random_parton(rng), n = random_parton(rng);
      auto const after = CataniSeymourRecoil::branch(type, point, 2 * pi * rng.uniform(), p, n);
      ClusteredDipole const before = cluster_dipole(type, after);
      expect_near(before.emitter, p);
      expect_near(before.spectator, n);
      EXPECT_NEAR(before.q2 / dipole_q2(p, n), 1, 1e-7);
      for (auto const field : {&DipolePoint::z, &DipolePoint::x, &DipolePoint::y, &DipolePoint::kt2,
                               &DipolePoint::jacobian, &DipolePoint::eikonal}) {
        ASSERT_NEAR(before.point.*field / point.*field, 1, 1e-7) << static_cast<int>(type);
      }
      if (type != DipoleType::ii) continue;
      FourVector const other = random_parton(rng);
      FourVector const moved = CataniSeymourRecoil::others(point, p, n, after)(other);
      expect_near(inverse(recoil_of(before, after))(moved), other);
    }
  }
}

}  // namespace
}  // namespace wellspring::physics
