#include "event_files/formats.hpp"

namespace wellspring::physics {
namespace {

[[noreturn]] void refuse(char const* verb, std::string const& path) {
  throw InputError(std::string{"cannot "} + verb + " '" + path +
                   "': this build has no HepMC3. Install that library (libhepmc3-dev on Debian, "
                   "hepmc3 on conda-forge), and build again");
}

}  // namespace

bool has_hepmc3() { return false; }

std::unique_ptr<EventWriter> make_hepmc_writer(TextTarget const& target) {
  refuse("write", target.path);
}

std::unique_ptr<EventReader> make_hepmc_reader(std::string const& path, ReadFor /*purpose*/) {
  refuse("read", path);
}

}  // namespace wellspring::physics
