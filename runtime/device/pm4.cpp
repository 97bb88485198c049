#include "runtime/device/pm4.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "llvm/Support/AMDHSAKernelDescriptor.h"
#include "runtime/exec/kernel_launch.h"

namespace wavejit::device {
namespace {

using namespace llvm::amdhsa;  // AMDHSA_BITS_GET pastes unqualified names.

enum Opcode : uint8_t {
  kNop = 0x10,
  kDispatchDirect = 0x15,
  kDispatchIndirect = 0x16,
  kPredicate = 0x23,
  kWriteData = 0x37,
  kWaitRegMem = 0x3c,
  kIndirectBuffer = 0x3f,
  kCopyData = 0x40,
  kEventWrite = 0x46,
  kReleaseMem = 0x49,
  kAcquireMem = 0x58,
  kSetShReg = 0x76,
  kSetUconfigReg = 0x79,
};

enum Register : uint16_t {
  kStartX = 0x204,
  kNumThreadX = 0x207,
  kProgramLow = 0x20c,
  kRsrc1 = 0x212,
  kRsrc2 = 0x213,
  kTmpringSize = 0x218,
  kThreadTraceEnable = 0x21e,
  kRsrc3 = 0x228,
  kCdnaRsrc3 = 0x22d,
  kUserData = 0x240,
};

// Bits of COMPUTE_DISPATCH_INITIATOR.
constexpr uint32_t kPartialGroups = 1 << 1;
constexpr uint32_t kStartAtZero = 1 << 2;
constexpr uint32_t kCountsWorkItems = 1 << 5;
constexpr uint32_t kWave32 = 1 << 15;

constexpr uint32_t kFirstConfigRegister = 0xc000;
constexpr uint32_t kGfxIndex = 0xc200;
constexpr uint32_t kThreadTraceFinish = 0x37;  // An event.

constexpr uint32_t kFiller = 0x80000000;
constexpr uint32_t kLoneNop = 0xffff1000;

bool IsMemory(unsigned selector) { return selector == 1 || selector == 2 || selector == 5; }

uint32_t FewestDwords(unsigned opcode) {
  switch (opcode) {
    case kReleaseMem:
      return 8;
    case kWaitRegMem:
      return 7;
    case kCopyData:
      return 6;
    case kDispatchDirect:
      return 5;
    case kDispatchIndirect:
    case kIndirectBuffer:
    case kWriteData:
      return 4;
    default:
      return 2;
  }
}

class Pm4Queue : public Queue {
 public:
  using Queue::Queue;

  const char* kind() const override { return "PM4"; }
  bool HasPackets() const override {
    return stream_.InBuffer() || stream_.ring_position() < ring.End(0);
  }
  bool Advance() override {
    stream_.SetRingEnd(ring.End(0));
    if (!pm4_.Advance(stream_)) return false;
    if (!stream_.InBuffer()) ring.read_pointer = stream_.ring_position();
    return true;
  }

