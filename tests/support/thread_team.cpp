#include "support/thread_team.hpp"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <future>
#include <map>
#include <mutex>

namespace wellspring::test {
namespace {

struct Post {
  std::mutex mutex;
  std::condition_variable has_come;
  std::map<std::pair<int, int>, std::deque<std::vector<std::byte>>> messages;
};

class ThreadCommunicator final : public Communicator {
 public:
  ThreadCommunicator(Post& post, int rank, int size) : post_{post}, rank_{rank}, size_{size} {}

  int rank() const override { return rank_; }
  int size() const override { return size_; }

  void combine(std::span<std::uint64_t> words, Combine how) override {
    for (int other = 0; other < size_; ++other) send(other, std::as_bytes(words));
    std::ranges::fill(words, 0);
    std::vector<std::uint64_t> theirs(words.size());
    for (int other = 0; other < size_; ++other) {
      receive(other, std::as_writable_bytes(std::span{theirs}));
      for (std::size_t i = 0; i < words.size(); ++i) {
        words[i] = how == Combine::add ? words[i] + theirs[i] : std::max(words[i], theirs[i]);
      }
    }
  }

  void send(int to, std::span<std::byte const> bytes) override {
    std::scoped_lock const lock{post_.mutex};
    post_.messages[{rank_, to}].emplace_back(bytes.begin(), bytes.end());
    post_.has_come.notify_all();
  }

  void receive(int from, std::span<std::byte> bytes) override {
    std::unique_lock lock{post_.mutex};
    auto& waiting = post_.messages[{from, rank_}];
    post_.has_come.wait(lock, [&] { return !waiting.empty(); });
    if (waiting.front().size() != bytes.size()) throw Error("the ranks are out of step");
    std::ranges::copy(waiting.front(), bytes.begin());
    waiting.pop_front();
  }

 private:
  Post& post_;
  int rank_, size_;
};

}  // namespace

void run_on_ranks(int ranks, std::function<void(Team const&)> const& work) {
  Post post;
  std::vector<std::future<void>> threads(ranks);
  for (int rank = 0; rank < ranks; ++rank) {
    threads[rank] = std::async(std::launch::async, [&, rank] {
      work(Team{std::make_shared<ThreadCommunicator>(post, rank, ranks)});
    });
  }
  for (auto& thread : threads) thread.get();
}

}  // namespace wellspring::test
