// Gives our events to Pythia, and prints what it made of them as JSON.
// Usage: hadronise EVENTS COUNT SETTINGS [HEPMC3_OUTPUT]

#include <Pythia8/Pythia.h>
#include <Pythia8Plugins/HepMC3.h>
#include <Pythia8Plugins/LHAHDF5v2.h>

#include <cstdio>
#include <memory>
#include <string>
#include <vector>

int main(int argc, char** argv) try {
  std::vector<std::string> const arguments{argv + 1, argv + argc};
  std::string const& path = arguments.at(0);
  int const count = std::stoi(arguments.at(1));

  Pythia8::Pythia pythia;
  if (!pythia.readFile(arguments.at(2))) return 1;
  std::unique_ptr<HighFive::File> file;
  if (path.ends_with(".h5")) {
    file = std::make_unique<HighFive::File>(path, HighFive::File::ReadOnly);
    pythia.readString("Beams:frameType = 5");
    pythia.setLHAupPtr(std::make_shared<Pythia8::LHAupH5v2>(file.get(), 0, count, true));
  } else {
    pythia.readString("Beams:frameType = 4");
    pythia.settings.word("Beams:LHEF", path);
  }
  if (!pythia.init()) return 1;
  std::unique_ptr<Pythia8::Pythia8ToHepMC> output;
  if (arguments.size() > 3) output = std::make_unique<Pythia8::Pythia8ToHepMC>(arguments[3]);

  int done = 0, hadrons = 0, partons = 0;
  for (int tried = 0; tried < count; ++tried) {
    if (!pythia.next()) continue;
    ++done;
    for (int i = 0; i < pythia.event.size(); ++i) {
      if (!pythia.event[i].isFinal()) continue;
      hadrons += pythia.event[i].isHadron() ? 1 : 0;
      partons += pythia.event[i].isParton() ? 1 : 0;
    }
    if (output) output->writeNextEvent(pythia);
  }
  pythia.stat();
  constexpr double pb_per_mb = 1e9;
  std::printf(
      "\n{\"events\": %d, \"read\": %ld, \"hadrons\": %d, \"partons\": %d, \"pb\": %.9g, "
      "\"error\": %.9g}\n",
      done, pythia.info.nSelected(), hadrons, partons, pb_per_mb * pythia.info.sigmaGen(),
      pb_per_mb * pythia.info.sigmaErr());
} catch (std::exception const& error) {
  std::fprintf(stderr, "hadronise: %s\n", error.what());
  return 1;
}
