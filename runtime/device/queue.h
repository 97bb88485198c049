#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <memory>
#include <mutex>
#include <stdexcept>

#include "runtime/device/launcher.h"
#include "runtime/device/thread_tracer.h"

namespace wavejit::device {

// What a queue's packets can reach.
struct Gpu {
  const Model& model;
  unsigned index;
  const GpuMemory& memory;
  Interrupts& interrupts;
  Launcher& launcher;
  ThreadTracer& tracer;
  Ledger& ledger;
};

// The bits that a command processor sets in an AQL queue's inactive signal.
enum class QueueErrorCode : uint32_t {
  kBadPacket = 32,
  kBadDispatch = 64,
  kIllegalInstruction = 0x40000000,
  kTrap = 0x80000000,
};

// These two, and BadAddress, unwind a packet. Its queue then stops for good.
struct BadPacket : std::runtime_error {
  explicit BadPacket(const std::string& what, QueueErrorCode error = QueueErrorCode::kBadPacket)
      : runtime_error(what), code(error) {}
  QueueErrorCode code;
};
struct KernelStopped : std::exception {
  explicit KernelStopped(Fault why) : fault(std::make_shared<Fault>(std::move(why))) {}
  std::shared_ptr<const Fault> fault;
};

// The GPU's clock runs at 100 MHz, as for waves.
inline uint64_t GpuTicks() {
  return std::chrono::steady_clock::now().time_since_epoch() / std::chrono::nanoseconds(10);
}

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

class Queue {
 public:
  Queue(const Gpu& its_gpu, const Ring& its_ring)
      : gpu(its_gpu), ring(its_ring), executor_(gpu.memory.space()) {}
  virtual ~Queue() = default;

  virtual const char* kind() const = 0;
  virtual bool HasPackets() const = 0;
  bool IsReady() const { return !stopped && !suspended && HasPackets(); }
  // Runs one packet. False if there is none, or if it must wait.
  virtual bool Advance() = 0;
  // False if the queue has no way of its own to tell the program.
  virtual bool SignalError(QueueErrorCode /*code*/) { return false; }

  void Run(Submission submission, check::Listener* listener = nullptr) {
    submission.context.is_cooperative = is_cooperative;
    auto fault = gpu.launcher.Launch(executor_, control, gpu.interrupts, submission, listener);
    if (!fault.ok()) {
      throw BadPacket(std::string(fault.status().message()), QueueErrorCode::kBadDispatch);
    }
    if (std::optional<Fault>& why = *fault) throw KernelStopped(*std::move(why));
  }

  const Gpu gpu;
  const Ring ring;
  LaunchControl control;
  std::mutex running;  // Held for HasPackets and Advance. It guards `stopped`.
  bool stopped = false;
  std::atomic<bool> suspended = false;
  std::atomic<bool> is_cooperative = false;

 private:
  Executor executor_;
};

std::shared_ptr<Queue> NewAqlQueue(const Gpu& gpu, const Ring& ring);
std::shared_ptr<Queue> NewPm4Queue(const Gpu& gpu, const Ring& ring);
std::shared_ptr<Queue> NewSdmaQueue(const Gpu& gpu, const Ring& ring);

}  // namespace wavejit::device
