// Pythia 8 showers and hadronises our hard events, with no file in between. Usage: pythia [GRID]
#include <Pythia8/Pythia.h>

#include <cmath>
#include <cstdio>
#include <exception>
#include <memory>
#include <utility>

#include "wellspring/run/event_generator.hpp"

namespace {

using wellspring::run::EventGenerator;

class WellspringEvents final : public Pythia8::LHAup {
 public:
  explicit WellspringEvents(EventGenerator generator) : generator_{std::move(generator)} {}

  EventGenerator const& generator() const { return generator_; }

  bool setInit() override {
    auto const& sample = generator_.sample();
    setBeamA(sample.beams.id[0], sample.beams.energy[0], 0, sample.pdf_id);
    setBeamB(sample.beams.id[1], sample.beams.energy[1], 0, sample.pdf_id);
    setStrategy(-4);  // weights of either sign, whose mean is the cross section in pb
    int number = 0;
    for (auto const& process : sample.processes) {
      addProcess(++number, process.cross_section, process.error,
                 sample.unit_weight * sample.acceptance);
    }
    return true;
  }

  bool setEvent(int /*process*/) override {
    auto const event = generator_.next();
    auto const& header = event.header;
    setProcess(header.process, event.weights[0] * generator_.sample().acceptance, header.scale,
               header.alpha_qed, header.alpha_qcd);
    for (auto const& line : event.particles) {
      auto const& p = line.momentum;
      addParticle(line.id, static_cast<int>(line.status), line.mother1, line.mother2, line.colour,
                  line.anticolour, p.x, p.y, p.z, p.e, line.mass, 0, line.spin);
    }
    return true;
  }

 private:
  EventGenerator generator_;
};

}  // namespace

int main(int argc, char** argv) try {
  auto const events = std::make_shared<WellspringEvents>(
      EventGenerator{argc > 1 ? argv[1] : DEFAULT_GRID, {}, {"shower.enabled=false"}});
  Pythia8::Pythia pythia;
  pythia.readString("Beams:frameType = 5");
  pythia.readString("PartonLevel:MPI = off");
  pythia.readString("Print:quiet = on");
  pythia.setLHAupPtr(events);
  if (!pythia.init()) return 1;

  constexpr int count = 500;
  int done = 0, charged = 0;
  for (int i = 0; i < count; ++i) {
    if (!pythia.next()) continue;
    ++done;
    charged += pythia.event.nFinal(true);
  }

  for (auto const& warning : events->generator().warnings()) {
    std::printf("warning: %s\n", warning.c_str());
  }
  double const ours = events->generator().sample().cross_section;
  double const pythias = 1e9 * pythia.info.sigmaGen();  // from mb
  std::printf("%d of %d events hadronised, with %.1f charged particles each\n", done, count,
              static_cast<double>(charged) / done);
  std::printf("%.5g pb; Pythia reports %.5g pb\n", ours, pythias);
  return done == count && std::abs(pythias / ours - 1) < 0.01 ? 0 : 1;
} catch (std::exception const& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
