#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "wellspring/physics/event.hpp"
#include "wellspring/physics/particle_id.hpp"

namespace wellspring::physics {

/// Values of ForeignOrigin::matching.
inline constexpr char const* powheg_matching = "POWHEG matching";
inline constexpr char const* unnamed_nlo_matching = "another program's NLO matching";

constexpr bool is_light_parton(int id) {
  return pdg::is_parton(id) && pdg::magnitude(id) != pdg::top;
}

/// What the run cards in another program's header say of its events. No standard covers this.
class OriginClues {
 public:
  /// Takes each line of the header in turn.
  void add(std::string_view line);

  /// As ForeignOrigin has it.
  std::string matching(std::size_t processes) const;
  /// POWHEG's number for its PDF, which it leaves out of <init>; 0 for none.
  int pdf_id() const { return pdf_id_; }
  /// Whether MadGraph's event_norm makes their mean something else than the cross section.
  bool weights_have_no_unit() const { return weights_have_no_unit_; }

 private:
  void add_madgraph_setting(std::string_view key, std::string_view value);

  std::string merging_;
  std::string subtracted_shower_;
  bool has_merging_cut_ = false;
  bool is_powheg_ = false;
  bool weights_have_no_unit_ = false;
  int pdf_id_ = 0;
};

/// One event's final state, as far as it tells what the sample was made for.
struct EventClue {
  bool is_valid = false, has_hadrons = false;
  /// The light partons of its collision, and a hash of all else.
  int jets = 0;
  std::uint64_t rest = 0;
};

/// Only the particles' ids, statuses and first mothers matter, and they may be in any order.
EventClue clue_of(std::vector<Particle> const& lines);

/// What the events themselves say: whether some are others with more jets, as in a sample that is
/// to be merged, and whether they are hadronised.
class EventClues {
 public:
  void add(EventClue const& clue);

  /// As ForeignOrigin has it.
  std::string matching() const;

 private:
  /// For a hash of all else in an event, how many light partons its collision gave.
  std::unordered_map<std::uint64_t, int> jets_beside_;
  bool overlap_ = false;
  bool has_hadrons_ = false;
};

}  // namespace wellspring::physics
