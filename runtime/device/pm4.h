#pragma once

#include <array>
#include <cstdint>

#include "runtime/device/command_stream.h"
#include "runtime/device/queue.h"

namespace wavejit::device {

// Runs PM4 packets, for a queue of that kind or inside an AQL packet.
class Pm4 {
 public:
  explicit Pm4(Queue& queue) : queue_(queue), memory_(queue.gpu.memory) {}

  // Runs the next packet. False if it must wait.
  bool Advance(CommandStream& stream);
  // Launches a kernel, under a thread trace if this queue's registers ask for one.
  void Run(const Submission& submission);

 private:
  bool Execute(unsigned opcode, const CommandStream& packet, uint32_t dwords);
  void SetRegisters(const CommandStream& packet, uint32_t dwords);
  void SetConfiguration(const CommandStream& packet, uint32_t dwords);
  void Dispatch(const std::array<uint32_t, 3>& size, uint32_t initiator);
  bool Wait(const CommandStream& packet) const;
  void ReleaseMemory(const CommandStream& packet) const;
  void WriteData(const CommandStream& packet, uint32_t dwords) const;
  void CopyData(const CommandStream& packet) const;
  void Store(uint64_t address, uint64_t value, bool wide) const;

  Queue& queue_;
  const GpuMemory& memory_;
  std::array<uint32_t, 0x400> registers_ = {};  // As SET_SH_REG numbers them.
  EngineChoice engines_;
};

}  // namespace wavejit::device
