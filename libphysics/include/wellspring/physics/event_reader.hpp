#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "wellspring/physics/event.hpp"
#include "wellspring/physics/sample_info.hpp"

namespace wellspring::physics {

enum class ReadFor {
  /// Another program's events get the colour tags and the scale that they lack, and a kind of event
  /// that cannot be showered is refused.
  shower,
  /// Their particles are only put in order.
  copy,
  /// The same, but a checksum that does not match is only noted, as `damage()`.
  check,
};

struct ReaderOptions {
  /// The threads that parse a large file; 0 takes every core.
  int threads = 0;
  /// False leaves HostEvents::tags empty, which saves time.
  bool keeps_tags = true;
  /// True spares our own Les Houches files of hard events their first pass. As in HDF5, damage may
  /// then be found only with the last event. So are the overweights, and the warnings that follow
  /// the events, which `event_warnings` gives.
  bool reads_once = false;
};

/// What reading one event has shown. Events are read on many threads, and judged in their order.
struct EventFindings {
  /// Its line or row in the file.
  std::uint64_t place = 0;
  /// The nominal one, as the file spells it.
  double weight = 0;
  /// Why it is damaged; empty if it is not.
  std::string fault = {};
  bool has_remnants = false, lacks_scale = false;
  bool has_colour_tags = false, has_several_flows = false;
};

/// What a first pass over a file finds of its weights.
struct Normalisation {
  /// For each process, what turns its weights into pb.
  std::vector<double> factors;
  /// Empty if there is nothing to say.
  std::string warning;
  bool contradicts_header = false;
};

/// Streams the events of a file, ours or another program's, in fixed memory.
///
/// Whatever the file's convention, weights come out in pb, and the cross section is their sum over
/// the sum of trials.
class EventReader {
 public:
  static constexpr std::size_t max_particles = 32767;
  static constexpr std::size_t max_weights = 10000;
  static constexpr std::size_t max_processes = 10000;

  virtual ~EventReader() = default;

  /// "LHEH5", "Les Houches", "HepMC3" or "HepMC2".
  char const* format() const { return format_; }
  SampleInfo const& sample() const { return sample_; }
  Overweights const& overweights() const { return overweights_; }
  /// What a user must be told before the first event: the warnings that the file holds, and those
  /// that reading it raises. One sentence each.
  std::vector<std::string> const& file_warnings() const { return sample_.warnings; }
  /// What the file has that is not read, and that a copy of it therefore lacks.
  std::vector<std::string> const& omissions() const { return omissions_; }
  /// The warnings that say that the file contradicts itself, or is cut off.
  std::vector<std::string> const& file_faults() const { return file_faults_; }

  /// With ReadFor::check, and after the last event: how the file fails its checksums, if it does.
  std::string const& damage() const { return damage_; }
  /// Throws InputError, unless the file is read to be checked.
  void report_damage(std::string const& damage);

  /// The next `count` events; fewer at the end of the file, and then none.
  ///
  /// Another program's events are numbered by their place, from 0, and get our order of entries.
  /// A damaged event keeps its number and weights, and is marked `failed`.
  virtual HostEvents read(std::size_t count) = 0;

  /// Of the nominal weights read so far, as the file spells them.
  double sum_of_weights() const { return sum_of_weights_; }
  /// What a user must be told of the events read so far. One sentence each.
  std::vector<std::string> event_warnings() const;
  /// Among the events read so far. Those that the file itself marks as failed do not count.
  std::uint64_t damaged_events() const { return damaged_events_ + damaged_elsewhere_; }

 protected:
  EventReader(std::string path, char const* format, ReadFor purpose);

  void warn(std::string const& warning);
  void take(Normalisation found);
  /// Notes what another generator's events were made for, unless that is known already.
  void take_matching(std::string const& matching);
  /// For a text file that ends between events, without its last line.
  void note_missing_end(std::string const& last_line);
  static void append(EventHeader header, std::vector<Particle> const& lines, HostEvents& events);
  /// Makes another program's event fit for the shower, or finds it damaged. Returns each particle's
  /// new place, from 1, or 0 if it is gone; or nothing if they have not moved.
  std::vector<std::int16_t> adopt(EventHeader& header, std::vector<Particle>& lines,
                                  EventFindings& found) const;
  /// Counts the findings of the next event, which has its number, and marks it if it is damaged.
  /// Throws InputError for one that shows that the file cannot be showered.
  void judge(EventHeader& header, EventFindings const& found);
  /// Such as "line 12".
  virtual std::string name_of_place(std::uint64_t place) const;

  std::string path_;
  SampleInfo sample_;
  Overweights overweights_;
  /// Empty if the weights are in pb already.
  std::vector<double> factors_;
  std::vector<std::string> omissions_, late_warnings_;
  double sum_of_weights_ = 0;
  /// Events that other readers have found damaged, and have named in `late_warnings_`.
  std::uint64_t damaged_elsewhere_ = 0;
  char const* format_;

 private:
  ReadFor purpose_;
  std::vector<std::string> file_faults_;
  std::string damage_;
  std::uint64_t damaged_events_ = 0;
  std::vector<std::string> first_damages_;
  std::uint64_t events_without_scale_ = 0, events_with_remnants_ = 0;
  bool has_seen_colour_tags_ = false;
};

/// The ForeignOrigin::matching of events that differ only in their number of jets.
inline constexpr char const* overlapping_jets = "merging of several jet multiplicities";

/// What a hard event has besides the light partons of its collision, as a hash; and how many of
/// those it has.
using FinalState = std::pair<std::uint64_t, int>;
std::set<FinalState> final_states_of(HostEvents const& events);

/// Why a shower of another generator's events is known to give a wrong result, and the way out.
/// These are two sentences. Empty if it is not.
std::string reason_not_to_shower(SampleInfo const& sample);
/// Whether nothing is known of the events but that they are for CKKW-L, or have several
/// multiplicities.
bool is_tree_level(ForeignOrigin const& origin);

/// Opens an LHEH5 2, Les Houches or HepMC file, plain or gzipped. The contents decide, and not
/// the name. Throws InputError for a file that cannot be used, such as one that is cut off.
/// Damage in the tables of an LHEH5 file may be found only with the last event.
std::unique_ptr<EventReader> open_event_file(std::string const& path,
                                             ReadFor purpose = ReadFor::shower,
                                             ReaderOptions const& options = {});

}  // namespace wellspring::physics
