#include <string>
#include <vector>

#include "clusters/model.hpp"
#include "decays/decay_clusters.hpp"
#include "decays/generation.hpp"
#include "decays/record_writing.hpp"
#include "room.hpp"
#include "wellspring/core/algorithms.hpp"
#include "wellspring/core/launch.hpp"
#include "wellspring/hadrons/detail/decays.hpp"

namespace wellspring::hadrons {
namespace {

/// Counts each event's lines, and gives a last 0 for the total.
struct CountLines {
  physics::ConstEventsView events;
  Span<std::uint32_t> counts;

  WS_HOST_DEVICE void operator()(std::size_t event) const {
    counts[event] = event < events.size() ? events.headers[event].particle_count : 0;
  }
};

/// Marks the events of particles that are still to decay.
struct GiveUp {
  DecayTreeView tree;
  Span<std::uint32_t const> parents;
  std::uint32_t first_parent;

  WS_HOST_DEVICE void operator()(std::size_t index) const {
    tree.failures[tree.nodes[first_parent + parents[index]].event] = 1;
  }
};

/// Keeps the contents. The margin spares later batches another allocation.
template <class T>
void make_room(Buffer<T>& buffer, std::size_t size) {
  if (size > buffer.size()) buffer.grow(size + size / 8);
}

class DecayStage final : public physics::EventStage {
 public:
  DecayStage(Device const& device, SpeciesTable const& table, double stable_ctau_mm,
             physics::Beams const& beams, std::uint64_t seed)
      : device_{device},
        clusters_{device, clusters_in_decays(), table},
        tree_{.table = clusters_.view().table, .stable_ctau_mm = stable_ctau_mm, .seed = seed},
        table_hash_{table.hash()},
        bytes_per_event_{bytes_for(beams, 16'000, 90'000)} {}

  std::string name() const override { return decays_name; }
  Effect effect() const override { return Effect::transforms; }

  void describe(physics::SampleInfo& sample) const override {
    sample.provenance->notes["decay_table_hash"] = std::to_string(table_hash_);
  }

  void run(physics::EventBatch const& in, physics::EventBatch& out) override {
    start_trees(in);
    while (add_generation()) {
    }
    write_record(in, out);
  }

  std::size_t bytes_per_event() const override { return bytes_per_event_; }
  void visit_totals(TotalsVisitor const& visit) override {
    wellspring::visit_totals(failed_events_, visit);
  }

  physics::StageReport report() const override {
    physics::StageReport report{.failed_events = failed_events_.read(0)};
    if (report.failed_events > 0) {
      report.warnings.push_back(
          std::to_string(report.failed_events) +
          " events are left without decays: a particle is too light for its channels, or the "
          "record would have over " +
          std::to_string(max_record_lines) + " lines");
    }
    return report;
  }

 private:
  void start_trees(physics::EventBatch const& in) {
    first_nodes_.resize(in.size() + 1);
    launch(device_, in.size() + 1, CountLines{in.view(), first_nodes_.span()});
    failures_.resize(in.size());
    failures_.zero();
    tree_.input = in.view();
    tree_.input_lines = exclusive_sum(device_, first_nodes_.span());
    tree_.first_nodes = first_nodes_.span();
    tree_.failures = failures_.span();
    generations_ = {0};
    open_generation(tree_.input_lines);
    launch(device_, tree_.input_lines, StartTrees{tree_, kinds_.span()});
  }

  void open_generation(std::size_t size) {
    std::size_t const end = generations_.back() + size;
    if (end >= UINT32_MAX) throw InputError("a batch has over 2^32 particles; use a smaller");
    generations_.push_back(static_cast<std::uint32_t>(end));
    make_room(nodes_, end);
    make_room(products_, end - tree_.input_lines);
    make_room(kinds_, size);
    tree_.nodes = nodes_.span();
    tree_.products = products_.span();
  }

