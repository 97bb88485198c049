#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "runtime/exec/executor.h"

namespace wavejit {

// What the threads of one launch share.
struct Job {
  Job(const Program& program, const Dispatch& dispatch, const LaunchOptions& options);

  // Calls the options' `poll` if it is due and this is the launching thread.
  void Poll();
  bool Cancelled() const;

  static constexpr std::chrono::milliseconds kPollInterval{50};

  const Program& program;
  const Dispatch& dispatch;
  const LaunchOptions& options;
  std::array<uint64_t, 3> groups;
  uint64_t total_groups = 1;
  unsigned threads = 1;
  std::vector<Observer*> observers;  // For each thread, if the launch is observed.
  std::function<void()> recruit;     // Set while such a launch may yet get more threads.
  const std::thread::id launcher = std::this_thread::get_id();
  std::chrono::steady_clock::time_point next_poll;
  std::atomic<bool> cancelled_by_poll = false;

  alignas(64) std::atomic<uint64_t> next_group = 0;
  alignas(64) std::atomic<uint64_t> instructions = 0;
  alignas(64) std::atomic<bool> stopped = false;

  std::mutex mutex;  // Guards the rest.
  std::optional<Fault> fault;
  uint64_t fault_group = 0;
  std::vector<StandingWave> standing;  // The waves that were resident when it stopped.
  // Threads agree on a deadlock when all have seen no change within one epoch.
  unsigned working = 0;
  unsigned unchanged = 0;
  uint64_t epoch = 0;
};

}  // namespace wavejit
