#pragma once

#include <array>
#include <cstdint>

#include "runtime/device/command_stream.h"
#include "runtime/device/dispatcher.h"
#include "runtime/device/pm4_dispatch.h"

namespace wavejit::device {

// Runs PM4 packets, for a queue of that kind or inside an AQL packet.
class Pm4 {
 public:
  explicit Pm4(Dispatcher& queue, bool is_graphics = false)
      : queue_(queue), memory_(queue.gpu.memory), is_graphics_(is_graphics) {}

  // Runs the next packet. False if it must wait.
  bool Advance(CommandStream& stream);
  // Launches a kernel, under a thread trace if this queue's registers ask for one.
  void Run(const Submission& submission);

 private:
  bool Execute(unsigned opcode, const CommandStream& packet, uint32_t dwords);
  uint32_t& Register(uint32_t number);
  void LoadRegisters(const CommandStream& packet);
  void SetPredication(const CommandStream& packet);
  void WriteEvent(const CommandStream& packet, uint32_t dwords);
  void SetConfiguration(const CommandStream& packet, uint32_t dwords);
  void Dispatch(const std::array<uint32_t, 3>& end, uint32_t initiator);
  bool Wait(const CommandStream& packet) const;
  void ReleaseMemory(const CommandStream& packet) const;
  void WriteData(const CommandStream& packet, uint32_t dwords) const;
  void CopyData(const CommandStream& packet) const;
  void Transfer(const CommandStream& packet) const;
  void Store(uint64_t address, uint64_t value, bool wide) const;

  Dispatcher& queue_;
  const GpuMemory& memory_;
  bool is_graphics_;
  ShaderRegisters registers_ = {};
  EngineChoice engines_;
  uint64_t indirect_base_ = 0;
  bool skips_predicated_ = false;
  uint64_t invocations_ = 0;
};

}  // namespace wavejit::device
