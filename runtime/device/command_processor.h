#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>

#include "runtime/device/queue.h"
#include "runtime/device/signal_waits.h"

namespace wavejit::device {

// Watches all the queues and runs their packets. A doorbell is a plain store, so some thread must
// poll. It spins for a moment after work, and then naps for longer and longer. A further thread
// starts whenever all are inside packets, so no queue waits for another's kernel. It is never
// destroyed. Thread-safe.
class CommandProcessor {
 public:
  void Add(uint32_t id, std::shared_ptr<Queue> queue);
  // Null if there is none.
  std::shared_ptr<Queue> Find(uint32_t id);
  // Cancels the queue's kernel, and waits for that.
  bool Remove(uint32_t id);
  // Ends a nap, if there is work.
  void Wake();
  // For a thread of the program. False if the time ran out first.
  bool Await(const SignalWaits::Goal& goal, std::chrono::nanoseconds timeout);
  // For a thread that polls for something unknown. It sleeps a little while packets run.
  void GiveWay();

 private:
  using Queues = std::map<uint32_t, std::shared_ptr<Queue>>;

  std::shared_ptr<const Queues> Snapshot();
  bool HasUntendedPackets();
  void StartThread();
  [[noreturn]] void Serve();
  void NapUntilWork();
  // Whether any packet ran.
  bool Scan();
  bool Drain(Queue& queue);

  std::mutex mutex_;
  std::shared_ptr<const Queues> queues_ = std::make_shared<Queues>();
  std::condition_variable woken_;
  bool wake_ = false;
  unsigned threads_ = 0;

  SignalWaits signal_waits_;
  std::mutex napper_;  // The one idle thread that polls holds it.
  std::atomic<int64_t> busy_ = 0;
  std::atomic<unsigned> spinning_ = 0;
};

}  // namespace wavejit::device
