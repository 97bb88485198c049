#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/device/gpu_memory.h"

namespace wavejit::device {

// The dwords of a PM4 or SDMA ring, and of the indirect buffers that it calls.
class CommandStream {
 public:
  // `ring` may be empty.
  CommandStream(const GpuMemory& memory, std::span<const uint32_t> ring)
      : memory_(memory), ring_(ring) {}

  // Both count dwords since the queue was made.
  void SetRingEnd(uint64_t end) { ring_end_ = end; }
  uint64_t ring_position() const { return ring_position_; }
  bool InBuffer() const { return !buffers_.empty(); }

  bool IsEmpty() const { return !InBuffer() && ring_position_ >= ring_end_; }
  // Whether the next packet's dwords are all there. In an indirect buffer, they must be.
  bool Has(uint64_t dwords) const;
  uint32_t operator[](uint64_t index) const;
  uint64_t Address(uint64_t index) const {
    return (*this)[index] | uint64_t{(*this)[index + 1]} << 32;
  }
  void Skip(uint64_t dwords);
  // Skips the rest of an indirect buffer, if it is in one.
  void Return();
  void Call(uint64_t address, uint64_t dwords);

 private:
  const GpuMemory& memory_;
  std::span<const uint32_t> ring_;
  uint64_t ring_position_ = 0;
  uint64_t ring_end_ = 0;
  std::vector<std::span<const uint32_t>> buffers_;  // What is left of each; none is empty.
};

// The comparisons of WAIT_REG_MEM and POLL_REGMEM.
bool Satisfies(unsigned function, uint32_t value, uint32_t reference);

}  // namespace wavejit::device
