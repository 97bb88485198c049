#pragma once

#include <sys/types.h>

#include <cstdint>
#include <functional>

#include "absl/status/statusor.h"

namespace wavejit::cli::bench {

// One checked run.
struct Sample {
  double run_seconds = 0;
  uint64_t wave_instructions = 0;
  double decode_seconds = 0;  // This and the next are totals so far.
  double compile_seconds = 0;
};

// A child process that runs a workload on demand. It starts with no native code, so its first run
// is cold, and a crash in it ends nothing else.
class Worker {
 public:
  using Step = std::function<absl::StatusOr<Sample>()>;

  // Only the child calls `step`, so what it changes stays there.
  explicit Worker(const Step& step);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  // Not to be called again after an error.
  absl::StatusOr<Sample> Run();

 private:
  int socket_ = -1;
  pid_t child_ = -1;
};

}  // namespace wavejit::cli::bench
