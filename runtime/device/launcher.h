#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <set>

#include "runtime/capture/recorder.h"
#include "runtime/check/heap.h"
#include "runtime/check/listener.h"
#include "runtime/device/gpu_memory.h"
#include "runtime/device/interrupts.h"
#include "runtime/device/ledger.h"
#include "runtime/device/runtime.h"
#include "runtime/device/settings.h"
#include "runtime/exec/executor.h"

namespace wavejit::device {

// Runs the dispatches of one GPU's queues, and keeps each kernel's translation for as long as its
// code stays the same. Thread-safe.
class Launcher {
 public:
  Launcher(const Target& target, const Settings& settings, const AddressSpace& memory,
           const check::Heap& heap, Ledger& ledger)
      : target_(target), settings_(settings), memory_(memory), heap_(heap), ledger_(ledger) {}

  // An error is a dispatch that cannot start. `listener` may be null.
  absl::StatusOr<std::optional<Fault>> Launch(Executor& executor, LaunchControl& control,
                                              Interrupts& interrupts, const Submission& submission,
                                              check::Listener* listener);

 private:
  using Run = std::function<absl::StatusOr<LaunchResult>(Executor&, uint64_t threads)>;

  struct Translation {
    Translation(const Target& target, const AddressSpace& memory, bool captures)
        : fetches(memory, captures), program(target, fetches) {}

    capture::WatchedCode fetches;
    std::atomic<bool> has_run = false;
    Program program;
    LoadedCode::Place place;
    bool is_named = false;       // Otherwise it goes by its address.
    double compile_seconds = 0;  // As far as the ledger has it.
  };

  std::shared_ptr<Translation> Translate(uint64_t entry, uint64_t descriptor);
  // The path for a kernel's capture, if it is wanted and no process has begun it.
  std::optional<std::string> ClaimCapture(const capture::Subject& subject) const;
  absl::StatusOr<LaunchResult> LaunchFirst(const capture::Subject& subject, Executor& executor,
                                           const Run& launch);
  void Account(Translation& translation, const LaunchResult& result);

  const Target& target_;
  const Settings& settings_;
  const AddressSpace& memory_;
  const check::Heap& heap_;
  Ledger& ledger_;

  std::mutex mutex_;
  LoadedCode loaded_;
  std::map<uint64_t, std::shared_ptr<Translation>> translations_;  // By entry.
  size_t sweep_at_ = 64;
  std::set<std::string> approximate_;
};

}  // namespace wavejit::device
