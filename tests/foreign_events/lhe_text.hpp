#pragma once

#include <fmt/core.h>
#include <zlib.h>

#include <string>
#include <string_view>

namespace wellspring::test {

/// u u~ > Z > e- e+, at rest.
inline std::string const drell_yan =
    "2 -1 0 0 501 0 0 0 45 45 0 0 9\n"
    "-2 -1 0 0 0 501 0 0 -45 45 0 0 9\n"
    "23 2 1 2 0 0 0 0 0 90 90 0 9\n"
    "11 1 3 3 0 0 27 0 36 45 0 0 9\n"
    "-11 1 3 3 0 0 -27 0 -36 45 0 0 9\n";

struct EventText {
  std::string weight = "1";
  int process = 1;
  std::string lines = drell_yan;
  std::string attributes;
  std::string after;
  std::string scale = "90";

  std::string text() const {
    std::size_t count = 0;
    for (char const c : lines) count += c == '\n' ? 1 : 0;
    return fmt::format("<event{}>\n{} {} {} {} 0.0078 0.118\n{}{}</event>\n", attributes, count,
                       process, weight, scale, lines, after);
  }
};

struct FileText {
  std::string events;
  int strategy = -4;
  /// The lines of the processes.
  std::string processes = "1 0.01 1 1\n";
  std::string header;
  int pdf_id = 10042;

  std::string text() const {
    std::size_t count = 0;
    for (char const c : processes) count += c == '\n' ? 1 : 0;
    return fmt::format(
        "<LesHouchesEvents version=\"3.0\">\n<header>\n{0}</header>\n<init>\n"
        "2212 2212 6500 6500 0 0 {1} {1} {2} {3}\n{4}</init>\n{5}</LesHouchesEvents>\n",
        header, pdf_id, strategy, count, processes, events);
  }
};

inline void write_gzipped(std::string const& path, std::string const& contents) {
  gzFile file = gzopen(path.c_str(), "wb");
  gzfwrite(contents.data(), 1, contents.size(), file);
  gzclose(file);
}

}  // namespace wellspring::test
