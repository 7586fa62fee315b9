#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <zlib.h>

#include <cstring>
#include <filesystem>
#include <numeric>
#include <random>
#include <sstream>

#include "support/environment.hpp"
#include "support/events.hpp"
#include "wellspring/physics/detail/lheh5_reader.hpp"
#include "wellspring/physics/event_writer.hpp"

namespace wellspring::physics {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::uint64_t first_number = (1ULL << 60) + 1;  // too large for a double

SampleInfo sample_of(std::uint64_t events) {
  return {.events = events,
          .beams = {{2212, -2212}, {7000, 4000}},
          .pdf_id = 10042,
          .processes = {{12.5, 0.25, 5}, {7.5, 0.125, 7}},
          .cross_section = 20,
          .error = 0.3,
          .unit_weight = 80,
          .acceptance = 0.25,
          .variation_names = {"MUR0.5_MUF1", "a<b&\"c\""},
          .provenance = Provenance{.version = "1.2.3",
                                   .card = "process = \"p p > e+ ve\" # ]]> <event> &\n",
                                   .integration_seed = UINT64_MAX,
                                   .generation_seed = (1ULL << 32) + 1,
                                   .pdf_hash = 77}};
}

/// Arbitrary events, with their particles in the pool in reverse order and with gaps.
HostEvents arbitrary_events(std::uint64_t first, std::size_t count, std::size_t most_particles) {
  HostEvents events{.headers = std::vector<EventHeader>(count),
                    .weights = std::vector<double>(3 * count),
                    .weight_count = 3};
  for (std::size_t i = count; i-- > 0;) {
    std::mt19937_64 random{first + i};
    auto const real = [&] {
      double const mantissa = static_cast<double>(random() >> 11) * 0x1p-53 - 0.5;
      return std::ldexp(mantissa, static_cast<int>(random() % 40) - 20);
    };
    auto const below = [&](std::size_t limit) {
      return static_cast<std::int16_t>(random() % limit);
    };
    std::uint32_t const lines = 3 + below(most_particles - 2);
    events.pool.emplace_back();
    events.headers[i] = {.number = first_number + first + i,
                         .trials = 1 + random() % 100000,
                         .first_particle = static_cast<std::uint32_t>(events.pool.size()),
                         .particle_count = lines,
                         .process = lines > 5 ? 2 : 1,
                         .failed = below(5) == 0,
                         .scale = real(),
                         .factorisation_scale = real(),
                         .renormalisation_scale = real(),
                         .alpha_qed = real(),
                         .alpha_qcd = real()};
    for (std::uint32_t line = 0; line < lines; ++line) {
      events.pool.push_back({.momentum = {real(), real(), real(), real()},
                             .mass = real(),
                             .id = below(49) - 24,
                             .colour = below(600),
                             .anticolour = below(600),
                             .status = line < 2 ? Status::incoming : Status(1 + below(2)),
                             .mother1 = below(lines),
                             .mother2 = below(lines)});
    }
    for (int w = 0; w < 3; ++w) events.weights[3 * i + w] = real();
  }
  return events;
}

void write_sample(std::string const& path, SampleInfo const& sample, std::size_t batch,
                  std::size_t most_particles = 7) {
  BackgroundWriter writer{make_event_writer(path)};
  writer.begin(sample);
  for (std::uint64_t first = 0; first < sample.events; first += batch) {
    writer.write(arbitrary_events(first, std::min<std::size_t>(batch, sample.events - first),
                                  most_particles));
  }
  writer.finish({3, 0.001});
}

class EventFiles : public testing::Test {
 protected:
  std::size_t files_in_folder() const {
    std::filesystem::directory_iterator const files{folder.path()};
    return std::distance(begin(files), end(files));
  }

