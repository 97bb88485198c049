// The copy engine's packets.
#include <algorithm>
#include <array>
#include <cstring>

#include "absl/strings/str_format.h"
#include "runtime/device/command_stream.h"
#include "runtime/device/queue.h"

namespace wavejit::device {
namespace {

// The sub-operation, then the operation.
enum Operation : uint16_t {
  kSdmaNop = 0x000,
  kCopy = 0x001,
  kCopyRectangle = 0x401,
  kSwap = 0x901,
  kMulticast = 0xa01,
  kWrite = 0x002,
  kIndirect = 0x004,
  kFence = 0x005,
  kWideFence = 0x205,
  kTrap = 0x006,
  kPoll = 0x008,
  kWidePoll = 0x508,
  kAtomic = 0x00a,
  kFill = 0x00b,
  kLocalTimestamp = 0x10d,
  kGlobalTimestamp = 0x20d,
  kCacheRequest = 0x011,
  kUserCacheRequest = 0x111,
};

constexpr uint32_t kCountMask = (1 << 30) - 1;
constexpr unsigned kAtomicAdd64 = 47;

// Bits of a copy's header that change its meaning, or its length.
struct CopyVariant {
  uint32_t bits;
  const char* name;
};
constexpr std::array<CopyVariant, 4> kUnsupportedCopies = {{{1 << 16 | 1 << 18, "that encrypts"},
                                                            {3 << 20, "with an indirect address"},
                                                            {1 << 25, "that runs backwards"},
                                                            {3U << 30, "that waits or signals"}}};
// Of the dword of parameters, for the source and the destination, and for a broadcast's second.
constexpr uint32_t kByteOrders = 3 << 24 | 3 << 16;
constexpr uint32_t kSecondByteOrder = 3 << 8;

[[noreturn]] void RefuseSdma(const std::string& what) {
  throw BadPacket("an SDMA " + what + " is not supported");
}

void CheckByteOrder(uint32_t orders) {
  if (orders != 0) RefuseSdma("packet that changes the order of bytes");
}

class SdmaQueue : public Queue {
 public:
  using Queue::Queue;

  const char* kind() const override { return "SDMA"; }
  bool HasPackets() const override {
    return packet_.InBuffer() || packet_.ring_position() < ring.End(0) / 4;
  }

  bool Advance() override {
    packet_.SetRingEnd(ring.End(0) / 4);
    if (packet_.IsEmpty()) return false;
    const auto operation = static_cast<uint16_t>(packet_[0]);
    const uint64_t dwords = Length(operation);
    if (!packet_.Has(dwords) || !Execute(operation, dwords)) return false;
    const uint64_t buffer = operation == kIndirect ? packet_.Address(1) : 0;
    const uint32_t length = operation == kIndirect ? packet_[3] & 0xfffff : 0;
    packet_.Skip(dwords);
    if (operation == kIndirect) packet_.Call(buffer, length);
    if (!packet_.InBuffer()) ring.read_pointer = 4 * packet_.ring_position();
    return true;
  }

 private:
  // A copy to two places.
  bool IsBroadcast() const { return (packet_[0] >> 27 & 1) != 0; }

  // Of 57 bits, as on gfx1250.
  bool HasWideAddresses() const { return gpu.model.blocks.at("sdma") >= std::array{7U, 1U, 0U}; }

  uint64_t Length(uint16_t operation) const {
    switch (operation) {
      case kSdmaNop:
        return 1 + (packet_[0] >> 16 & 0x3fff);
      case kTrap:
        return 2;
      case kLocalTimestamp:
      case kGlobalTimestamp:
        return 3;
      case kFence:
        return 4;
      case kWrite:
        return 5 + (packet_.Has(4) ? packet_[3] & 0xfffff : 0);
      case kFill:
        return 5;
      case kCacheRequest:
      case kUserCacheRequest:
        return HasWideAddresses() ? 6 : 5;
      case kIndirect:
      case kPoll:
        return 6;
      case kCopy:
      case kSwap:
        for (const auto& [bits, name] : kUnsupportedCopies) {
          if ((packet_[0] & bits) != 0) RefuseSdma(std::string("copy ") + name);
        }
        return operation == kCopy && IsBroadcast() ? 9 : 7;
      case kMulticast:
        RefuseSdma("multicast copy");
      case kWideFence:
        RefuseSdma("fence of 64 bits");
      case kWidePoll:
        RefuseSdma("poll of 64 bits");
      case kAtomic:
        return 8;
      case kCopyRectangle:
        return 13;
      default:
        throw BadPacket(absl::StrFormat("the SDMA operation %d, sub-operation %d, is unknown",
                                        operation & 0xff, operation >> 8));
    }
  }

  template <typename T>
  std::atomic_ref<T> Word(uint64_t address) const {
    return std::atomic_ref(*gpu.memory.At<T>(address));
  }

