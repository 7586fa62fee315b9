#include "ranks.hpp"

#include <cstdlib>
#include <string_view>

namespace wellspring::apps {

// Starting MPI takes longer than many a run, so it is left alone unless there is a launcher.
bool is_one_of_several() {
  for (char const* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}) {
    if (char const* const size = std::getenv(name)) return std::string_view{size} != "1";
  }
  char const* const tasks = std::getenv("SLURM_STEP_NUM_TASKS");
  return std::getenv("PMIX_RANK") != nullptr &&
         (tasks == nullptr || std::string_view{tasks} != "1");
}

}  // namespace wellspring::apps
