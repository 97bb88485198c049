// HSA's packets, with AMD's two of its own.
#include <algorithm>
#include <bit>
#include <cstring>

#include "absl/strings/str_format.h"
#include "runtime/device/pm4.h"
#include "runtime/device/signal_waits.h"
#include "runtime/exec/kernel_launch.h"

namespace wavejit::device {
namespace {

enum PacketType : uint8_t { kVendor, kInvalid, kDispatch, kBarrierAnd, kAgent, kBarrierOr };
enum VendorFormat : uint8_t { kPm4Buffer = 1, kBarrierValue = 2 };

using Packet = std::array<uint64_t, 8>;

// amd_signal_t.
struct Signal {
  int64_t kind;
  int64_t value;
  uint64_t mailbox;
  uint32_t event;
  uint64_t start_ticks;
  uint64_t end_ticks;
};

// Offsets in amd_queue_t.
constexpr uint64_t kReadPointerOffset = 128;
constexpr uint64_t kInactiveSignalOffset = 192;

class AqlQueue : public Queue {
 public:
  using Queue::Queue;

  const char* kind() const override { return "AQL"; }

  // A program reserves a slot first, and gives the packet its type last.
  bool HasPackets() const override {
    return index_ < ring.End(1) && (Header().load() & 0xff) != kInvalid;
  }

  bool Advance() override {
    if (!HasPackets()) return false;
    Packet packet;
    std::memcpy(packet.data(), Slot(), sizeof packet);
    if (!start_ticks_) start_ticks_ = GpuTicks();
    if (!Execute(packet)) return false;
    Header() = (packet[0] & 0xff00) | kInvalid;
    ring.read_pointer = ++index_;
    if (packet[7] != 0) {
      Signal& signal = *gpu.memory.At<Signal>(packet[7]);
      signal.start_ticks = *start_ticks_;
      signal.end_ticks = GpuTicks();
      Notify(signal, [](std::atomic_ref<int64_t> value) { --value; });
    }
    start_ticks_.reset();
    return true;
  }

  bool SignalError(QueueErrorCode code) override {
    try {
      const uint64_t handle = *gpu.memory.At<const uint64_t>(Address() + kInactiveSignalOffset);
      Notify(*gpu.memory.At<Signal>(handle),
             [&](std::atomic_ref<int64_t> value) { value = static_cast<int64_t>(code); });
      return true;
    } catch (const BadAddress&) {
      return false;  // The program has given it no signal.
    }
  }

 private:
  uint64_t Address() const { return ring.read_pointer_address - kReadPointerOffset; }
  uint64_t Offset() const { return index_ * sizeof(Packet) % ring.bytes; }
  uint8_t* Slot() const { return ring.host + Offset(); }
  std::atomic_ref<uint16_t> Header() const {
    return std::atomic_ref(*reinterpret_cast<uint16_t*>(Slot()));
  }

  // The program may free the signal as soon as its value changes.
  template <typename Change>
  void Notify(Signal& signal, Change change) const {
    const Signal before = {.mailbox = signal.mailbox, .event = signal.event};
    change(std::atomic_ref(signal.value));
    if (before.mailbox != 0) gpu.events.Set(before.event);
  }

  int64_t ValueOf(uint64_t signal) const {
    return std::atomic_ref(gpu.memory.At<Signal>(signal)->value);
  }

  bool Execute(const Packet& packet) {
    const auto signals = std::span(packet).subspan(1, 5);
    const auto is_null = [](uint64_t signal) { return signal == 0; };
    const auto is_done = [&](uint64_t signal) { return signal != 0 && ValueOf(signal) == 0; };
    switch (packet[0] & 0xff) {
      case kDispatch:
        Dispatch(std::bit_cast<DispatchPacket>(packet));
        return true;
      case kBarrierAnd:
        // A signal that has been 0 counts, even if it changes again.
        for (size_t i = 0; i < signals.size(); ++i) {
          if ((met_ >> i & 1) == 0 && (is_null(signals[i]) || is_done(signals[i]))) met_ |= 1U << i;
        }
        return met_ == (1U << signals.size()) - 1 && std::exchange(met_, 0) != 0;
      case kBarrierOr:
        return std::ranges::all_of(signals, is_null) || std::ranges::any_of(signals, is_done);
      case kVendor:
        return ExecuteVendor(packet);
      default:
        throw BadPacket(absl::StrFormat("the AQL packet type %d is unknown", packet[0] & 0xff));
    }
  }

  bool ExecuteVendor(const Packet& packet) {
    const unsigned format = packet[0] >> 16 & 0xff;
    if (format == kBarrierValue) {
      if (packet[1] == 0) return true;
      const int64_t value = ValueOf(packet[1]) & static_cast<int64_t>(packet[3]);
      const auto condition = static_cast<uint32_t>(packet[4]);
      if (const auto met = Meets(condition, value, static_cast<int64_t>(packet[2]))) return *met;
      throw BadPacket(absl::StrFormat("a barrier's condition %d is unknown", condition));
    }
    if (format != kPm4Buffer) {
      throw BadPacket(absl::StrFormat("the vendor AQL packet format %d is unknown", format));
    }
    // The buffer is still open if one of its packets had to wait.
    if (!stream_.InBuffer()) stream_.Call(packet[1] & ~uint64_t{3}, packet[2] & 0xfffff);
    while (!control.cancel && pm4_.Advance(stream_)) {
    }
    return !stream_.InBuffer();
  }

  void Dispatch(const DispatchPacket& packet) {
    const KernelDescriptor descriptor =
        *gpu.memory.At<const KernelDescriptor>(packet.kernel_object);
    DispatchContext context = {ring.address + Offset(), Address(), index_};
    if (descriptor.kernarg_preload != 0) {
      context.kernarg = gpu.memory.Piece(packet.kernarg_address, kMaxKernargBytes, false);
    }
    Run({descriptor, packet, context});
  }

  uint64_t index_ = 0;
  // Of the packet at hand.
  std::optional<uint64_t> start_ticks_;
  unsigned met_ = 0;
  CommandStream stream_{gpu.memory, {}};
  Pm4 pm4_{*this};
};

}  // namespace

std::shared_ptr<Queue> NewAqlQueue(const Gpu& gpu, const Ring& ring) {
  return std::make_shared<AqlQueue>(gpu, ring);
}

}  // namespace wavejit::device
