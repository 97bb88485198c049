// What a module's launches and a replay's have in common.
#pragma once

#include <atomic>
#include <cstdint>

#include "runtime/api/boundary.h"
#include "runtime/api/printer.h"
#include "runtime/check/inspector.h"

namespace wavejit {

struct LaunchTotals {
  std::atomic<uint64_t> launches = 0;
  std::atomic<uint64_t> wave_instructions = 0;
  std::atomic<double> run_seconds = 0;
};

struct Runnable {
  Executor* executor;
  const Program& program;
  const Dispatch& dispatch;
  LaunchTotals& totals;
  check::Wording wording;
  const AddressSpace& memory;
  PrintBuffers print_buffers;
  check::Listener* listener = nullptr;  // It needs a checker.
};

// Applies the caller's options, and fills in `result` unless it is null. Gives the kernel's fault.
absl::StatusOr<std::optional<Fault>> RunLaunch(const Runnable& launch,
                                               const wavejit_launch_options& given,
                                               wavejit_launch_result* result);

struct Statistics : wavejit_statistics {
  Statistics(const Program& translated, const LaunchTotals& totals);

  ProgramStatistics program;
  std::vector<const char*> names;
};

}  // namespace wavejit
