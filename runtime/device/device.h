#pragma once

#include <deque>
#include <memory>
#include <string>

#include "runtime/device/command_processor.h"

namespace wavejit::device {

// The GPUs as one process sees them, whichever driver it asks. Its threads may outlive `main`, so
// it is never destroyed. Thread-safe.
struct Device {
  struct Unit {
    Unit(const Device& device, Ledger& ledger)
        : launcher(*device.model.target, device.settings, memory.space(), device.heap, ledger),
          tracer(device.model, memory) {}

    GpuMemory memory;
    Launcher launcher;
    ThreadTracer tracer;
  };

  // `folder` is that of `wavejit exec`.
  static absl::StatusOr<Device*> Create(const std::string& folder);

  // For a queue whose interrupts go to this driver.
  Gpu GpuAt(unsigned index, Interrupts& interrupts) {
    return {model, index, gpus[index].memory, interrupts, gpus[index].launcher, gpus[index].tracer,
            ledger};
  }

  // For --check uninit, on a new buffer.
  void MarkUnwritten(const Buffer& buffer) const;

  const Settings settings;
  const Model& model;
  const std::unique_ptr<BufferStore> buffers;
  Ledger ledger;
  const RuntimeCode runtime_code;
  check::Heap heap;
  std::deque<Unit> gpus;
  CommandProcessor processor;
};

}  // namespace wavejit::device
