#include "event_files/history.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/environment.hpp"
#include "support/events.hpp"
#include "wellspring/physics/detail/event_audit.hpp"
#include "wellspring/physics/event_reader.hpp"
#include "wellspring/physics/event_writer.hpp"

namespace wellspring::physics {
namespace {

EventAudit audit(std::vector<Particle> const& event) {
  return audit_event({event.data(), event.size()}, test::showered_sample(1).beams, 1e-12);
}

TEST(Histories, AreTestedAtEveryVertex) {
  auto const event = test::hadronic_event();
  EventAudit const found = audit(event);
  EXPECT_TRUE(found.has_valid_history && found.conserves_momentum && found.has_valid_colours);
  EXPECT_EQ(found.conserves_charge, true);
  EXPECT_EQ(found.conserves_baryon_number, true);

  // Each of these leaves the final state as it is, or its sums.
  auto changed = event;
  changed[5].id = 321;
  EXPECT_EQ(audit(changed).conserves_charge, false);
  changed = event;
  changed[6].id = 2212;
  changed[9].id = -2212;
  EXPECT_EQ(audit(changed).conserves_charge, true);
  EXPECT_EQ(audit(changed).conserves_baryon_number, false);
  changed = event;
  changed[5].momentum.y = 1e-6;
  EXPECT_FALSE(audit(changed).conserves_momentum);
  for (int const last : {4, 6, 9}) {
    changed = event;
    changed[6].mother2 = static_cast<std::int16_t>(last);
    EXPECT_FALSE(audit(changed).has_valid_history) << last;
  }
}

TEST(Histories, ComeBackFromEveryFormat) {
  test::TemporaryFolder const folder;
  HostEvents events;
  for (int const pairs : {1, 4000, 2}) test::add_event(test::hadronic_event(pairs), {20}, events);
  SampleInfo sample = test::showered_sample(events.size());
  for (bool const is_foreign : {false, true}) {
    if (is_foreign) sample.foreign.emplace();
    for (char const* name : {"a.h5", "a.lhe", "a.hepmc"}) {
      auto const writer = make_event_writer(folder / name);
      writer->begin(sample);
      writer->write(events);
      writer->finish({});
      auto const found = open_event_file(folder / name, ReadFor::copy)->read(9);
      EXPECT_EQ(test::difference(found, events), "") << name;
      EXPECT_EQ(found.pool.at(5).lifetime, 20) << name;
    }
  }
}

}  // namespace
}  // namespace wellspring::physics
