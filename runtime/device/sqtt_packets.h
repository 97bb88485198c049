#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace wavejit::device {

// Encodes the packets of one shader engine's thread trace, as its registers ask. Each takes one
// tick. The fields are those that AMD's rocprof-trace-decoder and tinygrad read.
class SqttPackets {
 public:
  // `mask` and `token_mask` are the values of SQ_THREAD_TRACE_MASK and _TOKEN_MASK.
  SqttPackets(unsigned layout, uint32_t mask, uint32_t token_mask)
      : layout_(layout), mask_(mask), token_mask_(token_mask) {}

  bool WantsComputeWaves() const;
  bool WantsBarrierWaits() const;

  void Header();
  void UserData(uint32_t address, uint32_t value);
  // `slot` is the wave's place in its SIMD.
  void WaveStart(unsigned slot);
  void WaveEnd(unsigned slot);
  void Immediate(unsigned slot);
  void Valu(unsigned slot);
  void Inst(unsigned slot, unsigned number);
  void NewPc(unsigned slot, uint64_t pc);

  // The last may end in a zero nibble, which is a packet that means nothing.
  std::span<const uint8_t> bytes() const { return bytes_; }

 private:
  bool Excludes(unsigned token) const { return (token_mask_ >> token & 1) != 0; }
  unsigned simd() const { return mask_ & 3; }
  unsigned wgp() const { return mask_ >> 4 & (layout_ == 3 ? 7 : 15); }
  unsigned array() const { return mask_ >> 9 & 1; }
  unsigned Place() const { return array() | simd() << 1 | wgp() << 3; }
  void Put(unsigned bits, uint64_t packet);

  unsigned layout_;
  uint32_t mask_;
  uint32_t token_mask_;
  std::vector<uint8_t> bytes_;
  bool has_spare_nibble_ = false;
};

}  // namespace wavejit::device
