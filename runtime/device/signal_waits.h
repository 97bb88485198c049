#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <optional>
#include <vector>

namespace wavejit::device {

// Whether a signal's value meets an hsa_signal_condition_t. Nothing for an unknown one.
std::optional<bool> Meets(uint32_t condition, int64_t value, int64_t wanted);

// Puts the program's threads to sleep where its runtime would spin on a signal, since the kernel
// that they wait for needs their cores. Thread-safe.
class SignalWaits {
 public:
  struct Goal {
    // An unknown condition is the runtime's to refuse.
    bool IsMet() const { return Meets(condition, word, wanted).value_or(true); }

    const std::atomic<int64_t>& word;
    uint32_t condition;
    int64_t wanted;
  };

  // False if the time ran out first.
  bool Await(const Goal& goal, std::chrono::nanoseconds timeout);
  // Follows whatever may have met a goal.
  void WakeSatisfied();

 private:
  struct Sleeper {
    const Goal& goal;
    std::condition_variable woken;
  };

  std::mutex mutex_;
  std::vector<Sleeper*> sleepers_;
  std::atomic<size_t> count_ = 0;
};

}  // namespace wavejit::device
