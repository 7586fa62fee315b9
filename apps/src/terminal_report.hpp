#pragma once

#include <string>
#include <vector>

#include "wellspring/core/stopwatch.hpp"
#include "wellspring/run/listener.hpp"

namespace wellspring::apps {

/// Prints a run's progress and results on stderr. When quiet, it prints the warnings alone.
///
/// A warning is printed before the next line of progress, while the user can still stop the run,
/// and all warnings are printed last. So a run with no progress to show prints each one once.
class TerminalReport final : public run::Listener {
 public:
  explicit TerminalReport(bool quiet);
  TerminalReport(TerminalReport const&) = delete;
  TerminalReport& operator=(TerminalReport const&) = delete;
  ~TerminalReport() override;

  void on_iteration(bases::Iteration const& iteration) override;
  void on_integrated(run::IntegrationSummary const& integration) override;
  void on_events(std::uint64_t done, std::uint64_t total) override;
  void on_resumed(std::uint64_t done) override;
  void on_warning(std::string const& warning) override;
  void print_summary(run::Summary const& summary);
  /// Of a conversion or a merge.
  void print_sample(run::Summary const& summary);
  void print_row(char const* label, std::string const& text);
  void print(std::string const& line);

 private:
  void erase_progress();
  void print_new_warnings();

  bool quiet_;
  bool is_terminal_;
  bool has_heading_ = false;
  bool shows_progress_ = false;
  std::vector<std::string> warnings_;
  std::size_t printed_warnings_ = 0;
  /// In seconds. It grows in a log, so that a long run leaves few lines.
  double interval_;
  std::uint64_t resumed_at_ = 0;
  Stopwatch since_first_event_;
  Stopwatch since_progress_;
};

}  // namespace wellspring::apps