  /// False if nothing is left to decay.
  bool add_generation() {
    // The longest chain of the built-in table has under 20.
    constexpr std::size_t max_generations = 100;
    std::uint32_t const first_parent = generations_[generations_.size() - 2];
    std::uint32_t const first_daughter = generations_.back();
    partition_.group(kinds_.span().subspan(0, first_daughter - first_parent), decay_kind_count);
    if (partition_.slots().empty()) return false;
    if (generations_.size() > max_generations) {
      launch(device_, partition_.slots().size(), GiveUp{tree_, partition_.slots(), first_parent});
      return false;
    }

    auto const parents = [&](DecayKind first, DecayKind end) {
      auto const& offsets = partition_.offsets();
      return partition_.slots().subspan(offsets[first], offsets[end] - offsets[first]);
    };
    auto const two_body = parents(narrow_pair, flat_triple);
    auto const many_body = parents(flat_triple, quark_pair);
    auto const partonic = parents(quark_pair, decay_kind_count);
    open_generation(two_body.size() * TwoBodyDecays::max_products +
                    many_body.size() * ManyBodyDecays::max_products +
                    partonic.size() * PartonicDecays::max_products);
    std::uint32_t used = 0;
    auto const decay = [&]<class Decays>(Decays const& decays, Span<std::uint32_t const> slots) {
      std::size_t const room = slots.size() * Decays::max_products;
      launch(device_, slots.size(),
             DecayParticles<Decays>{tree_, decays, slots, first_parent, first_daughter + used,
                                    kinds_.span().subspan(used, room)});
      used += static_cast<std::uint32_t>(room);
    };
    decay(TwoBodyDecays{}, two_body);
    decay(ManyBodyDecays{}, many_body);
    decay(PartonicDecays{clusters_.view()}, partonic);
    return true;
  }

  void write_record(physics::EventBatch const& in, physics::EventBatch& out) {
    std::size_t const count = generations_.size() - 1;
    make_room(kinds_, tree_.input_lines + std::size_t{1});
    auto const offsets = kinds_.span().subspan(0, tree_.input_lines + std::size_t{1});
    device_.zero(offsets.data() + tree_.input_lines, sizeof(std::uint32_t));
    for (std::size_t i = count; i-- > 0;) {
      launch(device_, generations_[i + 1] - generations_[i],
             CountDescendants{tree_, generations_[i], offsets});
    }
    std::size_t const lines = exclusive_sum(device_, offsets);
    if (lines > out.pool.size()) out.pool.resize(lines + lines / 16);
    out.resize(in.size(), lines, in.weight_count);
    launch(device_, in.size(), WriteHeaders{tree_, offsets, out.view(), failed_events_.data()});
    for (std::size_t i = 0; i < count; ++i) {
      launch(device_, generations_[i + 1] - generations_[i],
             WriteLines{tree_, generations_[i], offsets, out.view()});
    }
  }

  Device device_;
  ClusterModel clusters_;
  DecayTreeView tree_;
  std::uint64_t table_hash_;
  std::size_t bytes_per_event_;
  /// The first node of each generation, and last the number of all nodes.
  std::vector<std::uint32_t> generations_;
  Buffer<std::uint32_t> first_nodes_{device_}, kinds_{device_};
  Buffer<DecayNode> nodes_{device_};
  Buffer<Product> products_{device_};
  Buffer<std::uint8_t> failures_{device_};
  Buffer<std::uint64_t> failed_events_{device_, std::vector<std::uint64_t>{0}};
  Partition partition_{device_};
};

}  // namespace

std::shared_ptr<physics::EventStage> make_decay_stage(Device const& device,
                                                      SpeciesTable const& table,
                                                      double stable_ctau_mm,
                                                      physics::Beams const& beams,
                                                      std::uint64_t seed) {
  if (!(stable_ctau_mm >= 0)) throw InputError("hadrons.stable_ctau_mm must not be negative");
  return std::make_shared<DecayStage>(device, table, stable_ctau_mm, beams, seed);
}

}  // namespace wellspring::hadrons