  bool Execute(uint16_t operation, uint64_t dwords) const {
    switch (operation) {
      case kCopy:
        CheckByteOrder(packet_[2] & (kByteOrders | (IsBroadcast() ? kSecondByteOrder : 0)));
        for (uint64_t i = 5; i < dwords; i += 2)
          gpu.memory.Copy(packet_.Address(i), packet_.Address(3), (packet_[1] & kCountMask) + 1);
        break;
      case kSwap:
        Swap();
        break;
      case kCopyRectangle:
        CopyRectangle();
        break;
      case kWrite:
        for (uint64_t i = 4; i < dwords; ++i) {
          Word<uint32_t>(packet_.Address(1) + 4 * (i - 4)) = packet_[i];
        }
        break;
      case kFence:
        Word<uint32_t>(packet_.Address(1)) = packet_[3];
        break;
      case kTrap:
        gpu.interrupts.Interrupt(packet_[1] & 0xfffffff);
        break;
      case kPoll:
        // The only registers that programs poll are those that flush the host data path.
        return packet_[0] >> 31 == 0 ||
               Satisfies(packet_[0] >> 28 & 7, gpu.memory.Poll(packet_.Address(1)) & packet_[4],
                         packet_[3]);
      case kAtomic:
        if (packet_[0] >> 25 != kAtomicAdd64) {
          throw BadPacket(absl::StrFormat("the SDMA atomic %d is unknown", packet_[0] >> 25));
        }
        Word<uint64_t>(packet_.Address(1)) += packet_.Address(3);
        break;
      case kFill:
        Fill();
        break;
      case kLocalTimestamp:
      case kGlobalTimestamp:
        Word<uint64_t>(packet_.Address(1)) = GpuTicks();
        break;
      default:  // There are no caches, and the caller follows an indirect buffer.
        break;
    }
    return true;
  }

  void Swap() const {
    CheckByteOrder(packet_[2] & kByteOrders);
    const uint64_t first = packet_.Address(3);
    const uint64_t second = packet_.Address(5);
    const unsigned alignment = HasWideAddresses() ? 32 : 64;
    if ((first | second) % alignment != 0)
      throw BadPacket(
          absl::StrFormat("an SDMA swap's addresses must be multiples of %d", alignment));
    const uint64_t bytes = (packet_[1] & kCountMask) + 1;
    for (uint64_t done = 0; done < bytes;) {
      const std::span<uint8_t> one = gpu.memory.Piece(first + done, bytes - done, true);
      const std::span<uint8_t> other = gpu.memory.Piece(second + done, one.size(), true);
      std::ranges::swap_ranges(one, other);
      done += other.size();
    }
  }

  void Fill() const {
    // Later engines have a type of memory in these bits.
    if (gpu.model.generation() < 12) CheckByteOrder(packet_[0] >> 16 & 3);
    const bool by_dwords = packet_[0] >> 30 == 2;
    const uint32_t pattern = by_dwords ? packet_[3] : (packet_[3] & 0xff) * 0x01010101;
    const uint64_t bytes = ((packet_[4] & kCountMask) | (by_dwords ? 3 : 0)) + 1;
    gpu.memory.Fill(packet_.Address(1), pattern, bytes);
  }

  // RDNA4 widens the coordinates and narrows the pitch.
  void CopyRectangle() const {
    CheckByteOrder(packet_[12] & kByteOrders);
    const bool wide = gpu.model.generation() >= 12;
    const uint32_t xy_mask = wide ? 0xffff : 0x3fff;
    const uint32_t z_mask = wide ? 0x3fff : 0x7ff;
    const uint64_t element = uint64_t{1} << (packet_[0] >> 29);
    const auto row = [&](unsigned at, uint64_t y, uint64_t z) {
      const uint64_t pitch = (packet_[at + 3] >> (wide ? 16 : 13)) + 1;
      const uint64_t slice = uint64_t{packet_[at + 4] & (wide ? UINT32_MAX : 0xfffffff)} + 1;
      y += packet_[at + 2] >> 16 & xy_mask;
      z += packet_[at + 3] & z_mask;
      return packet_.Address(at) + element * ((packet_[at + 2] & xy_mask) + y * pitch + z * slice);
    };
    for (uint32_t z = 0; z <= (packet_[12] & z_mask); ++z) {
      for (uint32_t y = 0; y <= (packet_[11] >> 16 & xy_mask); ++y) {
        gpu.memory.Copy(row(6, y, z), row(1, y, z), element * ((packet_[11] & xy_mask) + 1));
      }
    }
  }

  CommandStream packet_{gpu.memory, {reinterpret_cast<uint32_t*>(ring.host), ring.bytes / 4}};
};

}  // namespace

std::shared_ptr<Queue> NewSdmaQueue(const Gpu& gpu, const Ring& ring) {
  return std::make_shared<SdmaQueue>(gpu, ring);
}

}  // namespace wavejit::device
