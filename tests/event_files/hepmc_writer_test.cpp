#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdio>
#include <random>
#include <sstream>

#include "event_files/history.hpp"
#include "support/environment.hpp"
#include "support/events.hpp"
#include "wellspring/core/math.hpp"
#include "wellspring/physics/event_reader.hpp"
#include "wellspring/physics/event_writer.hpp"

#ifdef WELLSPRING_HAS_HEPMC3
#include <HepMC3/GenParticle.h>
#include <HepMC3/GenVertex.h>
#include <HepMC3/ReaderAscii.h>
#include <HepMC3/WriterAscii.h>
#include <HepMC3/WriterAsciiHepMC2.h>
#endif

namespace wellspring::physics {
namespace {

class HepmcWriter : public testing::Test {
 protected:
  std::string write(SampleInfo const& sample, HostEvents const& events) const {
    auto const writer = make_event_writer(path, {.threads = 1});
    writer->begin(sample);
    writer->write(events);
    writer->finish({});
    return test::read_file(path);
  }

  static std::vector<std::string> lines_of(std::string const& text, std::string const& start) {
    std::vector<std::string> found;
    std::istringstream stream{text};
    for (std::string line; std::getline(stream, line);) {
      if (line.starts_with(start)) found.push_back(line);
    }
    return found;
  }

