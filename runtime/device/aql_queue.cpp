// HSA's packets, with AMD's own.
#include <hsa/amd_hsa_signal.h>
#include <hsa/hsa_ext_amd.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "absl/strings/str_format.h"
#include "runtime/device/pm4.h"
#include "runtime/device/queue.h"
#include "runtime/device/signal_waits.h"
#include "runtime/exec/kernel_launch.h"

namespace wavejit::device {
namespace {

// Vendor's formats that the packaged headers leave out.
constexpr unsigned kPm4Buffer = 1;
constexpr unsigned kExtendedDispatch = 3;

using Packet = std::array<uint64_t, 8>;

struct Pm4BufferPacket {
  hsa_amd_vendor_packet_header_t header;
  uint32_t pm4_header;
  uint64_t address;
  uint32_t control;
  std::array<uint32_t, 11> rest;
};

// ROCr's hsa_amd_ext_kernel_dispatch_packet_t.
struct ExtendedDispatchPacket {
  uint16_t header;
  uint8_t format;
  uint8_t setup;
  std::array<uint16_t, 3> workgroup_size;
  uint16_t reserved;
  uint32_t clusters_x;
  uint16_t clusters_y;
  uint16_t clusters_z;
  std::array<uint8_t, 3> cluster_size;
  uint8_t hint;
  uint32_t private_segment_size;
  uint32_t group_segment_size;
  uint64_t kernel_object;
  uint64_t kernarg_address;
  hsa_signal_t dependency;
  hsa_signal_t completion_signal;
};

// Every packet has its header and its completion signal where this one does.
hsa_barrier_and_packet_t AsBarrier(const Packet& packet) {
  return std::bit_cast<hsa_barrier_and_packet_t>(packet);
}

class AqlQueue : public Queue {
 public:
  using Queue::Queue;

  const char* kind() const override { return "AQL"; }

  // A program reserves a slot first, and gives the packet its type last.
  bool HasPackets() const override {
    return index_ < ring.End(1) && (Header().load() & 0xff) != HSA_PACKET_TYPE_INVALID;
  }

  bool Advance() override {
    if (!HasPackets()) return false;
    Packet packet;
    std::memcpy(packet.data(), Slot(), sizeof packet);
    if (!start_ticks_) start_ticks_ = GpuTicks();
    if (!Execute(packet)) return false;
    Header() = (AsBarrier(packet).header & 0xff00) | HSA_PACKET_TYPE_INVALID;
    ring.read_pointer = ++index_;
    if (const uint64_t handle = AsBarrier(packet).completion_signal.handle; handle != 0) {
      amd_signal_t& signal = *gpu.memory.At<amd_signal_t>(handle);
      signal.start_ts = *start_ticks_;
      signal.end_ts = GpuTicks();
      Notify(signal, [](std::atomic_ref<int64_t> value) { --value; });
    }
    start_ticks_.reset();
    return true;
  }

  bool SignalError(QueueErrorCode code) override {
    try {
      const uint64_t handle =
          *gpu.memory.At<const uint64_t>(Address() + offsetof(amd_queue_t, queue_inactive_signal));
      Notify(*gpu.memory.At<amd_signal_t>(handle),
             [&](std::atomic_ref<int64_t> value) { value = static_cast<int64_t>(code); });
      return true;
    } catch (const BadAddress&) {
      return false;  // The program has given it no signal.
    }
  }

 private:
  uint64_t Address() const {
    return ring.read_pointer_address - offsetof(amd_queue_t, read_dispatch_id);
  }
  uint64_t Offset() const { return index_ * sizeof(Packet) % ring.bytes; }
  uint8_t* Slot() const { return ring.host + Offset(); }
  std::atomic_ref<uint16_t> Header() const {
    return std::atomic_ref(*reinterpret_cast<uint16_t*>(Slot()));
  }

  static std::atomic_ref<int64_t> ValueOf(amd_signal_t& signal) {
    return std::atomic_ref(const_cast<int64_t&>(signal.value));
  }
  int64_t ValueOf(hsa_signal_t signal) const {
    return ValueOf(*gpu.memory.At<amd_signal_t>(signal.handle));
  }

  // The program may free the signal as soon as its value changes.
  template <typename Change>
  void Notify(amd_signal_t& signal, Change change) const {
    const bool has_event = signal.event_mailbox_ptr != 0;
    const uint32_t event = signal.event_id;
    change(ValueOf(signal));
    if (has_event) gpu.interrupts.Signal(event);
  }

