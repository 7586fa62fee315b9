#pragma once

namespace wellspring::apps {

/// From now on, SIGTERM and SIGINT only ask the run to stop. A second SIGINT, a second or more
/// after the first signal, ends the program at once.
void catch_stop_signals();
bool was_asked_to_stop();

}  // namespace wellspring::apps
