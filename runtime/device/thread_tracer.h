#pragma once

#include <array>
#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "runtime/check/listener.h"
#include "runtime/device/gpu_memory.h"
#include "runtime/device/model.h"
#include "runtime/device/sqtt_packets.h"

namespace wavejit::device {

// Which shader engine's registers a packet means, as GRBM_GFX_INDEX says.
struct EngineChoice {
  unsigned index = 0;
  bool writes_all = true;
};

// The registers and buffers of one GPU's thread traces (SQTT), with a set for each shader engine.
// It throws BadPacket and BadAddress. Thread-safe.
class ThreadTracer {
 public:
  ThreadTracer(const Model& model, const GpuMemory& memory)
      : model_(model), memory_(memory), engines_(model.shader_engines) {}

  // Addresses count dwords. A register that is not the trace's is ignored, and reads as nothing.
  void Write(EngineChoice choice, uint32_t address, uint32_t value);
  std::optional<uint32_t> Read(EngineChoice choice, uint32_t address);
  // The event THREAD_TRACE_FINISH.
  void Finish();
  // Adds a dispatch to the traces that are on. `launch` gets null if none is.
  void Record(absl::FunctionRef<void(check::Listener*)> launch);

 private:
  struct Engine {
    std::array<uint32_t, 9> registers = {};  // From the first that holds the buffer, to TOKEN_MASK.
    bool is_on = false;
    bool has_finished = false;
    uint64_t base = 0;
    uint64_t capacity = 0;
    uint64_t written = 0;
  };

  unsigned Layout() const;
  std::span<Engine> Choose(EngineChoice choice);
  SqttPackets NewPackets(const Engine& engine) const;
  void Control(Engine& engine, uint32_t value);
  void Start(Engine& engine);
  void Append(Engine& engine, std::span<const uint8_t> bytes);
  void Flush(Engine& engine);

  const Model& model_;
  const GpuMemory& memory_;
  std::mutex mutex_;
  std::vector<Engine> engines_;
};

}  // namespace wavejit::device
