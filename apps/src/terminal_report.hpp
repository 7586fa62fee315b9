#pragma once

#include <string>
#include <vector>

#include "wellspring/core/detail/stopwatch.hpp"
#include "wellspring/run/listener.hpp"

namespace wellspring::apps {

enum class Verbosity {
  /// The warnings alone.
  quiet,
  normal,
  /// Also the tables of iterations and subprocesses.
  verbose,
};

/// Prints a run's progress and results on stderr.
///
/// A warning is printed before the next line of progress, while the user can still stop the run,
/// and all warnings are printed last. So a short run prints each one once.
class TerminalReport final : public run::Listener {
 public:
  explicit TerminalReport(Verbosity verbosity);
  TerminalReport(TerminalReport const&) = delete;
  TerminalReport& operator=(TerminalReport const&) = delete;
  ~TerminalReport() override;

  void on_iteration(bases::Iteration const& iteration) override;
  void on_integrated(run::IntegrationSummary const& integration) override;
  void on_events(std::uint64_t done, std::uint64_t total) override;
  void on_resumed(std::uint64_t done) override;
  void on_warning(std::string const& warning) override;
  /// What a run did; and what it found, which is to be the last before the warnings.
  void print_work(run::Summary const& summary);
  void print_result(run::Summary const& summary);
  /// Of a conversion or a merge.
  void print_sample(run::Summary const& summary);
  void print_row(char const* label, std::string const& text);
  void print(std::string const& line);

 private:
  /// Whether the next line of progress is due.
  bool is_due();
  /// A line that stays is also kept on a terminal, where the others replace each other.
  void print_progress(std::string const& line, bool stays);
  void erase_progress();
  void print_new_warnings();

  bool quiet_, verbose_;
  bool is_terminal_;
  bool has_heading_ = false;
  bool shows_progress_ = false;
  std::vector<std::string> warnings_;
  std::size_t printed_warnings_ = 0;
  /// In seconds. It grows in a log, so that a long run leaves few lines.
  double interval_;
  std::uint64_t resumed_at_ = 0;
  Stopwatch since_start_;
  Stopwatch since_first_event_;
  Stopwatch since_progress_;
};

}  // namespace wellspring::apps
