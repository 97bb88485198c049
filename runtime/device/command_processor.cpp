#include "runtime/device/command_processor.h"

#include <pthread.h>

#include <algorithm>
#include <thread>

#include "lib/support/background_thread.h"

namespace wavejit::device {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::microseconds;

constexpr Clock::duration kIdleSpin = microseconds(1000);
constexpr Clock::duration kShortestIdleNap = microseconds(100);
constexpr Clock::duration kLongestIdleNap = microseconds(8000);
constexpr int kIdleTimePerNap = 16;
constexpr Clock::duration kLongestGivingWay = microseconds(1000);
constexpr uint32_t kEqual = 0;  // An hsa_signal_condition_t.

void RaiseError(Queue& queue, QueueErrorCode code) {
  if (!queue.SignalError(code)) queue.gpu.interrupts.Hang(queue.gpu.index);
}

void RaiseMemoryFault(Queue& queue, uint64_t address) {
  const std::optional<Mapping> mapping = queue.gpu.memory.space().Find(address);
  if (!queue.gpu.interrupts.MemoryFault(queue.gpu.index, address, mapping && !mapping->writable))
    RaiseError(queue, QueueErrorCode::kTrap);
}

void Raise(Queue& queue, const Fault& fault) {
  if (fault.kind == FaultKind::kCancelled) return;
  if (fault.kind == FaultKind::kMemory) {
    RaiseMemoryFault(queue, fault.address.value_or(0));
  } else if (fault.kind == FaultKind::kUndecodable || fault.kind == FaultKind::kUnsupported) {
    RaiseError(queue, QueueErrorCode::kIllegalInstruction);
  } else {
    RaiseError(queue, QueueErrorCode::kTrap);
  }
}

}  // namespace

void CommandProcessor::Add(uint32_t id, std::shared_ptr<Queue> queue) {
  const std::scoped_lock lock(mutex_);
  auto queues = std::make_shared<Queues>(*queues_);
  queues->emplace(id, std::move(queue));
  queues_ = std::move(queues);
  if (threads_ == 0) StartThread();
  wake_ = true;
  woken_.notify_one();
}

std::shared_ptr<const CommandProcessor::Queues> CommandProcessor::Snapshot() {
  const std::scoped_lock lock(mutex_);
  return queues_;
}

std::shared_ptr<Queue> CommandProcessor::Find(uint32_t id) {
  const std::shared_ptr<const Queues> queues = Snapshot();
  const auto found = queues->find(id);
  return found == queues->end() ? nullptr : found->second;
}

bool CommandProcessor::Remove(uint32_t id) {
  const std::shared_ptr<Queue> queue = Find(id);
  if (queue == nullptr) return false;
  queue->control.cancel = true;
  const std::scoped_lock idle(queue->running);
  queue->stopped = true;
  const std::scoped_lock lock(mutex_);
  auto queues = std::make_shared<Queues>(*queues_);
  queues->erase(id);
  queues_ = std::move(queues);
  return true;
}

void CommandProcessor::Wake() {
  if (spinning_ != 0 || !HasUntendedPackets()) return;
  {
    const std::scoped_lock lock(mutex_);
    wake_ = true;
  }
  woken_.notify_one();
}

bool CommandProcessor::HasUntendedPackets() {
  const std::shared_ptr<const Queues> queues = Snapshot();
  return std::ranges::any_of(*queues, [](const auto& entry) {
    Queue& queue = *entry.second;
    const std::unique_lock running(queue.running, std::try_to_lock);
    return running && queue.IsReady();
  });
}

bool CommandProcessor::Await(const SignalWaits::Goal& goal, std::chrono::nanoseconds timeout) {
  if (goal.IsMet()) return true;
  Wake();
  return signal_waits_.Await(goal, timeout);
}

void CommandProcessor::GiveWay() {
  Wake();
  signal_waits_.Await({busy_, kEqual, 0}, kLongestGivingWay);
}

void CommandProcessor::StartThread() {
  if (StartBackgroundThread([this] { Serve(); })) {
    ++threads_;
  } else if (threads_ == 0) {
    throw std::runtime_error("the system refuses a thread for the GPU's queues");
  }
}

bool CommandProcessor::Drain(Queue& queue) {
  bool ran = false;
  try {
    while (!queue.control.cancel && !queue.suspended && queue.Advance()) {
      signal_waits_.WakeSatisfied();
      ran = true;
    }
    return ran;
  } catch (const KernelStopped& stopped) {
    queue.Announce(stopped);
    Raise(queue, *stopped.fault);
  } catch (const BadAddress& error) {
    queue.Announce(error);
    RaiseMemoryFault(queue, error.address);
  } catch (const BadPacket& error) {
    queue.Announce(error);
    RaiseError(queue, error.code);
  } catch (const std::exception& error) {
    queue.Announce(error);
    RaiseError(queue, QueueErrorCode::kTrap);
  }
  queue.stopped = true;
  return true;
}

bool CommandProcessor::Scan() {
  bool ran = false;
  const std::shared_ptr<const Queues> queues = Snapshot();
  for (const auto& [id, queue] : *queues) {
    const std::unique_lock running(queue->running, std::try_to_lock);
    if (!running || !queue->IsReady()) continue;
    --spinning_;
    {
      const std::scoped_lock lock(mutex_);
      if (++busy_ == threads_) StartThread();
    }
    ran |= Drain(*queue);
    --busy_;
    signal_waits_.WakeSatisfied();
    ++spinning_;
  }
  return ran;
}

// It returns as a spinning thread.
void CommandProcessor::NapUntilWork() {
  std::unique_lock napper(napper_);
  for (Clock::time_point since = Clock::now();;) {
    {
      std::unique_lock lock(mutex_);
      const Clock::duration nap = (Clock::now() - since) / kIdleTimePerNap;
      woken_.wait_for(lock, std::clamp(nap, kShortestIdleNap, kLongestIdleNap),
                      [&] { return wake_; });
      if (std::exchange(wake_, false)) since = Clock::now();
    }
    if (spinning_ != 0) since = Clock::now();
    // The next packet may run for long, and another thread must be free to poll then.
    if (spinning_ != 0 || !HasUntendedPackets()) continue;
    ++spinning_;
    return;
  }
}

void CommandProcessor::Serve() {
  pthread_setname_np(pthread_self(), "wavejit queues");
  for (;;) {
    NapUntilWork();
    // A queue that only waits has packets too, and is no reason to spin.
    for (Clock::time_point until = Clock::now();;) {
      if (Scan()) {
        until = Clock::now() + kIdleSpin;
      } else if (Clock::now() >= until || spinning_ > 1) {
        break;
      }
      std::this_thread::yield();
    }
    --spinning_;
  }
}

}  // namespace wavejit::device
