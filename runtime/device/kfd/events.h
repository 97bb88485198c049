#pragma once

#include <semaphore.h>

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <thread>
#include <vector>

#include "runtime/device/interrupts.h"
#include "runtime/device/kfd/abi.h"

namespace wavejit::device {

// The KFD's events, after its kfd_events.c. Thread-safe. The functions for ioctls give an errno, or
// 0.
class Events : public Interrupts {
 public:
  // The GPU stores to a signal event's mailbox before it interrupts. Empty forgets the page.
  void UseMailboxes(std::span<uint8_t> page);

  int Create(kfd_ioctl_create_event_args& request);
  int Destroy(uint32_t id);
  int Set(uint32_t id);
  int Reset(uint32_t id);
  int Wait(kfd_ioctl_wait_events_args& request);

  void Signal(uint32_t event) override { Set(event); }
  void Interrupt(uint32_t hint) override;
  bool MemoryFault(unsigned gpu, uint64_t address, bool is_read_only) override;
  void Hang(unsigned gpu) override;

 private:
  struct Event {
    uint32_t type = 0;
    bool auto_reset = false;
    bool signaled = false;
    bool destroyed = false;
    uint64_t age = 1;
    kfd::EventPayload payload = {};
    std::vector<sem_t*> waiters;
    std::thread::id told;  // The last thread to learn its age, which was then `told_age`.
    uint64_t told_age = 0;
  };
  class Watch;

  // Sets every event of the type. False if there is none.
  bool Raise(uint32_t type, const kfd::EventPayload& payload);
  static void Fire(Event& event);
  bool EmptyMailbox(uint32_t id);

  std::mutex mutex_;
  std::map<uint32_t, std::shared_ptr<Event>> events_;
  std::span<uint64_t> mailboxes_;
  uint32_t lowest_free_ = 1;
  uint32_t other_events_ = 0;
};

}  // namespace wavejit::device