 private:
  CommandStream stream_{gpu.memory, {reinterpret_cast<uint32_t*>(ring.host), ring.bytes / 4}};
  Pm4 pm4_{*this};
};

}  // namespace

std::shared_ptr<Queue> NewPm4Queue(const Gpu& gpu, const Ring& ring) {
  return std::make_shared<Pm4Queue>(gpu, ring);
}

bool Pm4::Advance(CommandStream& stream) {
  if (stream.IsEmpty()) return false;
  const uint32_t header = stream[0];
  if (header == kFiller || (header & ~0xffU) == kLoneNop) {
    stream.Skip(1);
    return true;
  }
  const unsigned opcode = header >> 8 & 0xff;
  const uint32_t dwords = (header >> 16 & 0x3fff) + 2;
  if (header >> 30 != 3 || dwords < FewestDwords(opcode)) {
    throw BadPacket(absl::StrFormat("%#010x is no PM4 packet's header", header));
  }
  if (!stream.Has(dwords)) return false;
  if (opcode == kIndirectBuffer) {
    const uint64_t address = stream.Address(1) & ~uint64_t{3};
    const uint32_t length = stream[3] & 0xfffff;
    stream.Skip(dwords);
    stream.Call(address, length);
  } else if (opcode == kPredicate) {
    // The first die does the work of all.
    stream.Skip(dwords + ((stream[1] >> 24 & 1) != 0 ? 0 : stream[1] & 0x3fff));
  } else if (Execute(opcode, stream, dwords)) {
    stream.Skip(dwords);
  } else {
    return false;
  }
  return true;
}

bool Pm4::Execute(unsigned opcode, const CommandStream& packet, uint32_t dwords) {
  switch (opcode) {
    // Packets complete in order, and there are no caches.
    case kNop:
    case kAcquireMem:
      break;
    case kEventWrite:
      if ((packet[1] & 0x3f) == kThreadTraceFinish) queue_.gpu.tracer.Finish();
      break;
    case kSetUconfigReg:
      SetConfiguration(packet, dwords);
      break;
    case kSetShReg:
      SetRegisters(packet, dwords);
      break;
    case kDispatchDirect:
      Dispatch({packet[1], packet[2], packet[3]}, packet[4]);
      break;
    case kDispatchIndirect:
      Dispatch(*memory_.At<const std::array<uint32_t, 3>>(packet.Address(1)), packet[3]);
      break;
    case kWaitRegMem:
      return Wait(packet);
    case kReleaseMem:
      ReleaseMemory(packet);
      break;
    case kWriteData:
      WriteData(packet, dwords);
      break;
    case kCopyData:
      CopyData(packet);
      break;
    default:
      throw BadPacket(absl::StrFormat("the PM4 opcode %#04x is unknown", opcode));
  }
  return true;
}

void Pm4::SetRegisters(const CommandStream& packet, uint32_t dwords) {
  const uint32_t first = packet[1] & 0xffff;
  if (first + dwords - 2 > registers_.size()) {
    throw BadPacket(absl::StrFormat("SET_SH_REG names the unknown register %#x", first));
  }
  for (uint32_t i = 2; i < dwords; ++i) registers_[first + i - 2] = packet[i];
}

// Of these registers, only the thread trace's change what a program can see.
void Pm4::SetConfiguration(const CommandStream& packet, uint32_t dwords) {
  for (uint32_t i = 2; i < dwords; ++i) {
    const uint32_t address = kFirstConfigRegister + (packet[1] & 0xffff) + i - 2;
    if (address == kGfxIndex) {
      engines_ = {.index = packet[i] >> 16 & 0xff, .writes_all = packet[i] >> 31 != 0};
    } else {
      queue_.gpu.tracer.Write(engines_, address, packet[i]);
    }
  }
}

void Pm4::Run(const Submission& submission) {
  if ((registers_[kThreadTraceEnable] & 1) == 0) {
    queue_.Run(submission);
  } else {
    queue_.gpu.tracer.Record([&](check::Listener* listener) { queue_.Run(submission, listener); });
  }
}

void Pm4::Dispatch(const std::array<uint32_t, 3>& size, uint32_t initiator) {
  const Model& model = queue_.gpu.model;
  const Target& target = *model.target;
  // No published client shows how such a target's registers describe a dispatch.
  if (target.features.clusters)
    throw BadPacket("on " + target.name + ", only AQL packets can dispatch");
  const bool is_cdna = model.generation() == 9;
  KernelDescriptor descriptor = {.rsrc3 = registers_[is_cdna ? kCdnaRsrc3 : kRsrc3],
                                 .rsrc1 = registers_[kRsrc1],
                                 .rsrc2 = registers_[kRsrc2]};
  if (!is_cdna && (initiator & kWave32) != 0) {
    descriptor.properties = KERNEL_CODE_PROPERTY_ENABLE_WAVEFRONT_SIZE32;
  }
  DispatchPacket packet = {
      .kernel_object = (registers_[kProgramLow] | uint64_t{registers_[kProgramLow + 1]} << 32)
                       << 8};
  for (size_t i = 0; i < 3; ++i) {
    if ((initiator & kStartAtZero) == 0 && registers_[kStartX + i] != 0) {
      throw BadPacket("a dispatch that starts past workgroup 0 is not supported");
    }
    const uint32_t full = packet.workgroup_size[i] = registers_[kNumThreadX + i] & 0xffff;
    const uint32_t last = (initiator & kPartialGroups) != 0 ? registers_[kNumThreadX + i] >> 16 : 0;
    uint64_t items = size[i];
    if ((initiator & kCountsWorkItems) == 0) items *= full;
    if ((initiator & kCountsWorkItems) == 0 && items != 0 && last != 0) items -= full - last;
    if (items > UINT32_MAX) throw BadPacket("a dispatch has 2^32 work-items in one dimension");
    packet.grid_size[i] = items;
  }
  // A target with more LDS counts it in larger granules.
  const uint32_t granules =
      AMDHSA_BITS_GET(descriptor.rsrc2, COMPUTE_PGM_RSRC2_GRANULATED_LDS_SIZE);
  packet.group_segment_size = std::min(granules * (target.lds_bytes / 128), target.lds_bytes);
  if ((descriptor.rsrc2 & COMPUTE_PGM_RSRC2_ENABLE_PRIVATE_SEGMENT) != 0) {
    if (!target.features.architected_scratch) {
      throw BadPacket("on " + target.name + ", only an AQL dispatch can have scratch");
    }
    const uint32_t wave_bytes = (registers_[kTmpringSize] >> 12 & 0x3ffff) * (is_cdna ? 1024 : 256);
    packet.private_segment_size = std::min(wave_bytes / descriptor.wave_size(), kMaxScratchBytes);
  }
  const auto user_sgprs =
      std::span(registers_)
          .subspan(kUserData, AMDHSA_BITS_GET(descriptor.rsrc2,
                                              COMPUTE_PGM_RSRC2_GFX6_GFX120_USER_SGPR_COUNT));
  Run({descriptor, packet, {.user_sgprs = user_sgprs}});
}

bool Pm4::Wait(const CommandStream& packet) const {
  const uint32_t control = packet[1];
  if ((control >> 4 & 3) == 1) {
    const auto* word = memory_.At<const volatile uint32_t>(packet.Address(2) & ~uint64_t{3});
    return Satisfies(control & 7, *word & packet[5], packet[4]);
  }
  // Writing one register and waiting for another is how the host data path is flushed.
  if ((control >> 6 & 3) == 1) return true;
  if (const std::optional<uint32_t> value = queue_.gpu.tracer.Read(engines_, packet[2]))
    return Satisfies(control & 7, *value & packet[5], packet[4]);
  throw BadPacket(absl::StrFormat("WAIT_REG_MEM polls the unknown register %#x", packet[2]));
}

void Pm4::Store(uint64_t address, uint64_t value, bool wide) const {
  if (wide) {
    std::atomic_ref(*memory_.At<uint64_t>(address)) = value;
  } else {
    std::atomic_ref(*memory_.At<uint32_t>(address)) = value;
  }
}

void Pm4::ReleaseMemory(const CommandStream& packet) const {
  const unsigned data = packet[2] >> 29;
  const unsigned interrupt = packet[2] >> 24 & 7;
  if (data > 4) throw BadPacket(absl::StrFormat("RELEASE_MEM's data source %d is unknown", data));
  if (data != 0) Store(packet.Address(3), data >= 3 ? GpuTicks() : packet.Address(5), data != 1);
  if (interrupt != 0 && interrupt != 3) queue_.gpu.interrupts.Interrupt(packet[7]);
}

void Pm4::WriteData(const CommandStream& packet, uint32_t dwords) const {
  if (!IsMemory(packet[1] >> 8 & 15)) throw BadPacket("WRITE_DATA to a register is not supported");
  const uint64_t step = (packet[1] >> 16 & 1) != 0 ? 0 : 4;
  for (uint32_t i = 4; i < dwords; ++i) Store(packet.Address(2) + step * (i - 4), packet[i], false);
}

void Pm4::CopyData(const CommandStream& packet) const {
  constexpr unsigned kRegister = 0;
  constexpr unsigned kCounter = 4;
  constexpr unsigned kImmediate = 5;
  constexpr unsigned kClock = 9;
  const unsigned source = packet[1] & 15;
  const bool wide = (packet[1] >> 16 & 1) != 0;
  if (!IsMemory(packet[1] >> 8 & 15)) throw BadPacket("COPY_DATA to a register is not supported");
  if (source == kImmediate || source == kClock) {
    Store(packet.Address(4), source == kClock ? GpuTicks() : packet.Address(2), wide);
  } else if (IsMemory(source)) {
    memory_.Copy(packet.Address(4), packet.Address(2), wide ? 8 : 4);
  } else {
    const bool is_register = (source == kRegister || source == kCounter) && !wide;
    const auto value = is_register ? queue_.gpu.tracer.Read(engines_, packet[2]) : std::nullopt;
    if (!value) {
      throw BadPacket(absl::StrFormat(
          "COPY_DATA of the register %#x, such as a performance counter, is not supported",
          packet[2]));
    }
    Store(packet.Address(4), *value, false);
  }
}

}  // namespace wavejit::device
