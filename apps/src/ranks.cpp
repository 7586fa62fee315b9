#include "ranks.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "wellspring/core/detail/text_input.hpp"

namespace wellspring::apps {
namespace {

bool is_set(char const* name) { return std::getenv(name) != nullptr; }

double number_in(char const* name) {
  char const* const value = std::getenv(name);
  return parse_real(trimmed(value != nullptr ? value : "")).value_or(0);
}

std::string shown(char const* name) {
  char const* const value = std::getenv(name);
  return std::string{name} + "=" + excerpt(value != nullptr ? value : "");
}

[[noreturn]] void refuse(Launch const& launch, char const* cause, char const* way_out) {
  throw InputError("this is one of several processes (" + launch.evidence + "), but " + cause +
                   ", so each would make the same run onto the same outputs. " + way_out +
                   "; or give --no-mpi if each has a run of its own");
}

}  // namespace

// Starting MPI takes longer than many a run, so it is left alone unless there is a launcher.
std::optional<Launch> find_launch() {
  // These come before Slurm's, which also describe the step in which an mpirun starts its daemons.
  for (char const* size : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "MV2_COMM_WORLD_SIZE"}) {
    if (!is_set(size)) continue;
    return number_in(size) > 1 ? std::optional{Launch{shown(size)}} : std::nullopt;
  }
  // Not SLURM_NTASKS, which a batch script has too, although it runs once.
  if (char const* const tasks = "SLURM_STEP_NUM_TASKS"; is_set(tasks)) {
    constexpr std::array managers{"PMIX_RANK", "PMI_RANK", "PMI_FD", "PMI_CONTROL_PORT"};
    if (number_in(tasks) <= 1) return std::nullopt;
    return Launch{shown(tasks), std::ranges::any_of(managers, is_set)};
  }
  // These launchers tell a process its rank alone.
  for (char const* rank : {"PMIX_RANK", "PMI_RANK", "PMI_ID"}) {
    if (is_set(rank)) return Launch{shown(rank), true, number_in(rank) > 0};
  }
  return std::nullopt;
}

std::unique_ptr<Ranks> join_ranks_of(Launch const& launch) {
  if (!launch.has_process_manager) {
    refuse(launch, "srun gives them no PMI to find each other by",
           "Use srun --mpi=pmix, srun --mpi=pmi2 or mpirun");
  }
  auto ranks = join_ranks();
  if (launch.is_surely_several && ranks->team().is_alone()) {
    ranks->finish();
    refuse(launch, "their launcher does not suit the MPI library of this build",
           "Use that library's mpirun, or an srun --mpi that it supports");
  }
  return ranks;
}

}  // namespace wellspring::apps
