#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "jit/slot.h"
#include "lib/exec/dispatch.h"
#include "lib/isa/target.h"
#include "lib/machine/memory_port.h"
#include "lib/machine/wave.h"

namespace wavejit {

using GroupId = std::array<uint32_t, 3>;

// Uninitialised memory on a cache line's boundary, which only grows.
class AlignedBytes {
 public:
  uint8_t* Reserve(size_t bytes);
  uint8_t* data() const { return reinterpret_cast<uint8_t*>(lines_.get()); }

 private:
  struct alignas(64) Line {
    uint8_t bytes[64];
  };
  std::unique_ptr<Line[]> lines_;
  size_t count_ = 0;
};

// Starts the waves of a dispatch, in the memory of those that have ended. Not thread-safe.
class WavePool {
 public:
  // Frees every wave. The arguments must last until the next call.
  void Begin(const Target& target, const Dispatch& dispatch, MemoryPort& port);

  // The last workgroup in a dimension may have fewer.
  unsigned WavesIn(const GroupId& group);
  // With `live`, only those registers are set.
  Wave* Start(const GroupId& group, unsigned index, uint8_t* lds, const jit::LiveIn* live);
  void Free(Wave* wave) { free_.push_back(wave); }

 private:
  void Shape(const GroupId& group);

  const Dispatch* dispatch_ = nullptr;
  Wave first_ = {};  // What all waves start with.
  size_t register_bytes_ = 0;
  size_t wave_bytes_ = 0;
  std::vector<AlignedBytes> memory_;
  size_t used_ = 0;
  std::vector<Wave*> free_;

  std::array<uint32_t, 3> shape_ = {};
  unsigned id_dimensions_ = 0;
  unsigned work_items_ = 0;
  std::vector<uint32_t> work_item_ids_;  // For `shape_`, padded with zeros.
};

}  // namespace wavejit