  test::TemporaryFolder folder;
  std::string path = folder / "events.hepmc";
};

TEST_F(HepmcWriter, SpellsNumbersAsPrintfDoes) {
  std::vector<double> values{0.0, -0.0, 5e-324, 1.7e308};
  for (int power = -15; power <= 15; ++power) {
    double const ten = std::pow(10.0, power);
    values.insert(values.end(), {ten, std::nextafter(ten, 0.0), std::nextafter(ten, infinity)});
  }
  std::mt19937_64 random{1};
  while (values.size() < 30'000) {
    // Those with few bits lie halfway between two spellings, or on one.
    auto const bits = static_cast<int>(1 + random() % 53);
    double const mantissa = std::ldexp(static_cast<double>(random() >> (64 - bits)), -bits);
    values.push_back(std::ldexp(mantissa, static_cast<int>(random() % 90) - 42));
  }
  auto event = test::hadronic_event(static_cast<int>(values.size() / 2));
  for (std::size_t i = 0; i < values.size(); ++i) {
    event[6 + i].momentum.x = values[i];
    event[6 + i].momentum.y = -values[i];
  }
  HostEvents events;
  test::add_event(event, {20}, events);
  auto const lines = lines_of(write(test::showered_sample(1), events), "P ");
  for (std::size_t i = 0; i < values.size(); ++i) {
    char expected[64];
    std::snprintf(expected, sizeof expected, "211 %.16e %.16e ", values[i], -values[i]);
    ASSERT_NE(lines.at(6 + i).find(expected), std::string::npos) << expected << lines[6 + i];
  }
}

// The second weight has the mean 1.5 times the nominal one's. The integration's error is common to
// all seeds, and is 0 here. A bias spreads the nominal weights.
TEST_F(HepmcWriter, GivesEachWeightACrossSectionWithPullsOfWidthOne) {
  constexpr int seeds = 100, count = 400;
  SampleInfo sample = test::showered_sample(count);
  sample.error = 0;
  sample.variation_names = {"noisy"};
  for (bool const is_biased : {false, true}) {
    double sum = 0, squares = 0;
    for (int seed = 0; seed < seeds; ++seed) {
      std::mt19937_64 random(seed);
      auto const uniform = [&] { return static_cast<double>(random() >> 11) * 0x1p-53; };
      HostEvents events;
      for (int i = 0; i < count; ++i) {
        double const nominal = is_biased ? 60 * square(uniform()) : 20;
        test::add_event({}, {nominal, nominal * 3 * uniform()}, events);
      }
      std::istringstream last{lines_of(write(sample, events), "A 0 GenCrossSection").back()};
      std::string word;
      double value = 0, error = 0;
      for (int i = 0; i < 7; ++i) last >> word;
      last >> value >> error;
      sum += (value - 30) / error;
      squares += square((value - 30) / error);
    }
    EXPECT_NEAR(sum / seeds, 0, 4 / std::sqrt(seeds));
    EXPECT_NEAR(std::sqrt(squares / seeds), 1, 4 / std::sqrt(2 * seeds));
  }
}

#ifdef WELLSPRING_HAS_HEPMC3

TEST_F(HepmcWriter, WritesWhatTheLibraryReadsAndWouldWrite) {
  auto const hard = open_event_file("tests/data/release-0.1/hard.h5");
  HostEvents hadronic;
  for (int const pairs : {1, 300}) test::add_event(test::hadronic_event(pairs), {20}, hadronic);
  for (auto const& [sample, events] :
       {std::pair{hard->sample(), hard->read(99)}, {test::showered_sample(2), hadronic}}) {
    std::string const ours = write(sample, events);
    HepMC3::ReaderAscii reader{path};
    std::ostringstream theirs;
    std::optional<HepMC3::WriterAscii> writer;
    for (std::size_t i = 0; i < events.size(); ++i) {
      HepMC3::GenEvent event;
      reader.read_event(event);
      EXPECT_EQ(event.weight(sample.weight_count() - 1),
                events.view().weights(i)[sample.weight_count() - 1] * sample.acceptance);
      EXPECT_EQ(event.run_info()->weight_names().size(), sample.weight_count());
      EXPECT_EQ(event.cross_section()->xsec(), sample.cross_section);
      if (!writer) writer.emplace(theirs, event.run_info());
      writer->write_event(event);
    }
    writer->close();
    for (char const* start : {"E ", "P ", "V ", "T ", "A 4 ", "A 6 ", "A wellspring_card"}) {
      EXPECT_EQ(lines_of(ours, start), lines_of(theirs.str(), start)) << start;
    }
  }
}

TEST_F(HepmcWriter, PlacesADecayByItsLifetime) {
  HostEvents events;
  test::add_event(test::hadronic_event(), {20}, events);
  write(test::showered_sample(1), events);
  HepMC3::GenEvent event;
  HepMC3::ReaderAscii{path}.read_event(event);
  auto const kaon = event.particles().at(5);
  EXPECT_EQ(kaon->status(), 2);
  EXPECT_EQ(event.particles().at(3)->status(), 22);
  EXPECT_EQ(kaon->production_vertex()->particles_in().size(), 3);
  // beta gamma is 30 / 40, and gamma 50 / 40.
  EXPECT_DOUBLE_EQ(kaon->end_vertex()->position().x(), 15);
  EXPECT_DOUBLE_EQ(kaon->end_vertex()->position().t(), 25);
}

TEST_F(HepmcWriter, AndTheLibrarysHepmc2GiveOneFinalState) {
  auto const hard = open_event_file("tests/data/release-0.1/hard.h5");
  test::write_file(path,
                   test::replaced(write(hard->sample(), hard->read(99)), " wellspring_", " x"));
  std::string const older = folder / "version_2.hepmc";
  HepMC3::ReaderAscii reader{path};
  HepMC3::WriterAsciiHepMC2 writer{older};
  for (int i = 0; i < 20; ++i) {
    HepMC3::GenEvent event;
    reader.read_event(event);
    writer.write_event(event);
  }
  writer.close();
  auto const second = open_event_file(older, ReadFor::copy);
  auto const third = open_event_file(path, ReadFor::copy);
  EXPECT_STREQ(second->format(), "HepMC2");
  EXPECT_EQ(second->sample().variation_names, third->sample().variation_names);
  EXPECT_NEAR(second->sample().cross_section, third->sample().cross_section, 1e-3);
  auto const found = second->read(99), expected = third->read(99);
  ASSERT_EQ(found.pool.size(), expected.pool.size());
  auto const energies = [](HostEvents const& events) {
    std::multiset<std::pair<int, double>> all;
    for (Particle const& particle : events.pool) all.emplace(particle.id, particle.momentum.e);
    return all;
  };
  EXPECT_EQ(energies(found), energies(expected));
}

#else

TEST_F(HepmcWriter, WritesWhatTheLibraryReadsAndWouldWrite) {
  GTEST_SKIP() << "the HepMC3 library is not installed";
}

#endif

}  // namespace
}  // namespace wellspring::physics
