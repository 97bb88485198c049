#include "runtime/device/pm4.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "llvm/ADT/STLExtras.h"
#include "runtime/device/queue.h"

namespace wavejit::device {
namespace {

enum Opcode : uint8_t {
  kSetBase = 0x11,
  kDispatchDirect = 0x15,
  kDispatchIndirect = 0x16,
  kSetPredication = 0x20,
  kExecuteIf = 0x22,
  kExecuteOnDies = 0x23,
  kWriteData = 0x37,
  kWaitRegMem = 0x3c,
  kIndirectBuffer = 0x3f,
  kCopyData = 0x40,
  kEventWrite = 0x46,
  kReleaseMem = 0x49,
  kDmaData = 0x50,
  kLoadShRegIndex = 0x63,
  kSetShReg = 0x76,
  kSetUconfigReg = 0x79,
  kSetShRegIndex = 0x9b,
  kSetShRegPairs = 0xba,
};

// Packets complete in order, and there are no caches: NOP, PFP_SYNC_ME and ACQUIRE_MEM.
constexpr std::array<uint8_t, 3> kNeedless = {0x10, 0x42, 0x58};
// These set registers that only draws read.
constexpr std::array<uint8_t, 13> kDrawState = {0x12, 0x13, 0x26, 0x28, 0x2a, 0x2f, 0x68,
                                                0x69, 0x7a, 0x9f, 0xb8, 0xb9, 0xbe};
// Direct, indirect, mesh and task draws.
constexpr std::array<uint8_t, 12> kDraws = {0x24, 0x25, 0x27, 0x2c, 0x2d, 0x35,
                                            0x38, 0x4c, 0x4d, 0x4e, 0xaa, 0xad};

enum Event : uint8_t {
  kStartStatistics = 0x19,
  kStopStatistics = 0x1a,
  kSampleStatistics = 0x1e,
  kThreadTraceFinish = 0x37,
  kSetUpPixelCounters = 0x38,
};

constexpr uint32_t kStatisticsEnable = 0x20a;
constexpr uint32_t kThreadTraceEnable = 0x21e;
constexpr uint32_t kFirstConfigRegister = 0xc000;
constexpr uint32_t kGfxIndex = 0xc200;

constexpr uint32_t kFiller = 0x80000000;
constexpr uint32_t kLoneNop = 0xffff1000;

bool IsMemory(unsigned selector) { return selector == 1 || selector == 2 || selector == 5; }

uint32_t FewestDwords(unsigned opcode) {
  switch (opcode) {
    case kReleaseMem:
      return 8;
    case kDmaData:
    case kWaitRegMem:
      return 7;
    case kCopyData:
      return 6;
    case kDispatchDirect:
    case kExecuteIf:
    case kLoadShRegIndex:
      return 5;
    case kSetBase:
    case kSetPredication:
    case kIndirectBuffer:
    case kWriteData:
      return 4;
    case kDispatchIndirect:
      return 3;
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
  if ((header & 1) != 0 && skips_predicated_) {
    stream.Skip(dwords);
  } else if (opcode == kIndirectBuffer) {
    const uint64_t address = stream.Address(1) & ~uint64_t{3};
    const uint32_t control = stream[3];
    const bool is_chained = (control >> 20 & 1) != 0 && stream.InBuffer();
    is_chained ? stream.Return() : stream.Skip(dwords);
    stream.Call(address, control & 0xfffff);
  } else if (opcode == kExecuteIf) {
    const bool runs = *memory_.At<const uint32_t>(stream.Address(1) & ~uint64_t{3}) != 0;
    stream.Skip(dwords + (runs ? 0 : stream[4] & 0x3fff));
  } else if (opcode == kExecuteOnDies) {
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
    case kEventWrite:
      WriteEvent(packet, dwords);
      break;
    case kSetBase:
      if ((packet[1] & 15) == 1) indirect_base_ = packet.Address(2);
      break;
    case kSetPredication:
      SetPredication(packet);
      break;
    case kDmaData:
      Transfer(packet);
      break;
    case kSetUconfigReg:
      SetConfiguration(packet, dwords);
      break;
    case kSetShReg:
    case kSetShRegIndex:
      for (uint32_t i = 2; i < dwords; ++i) Register((packet[1] & 0xffff) + i - 2) = packet[i];
      break;
    case kSetShRegPairs:
      for (uint32_t i = 1; i + 1 < dwords; i += 2) Register(packet[i] & 0xffff) = packet[i + 1];
      break;
    case kLoadShRegIndex:
      LoadRegisters(packet);
      break;
    case kDispatchDirect:
      Dispatch({packet[1], packet[2], packet[3]}, packet[4]);
      break;
    case kDispatchIndirect:
      // The graphics ring's form has an offset in place of the address.
      Dispatch(*memory_.At<const std::array<uint32_t, 3>>(dwords == 3 ? indirect_base_ + packet[1]
                                                                      : packet.Address(1)),
               packet[dwords == 3 ? 2 : 3]);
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
      if (llvm::is_contained(kNeedless, opcode) || llvm::is_contained(kDrawState, opcode)) break;
      throw BadPacket(absl::StrFormat("the PM4 opcode %#04x is %s", opcode,
                                      llvm::is_contained(kDraws, opcode)
                                          ? "a draw, and only compute is supported"
                                          : "unknown"));
  }
  return true;
}

uint32_t& Pm4::Register(uint32_t number) {
  if (number < registers_.size()) return registers_[number];
  throw BadPacket(absl::StrFormat("SET_SH_REG names the unknown register %#x", number));
}

void Pm4::LoadRegisters(const CommandStream& packet) {
  if ((packet[1] & 3) != 0 || packet[3] >> 31 != 0)
    throw BadPacket("LOAD_SH_REG_INDEX is supported only for an address and a run of registers");
  for (uint32_t i = 0; i < (packet[4] & 0x3fff); ++i)
    Register((packet[3] & 0xffff) + i) =
        *memory_.At<const uint32_t>(packet.Address(1) + uint64_t{4} * i);
}

void Pm4::SetPredication(const CommandStream& packet) {
  constexpr unsigned kOnQword = 3;
  constexpr unsigned kOnDword = 4;
  const unsigned operation = packet[1] >> 16 & 7;
  skips_predicated_ = false;
  if (operation == 0) return;
  if (operation != kOnQword && operation != kOnDword)
    throw BadPacket("SET_PREDICATION on a query of draws is not supported");
  const auto* words = memory_.At<const uint32_t>(packet.Address(2), operation == kOnQword ? 2 : 1);
  const bool is_set = words[0] != 0 || (operation == kOnQword && words[1] != 0);
  skips_predicated_ = is_set != ((packet[1] >> 8 & 1) != 0);
}

void Pm4::WriteEvent(const CommandStream& packet, uint32_t dwords) {
  const unsigned event = packet[1] & 0x3f;
  if (event == kThreadTraceFinish) {
    queue_.gpu.tracer.Finish();
  } else if (event == kStartStatistics || event == kStopStatistics) {
    registers_[kStatisticsEnable] = event == kStartStatistics ? 1 : 0;
  } else if (event == kSampleStatistics && dwords >= 4) {
    // The graphics ring has the counters of draws around this one.
    const uint64_t count = is_graphics_ ? 14 : 1;
    const uint64_t own = is_graphics_ ? 10 : 0;
    for (uint64_t i = 0; i < count; ++i)
      Store(packet.Address(2) + 8 * i, i == own ? invocations_ : 0, true);
  } else if (dwords >= 4 && event != kSetUpPixelCounters) {
    throw BadPacket(absl::StrFormat("the event %#04x, a query of draws, is not supported", event));
  }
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

void Pm4::Dispatch(const std::array<uint32_t, 3>& end, uint32_t initiator) {
  const Submission submission = DescribeDispatch(queue_.gpu.model, registers_, end, initiator);
  const auto [x, y, z] = submission.packet.grid_size;
  if (x == 0 || y == 0 || z == 0) return;
  Run(submission);
  if ((registers_[kStatisticsEnable] & 1) != 0) invocations_ += uint64_t{x} * y * z;
}

bool Pm4::Wait(const CommandStream& packet) const {
  const uint32_t control = packet[1];
  if ((control >> 4 & 3) == 1) {
    return Satisfies(control & 7, memory_.Poll(packet.Address(2) & ~uint64_t{3}) & packet[5],
                     packet[4]);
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

void Pm4::Transfer(const CommandStream& packet) const {
  constexpr unsigned kGds = 1;
  constexpr unsigned kImmediate = 2;  // As a destination, it only fills a cache.
  const unsigned source = packet[1] >> 29 & 3;
  const unsigned destination = packet[1] >> 20 & 3;
  const uint32_t bytes = packet[6] & 0x3ffffff;
  if (bytes == 0 || destination == kImmediate) return;
  if (source == kGds || destination == kGds || (packet[6] >> 26 & 15) != 0)
    throw BadPacket("DMA_DATA with GDS, a register or a fixed address is not supported");
  if (source == kImmediate) {
    memory_.Fill(packet.Address(4), packet[2], bytes);
  } else {
    memory_.Copy(packet.Address(4), packet.Address(2), bytes);
  }
}

}  // namespace wavejit::device
