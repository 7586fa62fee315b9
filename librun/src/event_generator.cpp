#include "wellspring/run/event_generator.hpp"

#include <atomic>
#include <future>
#include <mutex>
#include <utility>

#include "bookkeeping.hpp"
#include "chain/chain.hpp"
#include "source/hard_events.hpp"

namespace wellspring::run {
namespace {

/// Small enough that the first event comes soon, and that several generators share a GPU.
std::size_t batch_size(Options const& options, std::size_t bytes_per_event) {
  if (options.batch > 0) return options.batch;
  std::size_t const usual = options.device.is_gpu() ? 1 << 16 : 256 * options.device.concurrency();
  // The caller holds one batch while the next is made.
  return std::min(usual, (events_that_fit(options.device, bytes_per_event) + 1) / 2);
}

HardProcess open_process(bases::Grid const& grid, std::string const& grid_path,
                         std::vector<std::string> const& changes, Options options) {
  options.listener = nullptr;  // it would be called from our own thread
  return process_of_grid(grid, grid_path, changes, options);
}

Chain chain_for(HardProcess const& process, physics::SampleInfo const& hard, std::uint64_t seed,
                Options const& options) {
  Card const& card = process.card();
  return make_chain(card, hard, card.shower_enabled ? shower_pdf(card, hard.beams) : std::nullopt,
                    seed, options);
}

}  // namespace

class EventGenerator::Implementation {
 public:
  Implementation(bases::Grid const& grid, std::string const& grid_path, Options const& options,
                 std::vector<std::string> const& changes, std::uint64_t first_event)
      : device_{options.device},
        seed_{options.seed.value_or(grid.seed)},
        process_{open_process(grid, grid_path, changes, options)},
        source_{process_,
                grid,
                seed_,
                {.first = first_event},
                options,
                [this] {
                  if (is_closing_) throw Error("the generator is closed");
                }},
        chain_{chain_for(process_, source_.sample(), seed_, options)},
        workspace_{device_},
        hard_{device_} {
    batch_size_ = batch_size(options, chain_.bytes_per_event(chain_.describe(source_.sample())));
    sample_ = chain_.begin(source_.sample(), source_, batch_size_, workspace_, seconds_);
    if (options.listener != nullptr) {
      for (auto const& warning : warnings()) options.listener->on_warning(warning);
    }
    begin_batch();
  }

  Implementation(Implementation const&) = delete;
  Implementation& operator=(Implementation const&) = delete;
  ~Implementation() { is_closing_ = true; }

  physics::SampleInfo const& sample() const { return sample_; }

  Event next() {
    std::scoped_lock const lock{mutex_};
    if (handed_out_ == singles_.size()) {
      singles_ = take_batch(Form::on_host).copy;
      handed_out_ = 0;
    }
    auto const particles = singles_.view().particles(handed_out_);
    auto const weights = singles_.view().weights(handed_out_);
    Event event{singles_.headers[handed_out_++],
                {particles.begin(), particles.end()},
                {weights.begin(), weights.end()}};
    event.header.first_particle = 0;
    return event;
  }

  physics::EventBatch next_batch() {
    std::scoped_lock const lock{mutex_};
    return take_batch(Form::on_device).events;
  }

  std::vector<std::string> warnings() const {
    std::scoped_lock const lock{mutex_};
    auto all = sample_.warnings;
    all.insert(all.end(), batch_warnings_.begin(), batch_warnings_.end());
    return all;
  }

 private:
  enum class Form { on_device, on_host };

  struct Made {
    physics::EventBatch events;
    /// If they were taken for single events.
    physics::HostEvents copy = {};
    /// About this batch and all before it.
    std::vector<std::string> warnings = {};
  };

  Made make(std::uint64_t first) {
    device_.bind_thread();
    Made made{physics::EventBatch{device_}};
    source_.make({first, batch_size_, first + batch_size_}, hard_);
    std::swap(made.events, chain_.run(hard_, source_, workspace_, seconds_));
    made.warnings = source_.statistics().warnings;
    for (auto const& [name, report] : chain_.reports())
      add_warnings(report.warnings, made.warnings);
    device_.synchronize();
    return made;
  }

  void begin_batch() {
    making_ = std::async(std::launch::async, [this, first = next_number_] { return make(first); });
    next_number_ += batch_size_;
  }

  /// The copy comes before the next batch is begun, or it would wait for that in the stream.
  Made take_batch(Form form) {
    if (failure_) std::rethrow_exception(failure_);
    try {
      Made made = making_.get();
      batch_warnings_ = std::move(made.warnings);
      if (form == Form::on_host) made.copy = made.events.to_host();
      begin_batch();
      return made;
    } catch (...) {
      failure_ = std::current_exception();
      throw;
    }
  }

  Device device_;
  std::size_t batch_size_ = 0;
  std::uint64_t seed_;
  std::atomic<bool> is_closing_ = false;

  // After the constructor, only the thread that makes a batch changes these.
  HardProcess process_;
  HardEvents source_;
  Chain chain_;
  ChainWorkspace workspace_;
  Chain::Seconds seconds_;
  physics::SampleInfo sample_;
  physics::EventBatch hard_;

  mutable std::mutex mutex_;
  /// Counted from the first event.
  std::uint64_t next_number_ = 0;
  physics::HostEvents singles_;
  std::size_t handed_out_ = 0;
  std::vector<std::string> batch_warnings_;
  std::exception_ptr failure_;
  std::future<Made> making_;  // last, so that its destructor waits before the rest goes
};

EventGenerator::EventGenerator(std::string const& grid_path, Options const& options,
                               std::vector<std::string> const& changes, std::uint64_t first_event) {
  check_options(options);
  if (first_event > max_event_number) {
    throw InputError("the first event is number " + std::to_string(first_event) +
                     "; the limit is " + std::to_string(max_event_number));
  }
  options.device.bind_thread();
  implementation_ = std::make_unique<Implementation>(bases::load_grid(grid_path), grid_path,
                                                     options, changes, first_event);
}

EventGenerator::EventGenerator(EventGenerator&&) noexcept = default;
EventGenerator& EventGenerator::operator=(EventGenerator&&) noexcept = default;
EventGenerator::~EventGenerator() = default;

physics::SampleInfo const& EventGenerator::sample() const { return implementation_->sample(); }
Event EventGenerator::next() { return implementation_->next(); }
physics::EventBatch EventGenerator::next_batch() { return implementation_->next_batch(); }
std::vector<std::string> EventGenerator::warnings() const { return implementation_->warnings(); }

}  // namespace wellspring::run
