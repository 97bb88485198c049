#pragma once

#include <functional>
#include <memory>
#include <string>

#include "runtime/check/heap.h"
#include "runtime/check/listener.h"
#include "runtime/check/options.h"
#include "runtime/check/report.h"
#include "runtime/exec/executor.h"

namespace wavejit::check {

// How a launch's owner would put things for a person.
struct Wording {
  std::string kernel;
  std::function<std::string(uint64_t address)> place;  // As in "at offset 4 of argument 1".
  std::function<std::string(uint64_t pc)> source;      // Empty if it is not known.
  bool allows_copies = false;  // Whether the kernel may be the runtime's, copying unwritten memory.
  const Heap* heap = nullptr;
};

// Launches under the checks, the profile and the trace that are on, and adds to the report.
absl::StatusOr<LaunchResult> Inspect(Executor& executor, const Program& program,
                                     const Dispatch& dispatch, LaunchOptions launch,
                                     const Options& options, const Wording& wording, Report& report,
                                     Listener* listener = nullptr);

absl::Status Validate(const Options& options);

}  // namespace wavejit::check
