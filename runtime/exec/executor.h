#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "absl/status/statusor.h"
#include "jit/engine/program.h"
#include "lib/machine/address_space.h"
#include "lib/machine/fault.h"
#include "runtime/exec/dispatch.h"

namespace wavejit {

class Bounds;
class Observer;
struct Group;

// Shared with other threads while a launch runs.
struct LaunchControl {
  std::atomic<bool> cancel = false;
  std::atomic<uint64_t> finished_groups = 0;
};

struct LaunchOptions {
  unsigned threads = 0;  // 0 is one for each core that the process may use.
  Tier tier = Tier::kAuto;
  std::optional<uint64_t> max_instructions;
  LaunchControl* control = nullptr;
  std::function<bool()> poll;  // Runs now and then on the calling thread. True cancels.
  // A wave's message, on the wave's thread. An error is that wave's fault.
  std::function<absl::Status(uint32_t payload)> interrupt;
  Observer* observer = nullptr;
  Bounds* bounds = nullptr;
  bool private_memory = false;  // Whether only the launch writes its memory while it runs.
};

struct LaunchResult {
  uint64_t wave_instructions = 0;
  double run_seconds = 0;  // Without the time spent waiting for native code.
  std::optional<Fault> fault;
};

// Runs dispatches, one at a time, on the calling thread and on host threads that it keeps. It
// works in a child after fork.
class Executor {
 public:
  explicit Executor(const AddressSpace& memory);
  ~Executor();

  // An error is a dispatch that the target cannot take. A kernel's fault is in the result.
  absl::StatusOr<LaunchResult> Launch(const Program& program, const Dispatch& dispatch,
                                      const LaunchOptions& options);
  // The workgroups of a launch on one thread, while its observer runs and after it has stopped.
  std::span<const Group> residents() const;

 private:
  struct Workers;
  void AbandonAfterFork();

  const AddressSpace& memory_;
  std::unique_ptr<Workers> workers_;
};

}  // namespace wavejit
