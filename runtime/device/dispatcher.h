#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <memory>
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

// Runs the kernels of one stream of packets.
class Dispatcher {
 public:
  explicit Dispatcher(const Gpu& its_gpu) : gpu(its_gpu), executor_(gpu.memory.space()) {}
  virtual ~Dispatcher() = default;

  virtual const char* kind() const = 0;
  void Run(Submission submission, check::Listener* listener = nullptr);
  // Tells the user and `wavejit exec` what unwound a packet.
  void Announce(const std::exception& error) const;

  const Gpu gpu;
  LaunchControl control;
  std::atomic<bool> is_cooperative = false;

 private:
  Executor executor_;
};

}  // namespace wavejit::device
