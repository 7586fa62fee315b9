#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "wellspring/core/detail/hdf5.hpp"
#include "wellspring/physics/sample_info.hpp"

// The tables of LHEH5 2.0 (Bothmann et al., arXiv:2309.13154), and our group beside them.
namespace wellspring::physics::lheh5 {

/// Version 2.0.0 holds unitWeight in GeV^-2, and its readers convert with this very number.
inline constexpr double pb_gev2 = 3.89379656e8;

struct InitRow {
  double beam[2], energy[2], pdf_group[2], pdf_set[2], strategy, processes;
};

struct ProcessRow {
  double id, lo_particles, nlo_particles, cross_section, error, unit_weight;
};

/// The weights follow it, the nominal one first.
struct EventRow {
  double process, particles, start, trials, scale, fscale, rscale, alpha_qed, alpha_qcd;
};

struct ParticleRow {
  double id, status, mother1, mother2, colour, anticolour, x, y, z, e, mass, lifetime, spin;
};

template <class Row>
inline constexpr std::size_t columns = sizeof(Row) / sizeof(double);

/// The entries of /wellspring/checksums. The first three are the large tables, in the file's order.
enum Part : std::size_t { numbers, events, particles, run, part_count };

/// The datasets of /wellspring that hold a sample's keys, and format_version. A value is a text, or
/// a whole number. Throws InputError.
std::vector<std::string> key_names(Hdf5File const& file);

/// Of all that a file says about its run, with the numbers of its first and last event.
std::uint32_t run_checksum(Hdf5File const& file, NumberRange const& ends);

}  // namespace wellspring::physics::lheh5
