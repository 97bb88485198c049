#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>

#include "runtime/device/dispatcher.h"

namespace wavejit::device {

// Where the program puts packets. The pointers are the emulator's own views.
struct Ring {
  uint64_t address;
  uint64_t bytes;
  uint8_t* host;
  uint64_t read_pointer_address;
  std::atomic_ref<uint64_t> read_pointer;
  std::atomic_ref<uint64_t> write_pointer;
  std::atomic_ref<uint64_t> doorbell;

  // Two producers may ring out of order, and some programs leave the write pointer alone.
  uint64_t End(uint64_t doorbell_bias) const {
    return std::max(write_pointer.load(), doorbell.load() + doorbell_bias);
  }
};

class Queue : public Dispatcher {
 public:
  Queue(const Gpu& its_gpu, const Ring& its_ring) : Dispatcher(its_gpu), ring(its_ring) {}

  virtual bool HasPackets() const = 0;
  bool IsReady() const { return !stopped && !suspended && HasPackets(); }
  // Runs one packet. False if there is none, or if it must wait.
  virtual bool Advance() = 0;
  // False if the queue has no way of its own to tell the program.
  virtual bool SignalError(QueueErrorCode /*code*/) { return false; }

  const Ring ring;
  std::mutex running;  // Held for HasPackets and Advance. It guards `stopped`.
  bool stopped = false;
  std::atomic<bool> suspended = false;
};

std::shared_ptr<Queue> NewAqlQueue(const Gpu& gpu, const Ring& ring);
std::shared_ptr<Queue> NewPm4Queue(const Gpu& gpu, const Ring& ring);
std::shared_ptr<Queue> NewSdmaQueue(const Gpu& gpu, const Ring& ring);

}  // namespace wavejit::device