  bool Execute(const Packet& packet) {
    const hsa_barrier_and_packet_t barrier = AsBarrier(packet);
    const std::span signals(barrier.dep_signal);
    const auto is_null = [](hsa_signal_t signal) { return signal.handle == 0; };
    const auto is_done = [&](hsa_signal_t signal) {
      return !is_null(signal) && ValueOf(signal) == 0;
    };
    switch (barrier.header & 0xff) {
      case HSA_PACKET_TYPE_KERNEL_DISPATCH:
        Dispatch(std::bit_cast<DispatchPacket>(packet), {1, 1, 1});
        return true;
      case HSA_PACKET_TYPE_BARRIER_AND:
        // A signal that has been 0 counts, even if it changes again.
        for (size_t i = 0; i < signals.size(); ++i) {
          if ((met_ >> i & 1) == 0 && (is_null(signals[i]) || is_done(signals[i]))) met_ |= 1U << i;
        }
        return met_ == (1U << signals.size()) - 1 && std::exchange(met_, 0) != 0;
      case HSA_PACKET_TYPE_BARRIER_OR:
        return std::ranges::all_of(signals, is_null) || std::ranges::any_of(signals, is_done);
      case HSA_PACKET_TYPE_VENDOR_SPECIFIC:
        return ExecuteVendor(packet);
      default:
        throw BadPacket(
            absl::StrFormat("the AQL packet type %d is unknown", barrier.header & 0xff));
    }
  }

  bool ExecuteVendor(const Packet& packet) {
    const auto barrier = std::bit_cast<hsa_amd_barrier_value_packet_t>(packet);
    const unsigned format = barrier.header.AmdFormat;
    if (format == HSA_AMD_PACKET_TYPE_BARRIER_VALUE) {
      if (barrier.signal.handle == 0) return true;
      if (const auto met =
              Meets(barrier.cond, ValueOf(barrier.signal) & barrier.mask, barrier.value))
        return *met;
      throw BadPacket(absl::StrFormat("a barrier's condition %d is unknown", barrier.cond));
    }
    if (format == kExtendedDispatch)
      return DispatchClusters(std::bit_cast<ExtendedDispatchPacket>(packet));
    if (format != kPm4Buffer) {
      throw BadPacket(absl::StrFormat("the vendor AQL packet format %d is unknown", format));
    }
    const auto buffer = std::bit_cast<Pm4BufferPacket>(packet);
    // The buffer is still open if one of its packets had to wait.
    if (!stream_.InBuffer()) stream_.Call(buffer.address & ~uint64_t{3}, buffer.control & 0xfffff);
    while (!control.cancel && pm4_.Advance(stream_)) {
    }
    return !stream_.InBuffer();
  }

  bool DispatchClusters(const ExtendedDispatchPacket& extended) {
    const Target& target = *gpu.model.target;
    if (!target.features.clusters)
      throw BadPacket(target.name + " has no packet EXT_KERNEL_DISPATCH");
    if (extended.dependency.handle != 0 && ValueOf(extended.dependency) != 0) return false;
    DispatchPacket packet = {
        .setup = extended.setup,
        .workgroup_size = extended.workgroup_size,
        .grid_size = {extended.clusters_x, extended.clusters_y, extended.clusters_z},
        .private_segment_size = extended.private_segment_size,
        .group_segment_size = extended.group_segment_size,
        .kernel_object = extended.kernel_object,
        .kernarg_address = extended.kernarg_address};
    std::array<uint32_t, 3> cluster = {};
    for (size_t i = 0; i < 3; ++i) {
      cluster[i] = extended.cluster_size[i];
      const uint64_t items = uint64_t{packet.grid_size[i]} * cluster[i] * packet.workgroup_size[i];
      if (items > UINT32_MAX) throw BadPacket("a dispatch has 2^32 work-items in one dimension");
      packet.grid_size[i] = items;
    }
    Dispatch(packet, cluster);
    return true;
  }

  void Dispatch(const DispatchPacket& packet, const std::array<uint32_t, 3>& cluster) {
    const KernelDescriptor descriptor =
        *gpu.memory.At<const KernelDescriptor>(packet.kernel_object);
    DispatchContext context = {ring.address + Offset(), Address(), index_};
    context.cluster = cluster;
    if (descriptor.kernarg_preload != 0) {
      context.kernarg = gpu.memory.Piece(packet.kernarg_address, kMaxKernargBytes, false);
    }
    pm4_.Run({descriptor, packet, context});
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
