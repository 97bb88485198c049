#include "runtime/device/signal_waits.h"

#include <algorithm>
#include <array>
#include <thread>

namespace wavejit::device {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::microseconds;

// About what it costs to sleep and be woken.
constexpr Clock::duration kSpin = microseconds(30);
// The host and running kernels change signals unannounced, so a sleeper looks now and then.
constexpr Clock::duration kShortestNap = microseconds(200);
constexpr Clock::duration kLongestNap = microseconds(8000);
constexpr int kWaitedTimePerNap = 8;

}  // namespace

std::optional<bool> Meets(uint32_t condition, int64_t value, int64_t wanted) {
  const std::array results = {value == wanted, value != wanted, value < wanted, value >= wanted};
  return condition < results.size() ? std::optional(results[condition]) : std::nullopt;
}

bool SignalWaits::Await(const Goal& goal, std::chrono::nanoseconds timeout) {
  Clock::time_point start = Clock::now();
  const auto waited = [&] { return Clock::now() - start; };
  while (waited() < std::min(kSpin, timeout)) {
    if (goal.IsMet()) return true;
    std::this_thread::yield();
  }
  // On a busy core one yield outlasts a short timeout, and a caller that loops would never sleep.
  start = Clock::now() - std::min(kSpin, timeout);
  Sleeper sleeper = {goal};
  std::unique_lock lock(mutex_);
  sleepers_.push_back(&sleeper);
  ++count_;
  bool is_met = false;
  for (Clock::duration time = waited(); !(is_met = goal.IsMet()) && time < timeout;
       time = waited()) {
    const Clock::duration nap = std::clamp(time / kWaitedTimePerNap, kShortestNap, kLongestNap);
    sleeper.woken.wait_for(lock, std::min(nap, timeout - time));
  }
  --count_;
  std::erase(sleepers_, &sleeper);
  return is_met;
}

void SignalWaits::WakeSatisfied() {
  if (count_ == 0) return;
  const std::scoped_lock lock(mutex_);
  for (Sleeper* sleeper : sleepers_) {
    if (sleeper->goal.IsMet()) sleeper->woken.notify_one();
  }
}

}  // namespace wavejit::device
