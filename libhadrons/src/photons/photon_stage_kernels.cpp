#include <string>
#include <vector>

#include "photons/lepton_pair.hpp"
#include "wellspring/core/algorithms.hpp"
#include "wellspring/core/launch.hpp"
#include "wellspring/hadrons/detail/photons.hpp"
#include "wellspring/physics/event_check.hpp"

namespace wellspring::hadrons {
namespace {

namespace pdg = physics::pdg;
using physics::Particle;

constexpr Stage photon_stream{42};
/// An electron has under one on average, and the softest come last.
constexpr std::uint32_t max_photons_a_lepton = 10;

WS_INLINE bool is_final_lepton(Particle const& line) {
  return line.status == physics::Status::outgoing && pdg::is_charged_lepton(line.id);
}

struct CountRoom {
  physics::ConstEventsView events;
  Span<std::uint32_t> room;

  WS_HOST_DEVICE void operator()(std::size_t event) const {
    std::uint32_t lines = 0;
    for (Particle const& line : events.particles(event)) {
      lines += is_final_lepton(line) ? 1 + max_photons_a_lepton : 1;
    }
    room[event] = lines;
  }
};

struct RadiatePhotons {
  [[maybe_unused]] static constexpr int max_threads = 128;

  physics::ConstEventsView in;
  physics::EventsView out;
  Span<std::uint32_t const> offsets;
  /// Of the electron, the muon and the tau.
  double masses[3];
  bool radiates;
  std::uint64_t seed;
  /// The failed events, and the photons.
  std::uint64_t* counts;

  WS_HOST_DEVICE void operator()(std::size_t event) const {
    physics::EventHeader header = in.headers[event];
    header.first_particle = offsets[event];
    auto const given = in.particles(event);
    int const size = static_cast<int>(given.size());
    Particle* const lines = out.pool.data() + header.first_particle;
    for (int i = 0; i < size; ++i) lines[i] = given[i];
    for (std::size_t i = 0; i < in.weight_count; ++i) out.weights(event)[i] = in.weights(event)[i];

    int const photons = header.failed ? 0 : treat_leptons(header, given, lines);
    if (photons < 0) {
      for (int i = 0; i < size; ++i) lines[i] = given[i];
      header.failed = true;
      atomic_add(counts, 1);
    } else if (photons > 0) {
      header.particle_count += photons;
      atomic_add(counts + 1, photons);
    }
    out.headers[event] = header;
  }

  /// Returns the number of photons; -1 if a lepton cannot have its mass.
  WS_INLINE int treat_leptons(physics::EventHeader const& header, Span<Particle const> given,
                              Particle* lines) const {
    int const size = static_cast<int>(given.size());
    Rng rng{seed, photon_stream, header.random_key()};
    int end = size;
    for (int i = 0; i < size; ++i) {
      if (!is_final_lepton(given[i])) continue;
      int const partner = partner_of(given, i);
      if (partner < 0) continue;
      bool const is_charged = is_final_lepton(given[partner]);
      if (is_charged && partner < i) continue;
      LeptonPair pair{lines[i], lines[partner]};
      if (!pair.set_masses(mass_of(lines[i]), mass_of(lines[partner]))) return -1;
      Particle photon{.id = pdg::photon, .mother1 = given[i].mother1, .mother2 = given[i].mother2};
      int const limit = end + static_cast<int>(max_photons_a_lepton) * (is_charged ? 2 : 1);
      while (radiates && end < limit && pair.radiate(rng, photon.momentum)) lines[end++] = photon;
    }
    return end - size;
  }

  WS_INLINE double mass_of(Particle const& line) const {
    return is_final_lepton(line) ? masses[(pdg::magnitude(line.id) - pdg::electron) / 2]
                                 : line.mass;
  }

  WS_INLINE static bool are_siblings(Particle const& a, Particle const& b) {
    return b.status == physics::Status::outgoing && parent_resonance(a) == parent_resonance(b);
  }

  /// Among a lepton's siblings: its antiparticle, the n-th for the n-th; else its neutrino; else
  /// the other particle that gives the largest mass. -1 if there is none.
  WS_INLINE static int partner_of(Span<Particle const> lines, int lepton) {
    int const size = static_cast<int>(lines.size()), id = lines[lepton].id;
    int rank = 0;
    for (int i = 0; i < lepton; ++i) {
      rank += lines[i].id == id && are_siblings(lines[lepton], lines[i]) ? 1 : 0;
    }
    int partner = -1;
    double best = 0;
    for (int i = 0; i < size; ++i) {
      if (!are_siblings(lines[lepton], lines[i])) continue;
      if (lines[i].id == -id && rank-- == 0) return i;
      if (pdg::is_charged_lepton(lines[i].id)) continue;
      bool const is_its_neutrino = lines[i].id == (id > 0 ? -id - 1 : -id + 1);
      double const merit =
          is_its_neutrino ? infinity : dot(lines[lepton].momentum, lines[i].momentum);
      if (merit > best) best = merit, partner = i;
    }
    return partner;
  }
};

class PhotonStage final : public physics::EventStage {
 public:
  PhotonStage(Device const& device, SpeciesTable const& table, bool radiates, std::uint64_t seed)
      : device_{device}, kernel_{.radiates = radiates, .seed = seed} {
    for (int family = 0; family < 3; ++family) {
      int const id = pdg::electron + 2 * family;
      Species const* const lepton = table.find(id);
      if (lepton == nullptr) {
        throw InputError("the decay table lacks the lepton " + std::to_string(id));
      }
      kernel_.masses[family] = lepton->mass;
    }
  }

  std::string name() const override { return photons_name; }
  Effect effect() const override { return Effect::transforms; }

  void run(physics::EventBatch const& in, physics::EventBatch& out) override {
    offsets_.resize(in.size());
    launch(device_, in.size(), CountRoom{in.view(), offsets_.span()});
    out.resize(in.size(), exclusive_sum(device_, offsets_.span()), in.weight_count);
    kernel_.in = in.view();
    kernel_.out = out.view();
    kernel_.offsets = offsets_.span();
    kernel_.counts = counts_.data();
    launch(device_, in.size(), kernel_);
  }

  std::size_t bytes_per_event() const override { return sizeof(std::uint32_t); }
  void visit_totals(TotalsVisitor const& visit) override {
    wellspring::visit_totals(counts_, visit);
  }

  physics::StageReport report() const override {
    auto const counts = counts_.to_host();
    physics::StageReport report{counts[0], {{"photons", counts[1]}}};
    if (counts[0] > 0) {
      report.warnings.push_back(std::to_string(counts[0]) +
                                " events have a lepton pair that is too light for the leptons' "
                                "masses, and stay as partons. Raise cuts.mll_min.");
    }
    return report;
  }

 private:
  Device device_;
  RadiatePhotons kernel_;
  Buffer<std::uint32_t> offsets_{device_};
  Buffer<std::uint64_t> counts_{device_, std::vector<std::uint64_t>(2)};
};

}  // namespace

std::shared_ptr<physics::EventStage> make_photon_stage(Device const& device,
                                                       SpeciesTable const& table, bool radiates,
                                                       std::uint64_t seed) {
  return std::make_shared<PhotonStage>(device, table, radiates, seed);
}

}  // namespace wellspring::hadrons
