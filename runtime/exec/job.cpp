#include "runtime/exec/job.h"

namespace wavejit {

Job::Job(const Program& program, const Dispatch& dispatch, const LaunchOptions& options)
    : program(program), dispatch(dispatch), options(options) {
  for (size_t i = 0; i < 3; ++i) {
    groups[i] = (dispatch.grid[i] + dispatch.block[i] - 1) / dispatch.block[i];
    total_groups *= groups[i];
  }
  if (options.poll) next_poll = std::chrono::steady_clock::now() + kPollInterval;
}

void Job::Poll() {
  if (!options.poll || std::this_thread::get_id() != launcher || Cancelled()) return;
  if (std::chrono::steady_clock::now() < next_poll) return;
  cancelled_by_poll = options.poll();
  next_poll = std::chrono::steady_clock::now() + kPollInterval;
}

bool Job::Cancelled() const {
  return cancelled_by_poll.load(std::memory_order_relaxed) ||
         (options.control != nullptr && options.control->cancel.load(std::memory_order_relaxed));
}

}  // namespace wavejit
