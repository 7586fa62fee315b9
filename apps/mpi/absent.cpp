#include "ranks.hpp"

namespace wellspring::apps {

std::unique_ptr<Ranks> join_ranks() {
  throw InputError(
      "this build has no MPI, so each rank would make the whole run; build with MPI, or give "
      "--no-mpi if each has a run of its own");
}

}  // namespace wellspring::apps
