#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <numeric>
#include <sstream>
#include <utility>

#include "built_in/amplitude/amplitude_set.hpp"
#include "processes/simulation.hpp"
#include "support/environment.hpp"
#include "wellspring/run/card.hpp"

namespace wellspring::processes {
namespace {

using physics::FourVector;
namespace pdg = physics::pdg;

std::vector<double> numbers_in(std::filesystem::path const& path) {
  std::istringstream text{test::read_file(path)};
  return {std::istream_iterator<double>{text}, {}};
}

TEST(Amplitudes, MatchMadGraph) {
  int files = 0;
  double worst = 0;
  for (auto const& entry : std::filesystem::directory_iterator{"tests/data/madgraph/amplitudes"}) {
    auto path = entry.path();
    if (path.extension() != ".toml") continue;
    auto const card = run::read_card(path);
    auto const numbers = numbers_in(path.replace_extension(".momenta"));
    auto const expected = numbers_in(path.replace_extension(".values"));
    std::vector<FourVector> momenta;
    for (std::size_t i = 0; i < numbers.size(); i += 4) {
      momenta.push_back({numbers[i], numbers[i + 1], numbers[i + 2], numbers[i + 3]});
    }
    auto const found = squared_amplitudes(test::device(), card.process, momenta);
    ASSERT_EQ(found.size(), expected.size());
    for (std::size_t i = 0; i < found.size(); ++i) {
      EXPECT_NEAR(found[i] / expected[i], 1, 1e-9) << card.process.lines[0] << ", point " << i;
      worst = std::max(worst, std::abs(found[i] / expected[i] - 1));
    }
    ++files;
  }
  EXPECT_GE(files, 60);
  test::report(fmt::format("amplitudes: {} subprocesses, worst difference {:.1e}", files, worst));
}

/// The shares are |JAMP|^2 of MadGraph 3.5.7's standalone u d~ > mu+ vm g g g, summed over
/// helicity. Its flow T(5, 6, 7, 2, 1) runs from the d~ through the gluons of legs 5, 6 and 7 to
/// the u.
TEST(Amplitudes, OfEachColourFlowMatchMadGraph) {
  std::vector<FourVector> const point{
      {500.0, 0.0, 0.0, 500.0},
      {500.0, 0.0, 0.0, -500.0},
      {86.35406814378138, -15.213389320261797, 37.63355129491627, -76.21872268218542},
      {280.1181818093764, -83.12611165058223, -263.20385675865055, 47.749085116026585},
      {127.52252956966053, -90.44904129599348, -83.17830770307893, 34.093043339258045},
      {414.1300683745435, 232.14556494593864, 332.7544367808187, -82.98575185244263},
      {91.87515210263842, -43.35702267910112, -24.005823614005664, 77.36234607934345}};
  std::map<std::string, double> const expected{{"567", 0.0748493500014}, {"576", 0.0483106929978},
                                               {"657", 0.690061078329},  {"675", 0.151121798052},
                                               {"756", 0.0255077018137}, {"765", 0.0101493788062}};
  AmplitudeSet set{
      test::device(), {{{2, -1, -13, 14, 21, 21, 21}, {2, 3}, true}}, Model{test::madgraph_model}};
  auto const squares = set.evaluate(point);
  ASSERT_EQ(squares.size(), expected.size());
  for (std::size_t flow = 0; flow < squares.size(); ++flow) {
    ColourLines const* const lines = &set.plans()[0].flow_lines[flow * point.size()];
    std::string order;
    for (int line = int{lines[1][1]}; line != lines[0][0];) {
      auto const* gluon =
          std::find_if(lines + 4, lines + 7, [&](auto own) { return own[1] == line; });
      order += std::to_string(gluon - lines + 1);
      line = int{gluon->front()};
    }
    EXPECT_NEAR(squares[flow] / std::reduce(squares.begin(), squares.end()) / expected.at(order), 1,
                1e-9)
        << order;
  }
}

/// One of each structure: up to three quark lines, identical or not, and five jets.
std::vector<AmplitudeSpec> const specs{
    {{2, -1, 21, -11, 12}, {3, 4}},
    {{21, 21, 1, -2, 21, -11, 12}, {5, 6}},
    {{21, 2, 2, 21, 21, 21, -11, 11}, {6, 7}},
    {{2, 2, 2, 1, 21, 21, -11, 12}, {6, 7}},
    {{21, 1, 1, 2, -2, 21, 12, -12}, {6, 7}},
    {{2, -1, 21, 21, 21, 21, 21, -11, 12}, {7, 8}},
    {{21, 2, 2, 2, -2, 2, -2, -11, 11}, {7, 8}},
    {{-11, 11, 1, -1, 1, -1, 21}, {0, 1}},
    {{21, 21, 21, 21, 21, 21, 21}, {}},
    {{21, 2, 2, 2, -2, 21}, {}},
};

double square_at(AmplitudeSpec const& spec, std::vector<FourVector> const& momenta,
                 AmplitudeTuning tuning = {}) {
  return AmplitudeSet{test::device(), {spec}, Model{{}}, tuning}.evaluate(momenta).front();
}

class AmplitudeProperty : public testing::TestWithParam<std::size_t> {
 protected:
  AmplitudeSpec spec_ = specs[GetParam()];
  Rng rng_{7, Stage::user, GetParam()};
  std::vector<FourVector> point_ = test::random_point(rng_, spec_.ids.size());
  double value_ = square_at(spec_, point_);
};

TEST_P(AmplitudeProperty, VanishesForALongitudinalGluon) {
  ASSERT_GT(value_, 0);
  for (std::size_t leg = 0; leg < point_.size(); ++leg) {
    if (spec_.ids[leg] != pdg::gluon) continue;
    spec_.longitudinal_leg = static_cast<int>(leg);
    EXPECT_LT(std::abs(square_at(spec_, point_)) / square(point_[leg].e), 1e-20 * value_) << leg;
  }
}

TEST_P(AmplitudeProperty, IsLorentzInvariant) {
  std::vector<FourVector> moved;
  for (int trial = 0; trial < 9; ++trial) {
    // Two boosts in a row also rotate.
    auto const frames = test::random_point(rng_, 5);
    FourVector const first = frames[2] + frames[3];
    FourVector const second = frames[3] + frames[4];
    for (auto const& p : point_) {
      moved.push_back(physics::boost_from_rest(
          physics::boost_from_rest(p, first, physics::mass(first)), second, physics::mass(second)));
    }
  }
  for (double const value : AmplitudeSet{test::device(), {spec_}, Model{{}}}.evaluate(moved)) {
    EXPECT_NEAR(value / value_, 1, 1e-9);
  }
}

TEST(Amplitudes, OfStableTopsVanishForALongitudinalGluon) {
  Rng rng{5, Stage::user, 0};
  auto point = test::random_point(rng, 9);
  // The tops share the sum of the last four momenta.
  FourVector const pair = point[5] + point[6] + point[7] + point[8];
  double const pair_mass = physics::mass(pair), mass = pair_mass / 3;
  double const momentum = std::sqrt(square(pair_mass / 2) - square(mass));
  point.resize(5);
  for (double const sign : {1.0, -1.0}) {
    point.push_back(physics::boost_from_rest(
        {pair_mass / 2, 0.6 * sign * momentum, 0, 0.8 * sign * momentum}, pair, pair_mass));
  }
  auto const square_with = [&](int longitudinal_leg) {
    AmplitudeSpec const spec{.ids = {21, 21, 21, 21, 21, 6, -6},
                             .longitudinal_leg = longitudinal_leg};
    return AmplitudeSet{test::device(), {spec}, Model{{.top_mass = mass}}}.evaluate(point).front();
  };
  double const value = square_with(-1);
  ASSERT_GT(value, 0);
  for (int const leg : {0, 3}) {
    EXPECT_LT(std::abs(square_with(leg)) / square(point[leg].e), 1e-20 * value) << leg;
  }
}

TEST(Amplitudes, OfMoreKindsThanALaunchTakesAreAllComputed) {
  constexpr std::uint32_t kinds = 2 * AmplitudeLaunch::max_jobs + 3;
  AmplitudeSet set{test::device(), std::vector(kinds, specs[0]), Model{{}}};
  Rng rng{2, Stage::user, 0};
  std::vector<FourVector> momenta;
  std::vector<std::uint32_t> keys(kinds);
  for (std::uint32_t i = 0; i < kinds; ++i) {
    std::ranges::copy(test::random_point(rng, 5), std::back_inserter(momenta));
    keys[i] = i == 7 ? 8 : kinds - 1 - i;
  }
  Buffer<FourVector> const on_device{test::device(), momenta};
  Buffer<double> squares{test::device(), kinds};
  squares.zero();
  Partition by_kind{test::device()};
  by_kind.group(Buffer{test::device(), keys}.span(), kinds);
  set.evaluate(by_kind, {on_device.data(), 5, squares.data()});
  EXPECT_EQ(squares.to_host(), set.evaluate(momenta));
}

TEST(Amplitudes, MatchTheFormulaForOneJetInEveryCrossing) {
  // u d~ > W+ g and its crossings are one function of the invariants:
  // |M|^2 / (couplings) = [(l.u)^2 + (n.d)^2] / [(u.g)(d.g)] s_ln / |s_ln - mW^2 + i mW GW|^2,
  // with all momenta outgoing and a minus sign for each quark that is crossed.
  Model const model{{}};
  Rng rng{11, Stage::user, 0};
  struct Crossing {
    std::vector<int> ids;
    int up, down, gluon;
    double average;
  };
  for (auto const& [ids, up, down, gluon, average] :
       {Crossing{{2, -1, 21, -11, 12}, 0, 1, 2, 36}, Crossing{{2, 21, 1, -11, 12}, 0, 2, 1, -96},
        Crossing{{21, -1, -2, -11, 12}, 2, 1, 0, -96}}) {
    auto p = test::random_point(rng, 5);
    double const found = square_at({ids, {3, 4}}, p);
    p[0] = -p[0];
    p[1] = -p[1];
    double const s = 2 * dot(p[3], p[4]);
    double const resonance =
        square(s - square(model.w_mass)) + square(s * model.w_width / model.w_mass);
    double const expected = 4 * pi * std::pow(model.w_coupling(), 4) * 32 / average * s /
                            resonance * (square(dot(p[3], p[up])) + square(dot(p[4], p[down]))) /
                            (dot(p[up], p[gluon]) * dot(p[down], p[gluon]));
    EXPECT_NEAR(found / expected, 1, 1e-11) << ids[0] << " " << ids[1];
  }
}

/// Exchanging an incoming with an outgoing parton, and negating both momenta, leaves the sum over
/// helicities and colours as it is.
TEST_P(AmplitudeProperty, ObeysCrossing) {
  auto const states = [](int id) {
    return id == pdg::gluon ? 16.0 : pdg::is_quark(id) ? 6.0 : 2.0;
  };
  for (std::size_t leg = 2; leg < point_.size(); ++leg) {
    AmplitudeSpec crossed = spec_;
    auto momenta = point_;
    crossed.ids[0] = pdg::antiparticle(spec_.ids[leg]);
    crossed.ids[leg] = pdg::antiparticle(spec_.ids[0]);
    momenta[0] = -point_[leg];
    momenta[leg] = -point_[0];
    for (int& current : crossed.current_legs) {
      if (current == 0 || std::cmp_equal(current, leg)) current = static_cast<int>(leg) - current;
    }
    EXPECT_NEAR(
        square_at(crossed, momenta) * states(crossed.ids[0]) / states(spec_.ids[0]) / value_, 1,
        1e-10)
        << leg;
  }
}

TEST_P(AmplitudeProperty, DoesNotDependOnTheOrderOfLegsOrOnPasses) {
  EXPECT_NEAR(square_at(spec_, point_, {.pass_slots = 1}) / value_, 1, 1e-12);
  std::swap(spec_.ids[0], spec_.ids[1]);
  std::swap(point_[0], point_[1]);
  if (pdg::is_parton(spec_.ids[3])) {
    std::swap(spec_.ids[2], spec_.ids[3]);
    std::swap(point_[2], point_[3]);
  }
  EXPECT_NEAR(square_at(spec_, point_) / value_, 1, 1e-10);
}

INSTANTIATE_TEST_SUITE_P(Each, AmplitudeProperty, testing::Range<std::size_t>(0, specs.size()));

TEST(Amplitudes, RefuseBadPoints) {
  auto const settings = test::lep("e+ e- > u u~");
  std::vector<FourVector> point{{5, 0, 0, 5}, {5, 0, 0, -5}, {5, 3, 4, 0}, {5, -3, 4, 0}};
  EXPECT_INPUT_ERROR(squared_amplitudes(test::device(), settings, point), "conserve momentum");
  point[2].e = 6;
  EXPECT_INPUT_ERROR(squared_amplitudes(test::device(), settings, point), "particle 3");
  EXPECT_INPUT_ERROR(particle_count(test::lep("e+ e- > j j")), "single subprocess");
}

}  // namespace
}  // namespace wellspring::processes