  test::TemporaryFolder folder;
  std::string h5 = folder / "events.h5";
};

TEST_F(EventFiles, ComeBackAsTheyWereForAnyBatchSizes) {
  for (std::size_t const written : {1, 7, 100}) {
    write_sample(h5, sample_of(50), written);
    Lheh5Reader reader{h5};
    EXPECT_EQ(test::difference(reader.read(13), arbitrary_events(0, 13, 7)), "");
    EXPECT_EQ(test::difference(reader.read(100), arbitrary_events(13, 37, 7)), "");
    EXPECT_EQ(reader.read(100).size(), 0);
  }
}

void expect_sample(Lheh5Reader const& reader) {
  auto const& sample = reader.sample();
  EXPECT_THAT(sample.beams.id, ElementsAre(2212, -2212));
  EXPECT_THAT(sample.beams.energy, ElementsAre(7000, 4000));
  EXPECT_EQ(sample.pdf_id, 10042);
  EXPECT_EQ(sample.cross_section, 20);
  EXPECT_EQ(sample.processes.at(1).error, 0.125);
  EXPECT_EQ(sample.error, 0.3);
  EXPECT_DOUBLE_EQ(sample.unit_weight, 80);
  EXPECT_EQ(sample.acceptance, 0.25);
  EXPECT_EQ(sample.variation_names, sample_of(0).variation_names);
  EXPECT_EQ(sample.provenance->card, sample_of(0).provenance->card);
  EXPECT_EQ(sample.provenance->integration_seed, UINT64_MAX);
  EXPECT_EQ(sample.provenance->generation_seed, (1ULL << 32) + 1);
  EXPECT_FALSE(sample.is_showered());
  EXPECT_EQ(reader.overweights().events, 3);
}

TEST_F(EventFiles, KeepTheirSettings) {
  write_sample(h5, sample_of(4), 4);
  expect_sample(Lheh5Reader{h5});
}

TEST_F(EventFiles, OfFormatVersion2StayReadable) {
  Lheh5Reader reader{"tests/event_files/version_2.h5"};
  expect_sample(reader);
  EXPECT_EQ(test::difference(reader.read(10), arbitrary_events(0, 4, 7)), "");

  auto const text = open_event_file("tests/event_files/version_2.lhe")->read(10);
  ASSERT_EQ(text.size(), 2);
  EXPECT_EQ(test::difference(open_event_file("tests/event_files/version_2.hepmc")->read(10), text),
            "");
}

TEST_F(EventFiles, PadHardEventsAsPythiaExpectsAndShoweredOnesNot) {
  write_sample(h5, sample_of(20), 6);
  {
    auto const file = Hdf5File::open(h5);
    EXPECT_THAT(file.shape("/particles"), ElementsAre(20 * 7, 13));
    auto const events = file.read<double>("/events");
    for (std::size_t i = 0; i < 20; ++i) EXPECT_EQ(events[12 * i + 2], 7 * i);
    auto const processes = file.read<double>("/procInfo");
    EXPECT_EQ(std::max(processes[1], processes[7]), 7);
    EXPECT_DOUBLE_EQ((processes[5] + processes[11]) * 3.89379656e8, 80);
  }

  auto showered = sample_of(2000);
  showered.provenance->shower_seed = 0;
  write_sample(h5, showered, 1500, 90);
  Lheh5Reader reader{h5};
  EXPECT_TRUE(reader.sample().is_showered());
  auto const events = reader.read(2000);
  EXPECT_EQ(test::difference(events, arbitrary_events(0, 2000, 90)), "");
  auto const file = Hdf5File::open(h5);
  EXPECT_EQ(file.shape("/particles")[0], events.pool.size());
  // Pythia and Sherpa load npLO rows an event, and must find every particle among them.
  EXPECT_EQ(file.read<double>("/procInfo").at(7), 90);
}

TEST_F(EventFiles, HaveTheLayoutOfAnotherProgramsAndReadThat) {
  auto const path = test::shared_path("samples/lheh5v2_pp_ee.hdf5");
  if (!path) GTEST_SKIP() << "the sample is absent";
  auto sample = sample_of(0);
  sample.variation_names.clear();
  write_sample(h5, sample, 1);
  auto const ours = Hdf5File::open(h5);
  auto const theirs = Hdf5File::open(*path);
  EXPECT_EQ(ours.read<int>("/version"), theirs.read<int>("/version"));
  for (char const* table : {"/init", "/procInfo", "/events", "/particles"}) {
    EXPECT_EQ(ours.read_labels(table), theirs.read_labels(table));
    EXPECT_EQ(ours.shape(table).size(), theirs.shape(table).size());
    EXPECT_EQ(ours.shape(table).back(), theirs.shape(table).back());
  }

  Lheh5Reader reader{*path};
  auto const events = reader.read(1000);
  EXPECT_EQ(events.size(), 50);
  EXPECT_EQ(events.pool.size(), 200);
  EXPECT_NEAR(std::accumulate(events.weights.begin(), events.weights.end(), 0.0), 83826.4162, 1e-4);
  EXPECT_DOUBLE_EQ(reader.sample().acceptance, 50.0 / 51);
  EXPECT_NEAR(reader.sample().cross_section, 83826.4162 / 51, 1e-5);
}

TEST_F(EventFiles, AppearOnlyWhenComplete) {
  for (char const* name : {"events.h5", "events.lhe", "events.lhe.gz"}) {
    test::write_file(folder / name, "older");
    {
      auto const writer = make_event_writer(folder / name);
      writer->begin(sample_of(10));
      writer->write(arbitrary_events(0, 5, 7));
      EXPECT_THROW(writer->finish({}), Error);
    }
    EXPECT_EQ(test::read_file(folder / name), "older");
  }
  EXPECT_EQ(files_in_folder(), 3);
}

TEST_F(EventFiles, ReportAFailureOfTheWritingThread) {
  BackgroundWriter writer{make_event_writer(h5)};
  writer.begin(sample_of(50));
  writer.write(arbitrary_events(0, 50, 90));
  EXPECT_THAT([&] { writer.finish({}); },
              testing::ThrowsMessage<Error>(HasSubstr("more particles than its process")));
}

TEST_F(EventFiles, NeedAKnownExtensionAndAWritablePlace) {
  EXPECT_INPUT_ERROR(make_event_writer(folder / "events.root"), ".lhe.gz");
  EXPECT_INPUT_ERROR(make_event_writer(folder / "absent/events.lhe"), "absent/events.lhe");
  EXPECT_EQ(files_in_folder(), 0);
}

TEST_F(EventFiles, ThatAreDamagedOrNewerAreRefused) {
  write_sample(h5, sample_of(20), 20);
  std::string const whole = test::read_file(h5);
  std::string const damaged = folder / "damaged.h5";
  test::write_file(damaged, whole.substr(0, whole.size() / 2));
  EXPECT_INPUT_ERROR(Lheh5Reader{damaged}, "truncated");

  // A cell is found by the bytes of its neighbour.
  auto const overwrite = [&](double neighbour, int columns_on, double value) {
    std::string bytes = whole;
    auto const at = bytes.find({reinterpret_cast<char const*>(&neighbour), sizeof(double)});
    std::memcpy(&bytes.at(at + columns_on * sizeof(double)), &value, sizeof value);
    test::write_file(damaged, bytes);
  };
  auto const event = arbitrary_events(11, 1, 7);
  overwrite(event.headers[0].scale, -3, 1e15);
  EXPECT_INPUT_ERROR(Lheh5Reader{damaged}.read(20), "row 11 of /events: nparticles");
  overwrite(event.headers[0].scale, -2, 1e15);
  EXPECT_INPUT_ERROR(Lheh5Reader{damaged}.read(20), "row 11 of /events: start");
  overwrite(event.pool[1].mass, -1, NAN);
  EXPECT_INPUT_ERROR(Lheh5Reader{damaged}.read(20), "row 77 of /particles: a number is not finite");

  auto const ours = Hdf5File::open(h5);
  auto newer = Hdf5File::create(damaged, damaged);
  for (char const* table : {"/version", "/init", "/procInfo", "/events", "/particles"}) {
    newer.write(table, ours.read<double>(table), ours.shape(table));
  }
  newer.write_labels("/events", "properties", ours.read_labels("/events"));
  newer.write<int>("/wellspring/format_version", {4});
  newer.close();
  EXPECT_INPUT_ERROR(Lheh5Reader{damaged}, "newer Wellspring");
}

TEST_F(EventFiles, InLesHouchesFormHoldEveryDigitAndKeepTextAsText) {
  write_sample(folder / "events.lhe", sample_of(3000), 700);
  std::string const text = test::read_file(folder / "events.lhe");
  EXPECT_THAT(text,
              HasSubstr("<init>\n2212 -2212 7000 4000 0 0 10042 10042 -4 2\n12.5 0.25 20 1\n"));
  EXPECT_THAT(text, HasSubstr("# ]]&gt; &lt;event&gt; &amp;"));
  EXPECT_THAT(text, HasSubstr("<weight id=\"a&lt;b&amp;&quot;c&quot;\">"));
  EXPECT_THAT(text, testing::EndsWith("</LesHouchesEvents>\n"));

  auto const events = arbitrary_events(2999, 1, 7);
  std::istringstream last{text.substr(text.find('\n', text.rfind("<event>")))};
  auto const numbers = [&](std::size_t count) {
    std::vector<double> values(count);
    for (double& value : values) last >> value;
    return values;
  };
  auto const& header = events.headers[0];
  EXPECT_THAT(numbers(6), ElementsAre(header.particle_count, header.process, events.weights[0] / 4,
                                      header.scale, header.alpha_qed, header.alpha_qcd));
  for (Particle const& line : events.view().particles(0)) {
    auto const& p = line.momentum;
    EXPECT_THAT(numbers(13),
                ElementsAre(line.id, static_cast<int>(line.status), line.mother1, line.mother2,
                            line.colour, line.anticolour, p.x, p.y, p.z, p.e, line.mass, 0, 9));
  }
  std::string const tag = "<wgt id=\"MUR0.5_MUF1\">";
  EXPECT_EQ(std::stod(text.substr(text.rfind(tag) + tag.size())), events.weights[1] / 4);

  write_sample(folder / "events.LHE.gz", sample_of(3000), 11);
  EXPECT_THAT(test::read_file(folder / "events.LHE.gz"), testing::StartsWith("\x1f\x8b"));
  gzFile packed = gzopen((folder / "events.LHE.gz").c_str(), "rb");
  std::string unpacked(text.size() + 1, '\0');
  unpacked.resize(gzfread(unpacked.data(), 1, unpacked.size(), packed));
  gzclose(packed);
  EXPECT_TRUE(unpacked == text);
}

}  // namespace
}  // namespace wellspring::physics
