// The C++ bindings are gone from the standard, and would need a library of their own.
#define OMPI_SKIP_MPICXX
#define MPICH_SKIP_MPICXX
#include <fmt/core.h>
#include <mpi.h>
#include <sched.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "ranks.hpp"
#include "wellspring/core/detail/stopwatch.hpp"

// Any failure of MPI itself ends all ranks, by its default error handler.
namespace wellspring::apps {
namespace {

/// A failure's tag is `failure_tag` plus its exit status.
constexpr int data_tag = 0, failure_tag = 100;
/// MPI counts in int.
constexpr std::size_t most_a_call = 1 << 26;

class MpiCommunicator final : public Communicator {
 public:
  MpiCommunicator() {
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
    MPI_Comm_dup(MPI_COMM_WORLD, &failures_);
  }

  int rank() const override { return rank_; }
  int size() const override { return size_; }

  void combine(std::span<std::uint64_t> words, Combine how) override {
    in_pieces(words, [&](std::uint64_t* data, int count, MPI_Request* request) {
      MPI_Iallreduce(MPI_IN_PLACE, data, count, MPI_UINT64_T,
                     how == Combine::add ? MPI_SUM : MPI_MAX, MPI_COMM_WORLD, request);
    });
  }

  void send(int to, std::span<std::byte const> bytes) override {
    in_pieces(bytes, [&](std::byte const* data, int count, MPI_Request* request) {
      MPI_Isend(data, count, MPI_BYTE, to, data_tag, MPI_COMM_WORLD, request);
    });
  }

  void receive(int from, std::span<std::byte> bytes) override {
    in_pieces(bytes, [&](std::byte* data, int count, MPI_Request* request) {
      MPI_Irecv(data, count, MPI_BYTE, from, data_tag, MPI_COMM_WORLD, request);
    });
  }

  /// Waits for all ranks, any of which may still fail.
  void close() {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    wait(request);
    MPI_Comm_free(&failures_);
  }

  void report_failure(int status, std::string const& message) {
    MPI_Send(message.data(), static_cast<int>(message.size()), MPI_CHAR, 0, failure_tag + status,
             failures_);
  }

 private:
  template <class T, class Begin>
  void in_pieces(std::span<T> values, Begin const& begin) {
    for (std::size_t first = 0; first < values.size(); first += most_a_call) {
      MPI_Request request = MPI_REQUEST_NULL;
      begin(&values[first], static_cast<int>(std::min(most_a_call, values.size() - first)),
            &request);
      wait(request);
    }
  }

  /// No call blocks, so that the root hears of a rank that will never come.
  void wait(MPI_Request& request) {
    constexpr double eager_seconds = 0.02;
    for (Stopwatch const waited;;) {
      int is_done = 0;
      MPI_Test(&request, &is_done, MPI_STATUS_IGNORE);
      if (is_done != 0) return;
      if (rank_ == 0) throw_any_failure();
      if (waited.seconds() < eager_seconds) {
        std::this_thread::yield();
      } else {
        std::this_thread::sleep_for(std::chrono::microseconds{20});
      }
    }
  }

  void throw_any_failure() {
    int has_come = 0, length = 0;
    MPI_Status envelope;
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, failures_, &has_come, &envelope);
    if (has_come == 0) return;
    MPI_Get_count(&envelope, MPI_CHAR, &length);
    std::string text(length, '\0');
    MPI_Recv(text.data(), length, MPI_CHAR, envelope.MPI_SOURCE, envelope.MPI_TAG, failures_,
             MPI_STATUS_IGNORE);
    text = fmt::format("on rank {}: {}", envelope.MPI_SOURCE, text);
    constexpr int bad_input = 2;
    if (envelope.MPI_TAG == failure_tag + bad_input) throw InputError(text);
    throw Error(text);
  }

  int rank_ = 0, size_ = 1;
  MPI_Comm failures_ = MPI_COMM_NULL;
};

class MpiRanks final : public Ranks {
 public:
  MpiRanks() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    communicator_ = std::make_shared<MpiCommunicator>();
    team_ = Team{communicator_};
    look_at_node();
  }

  Team team() const override { return team_; }

  Device device(DeviceChoice choice, int threads) const override {
    return Device::for_process(choice, threads > 0 ? threads : own_cores_, place_on_node_,
                               ranks_on_node_);
  }

  void finish() override {
    communicator_->close();
    MPI_Finalize();
  }

  void hand_over(int status, std::string const& message) override {
    if (team_.is_root()) return;
    communicator_->report_failure(status, message);
    // The root answers after its batch, by ending all ranks. If it is stuck, this rank does.
    constexpr double patience = 60;
    for (Stopwatch const waited; waited.seconds() < patience;) {
      int ignored = 0;
      MPI_Iprobe(0, data_tag, MPI_COMM_SELF, &ignored, MPI_STATUS_IGNORE);  // lets MPI work
      std::this_thread::sleep_for(std::chrono::milliseconds{10});
    }
    std::fprintf(stderr, "error: on rank %d: %s\n", team_.rank(), message.c_str());
    abort(status);
  }

  void abort(int status) override { MPI_Abort(MPI_COMM_WORLD, status); }

 private:
  void look_at_node() {
    MPI_Comm node = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &place_on_node_);
    MPI_Comm_size(node, &ranks_on_node_);
    cpu_set_t own{};
    sched_getaffinity(0, sizeof own, &own);
    std::vector<cpu_set_t> all(ranks_on_node_);
    MPI_Allgather(&own, sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE, node);
    MPI_Comm_free(&node);
    auto const sharing =
        std::ranges::count_if(all, [&](cpu_set_t const& other) { return CPU_EQUAL(&own, &other); });
    own_cores_ = std::max(1, CPU_COUNT(&own) / static_cast<int>(sharing));
  }

  std::shared_ptr<MpiCommunicator> communicator_;
  Team team_;
  int place_on_node_ = 0, ranks_on_node_ = 1, own_cores_ = 1;
};

}  // namespace

std::unique_ptr<Ranks> join_ranks() { return std::make_unique<MpiRanks>(); }

}  // namespace wellspring::apps
