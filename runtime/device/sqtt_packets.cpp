#include "runtime/device/sqtt_packets.h"

namespace wavejit::device {
namespace {

// The bits of the token mask that leave packets out.
enum Token : uint8_t {
  kValu = 2,
  kStartAndEnd = 4,
  kImmediate = 5,
  kRegister = 6,
  kInst = 8,
  kBarrierWait = 14,
};

constexpr uint32_t kIncludesUserConfig = 1 << 18;  // Of the token mask.
constexpr uint32_t kIncludesCompute = 1 << 16;     // Of the mask.
constexpr uint64_t kDoubleRate = 6;  // As in the headers that gfx1100 and gfx1200 write.

}  // namespace

bool SqttPackets::WantsComputeWaves() const { return (mask_ & kIncludesCompute) != 0; }
bool SqttPackets::WantsBarrierWaits() const { return !Excludes(kBarrierWait); }

void SqttPackets::Put(unsigned bits, uint64_t packet) {
  for (; bits != 0; bits -= 4, packet >>= 4) {
    if (has_spare_nibble_) {
      bytes_.back() |= (packet & 15) << 4;
    } else {
      bytes_.push_back(packet & 15);
    }
    has_spare_nibble_ = !has_spare_nibble_;
  }
}

void SqttPackets::Header() {
  Put(64,
      0b0010001 | layout_ << 7 | simd() << 13 | wgp() << 15 | array() << 19 | kDoubleRate << 28);
}

void SqttPackets::UserData(uint32_t address, uint32_t value) {
  constexpr uint32_t kFromComputeQueue = 1 << 9;
  if (Excludes(kRegister) || (token_mask_ & kIncludesUserConfig) == 0) return;
  Put(64, 0b1001 | 1 << 4 | kFromComputeQueue | address << 16 | uint64_t{value} << 32);
}

void SqttPackets::WaveStart(unsigned slot) {
  if (!Excludes(kStartAndEnd))
    Put(32, 0b01100 | 1 << 5 | Place() << 7 | slot << (layout_ == 3 ? 13 : 15));
}

void SqttPackets::WaveEnd(unsigned slot) {
  if (!Excludes(kStartAndEnd)) Put(20, 0b10101 | 1 << 5 | Place() << 8 | slot << 15);
}

void SqttPackets::Immediate(unsigned slot) {
  if (!Excludes(kImmediate)) Put(12, 0b1101 | 1 << 4 | slot << 7);
}

void SqttPackets::Valu(unsigned slot) {
  if (!Excludes(kValu)) Put(12, 0b011 | 1 << 3 | slot << 7);
}

void SqttPackets::Inst(unsigned slot, unsigned number) {
  if (!Excludes(kInst)) Put(20, 0b010 | (1 | slot << 4 | number << 9) << (layout_ == 3 ? 4 : 3));
}

void SqttPackets::NewPc(unsigned slot, uint64_t pc) {
  if (Excludes(kInst)) return;
  Put(64, 0b0100001 | 1 << 8 | slot << 11 | pc >> 2 << 16);
  // Its last byte, and then eight that tinygrad's decoder needs to regain its place.
  Put(72, 0);
}

}  // namespace wavejit::device
