#pragma once

#include <array>
#include <cstdint>

namespace wavejit {

class MemoryPort;
struct GroupFrame;
struct Services;
struct Slot;

// Scalar registers. Those below 128 have their operand numbers; specs/common/registers.pcode names
// the same ones.
inline constexpr unsigned kExecRegister = 126;
inline constexpr unsigned kOperandRegisters = 128;
inline constexpr unsigned kSccRegister = 128;
inline constexpr unsigned kBarrierArrivalsRegister = 129;
inline constexpr unsigned kWaveIndexRegister = 130;
inline constexpr unsigned kWavesInGroupRegister = 131;
inline constexpr unsigned kDeclaredVectorsRegister = 132;
// How often the wave has signalled or left a counting barrier.
inline constexpr unsigned kSignalsRegister = 135;
// How many named barriers the workgroup has, and in bit 8 whether it is in a cluster.
inline constexpr unsigned kBarriersRegister = 136;
// The bytes of LDS, and from bit 20 the count of AGPRs.
inline constexpr unsigned kAllocationRegister = 137;
// Whether the code is bare in bit 0, the GPU's compute units in bits 15:1, and their MHz in 31:16.
inline constexpr unsigned kSurroundingsRegister = 138;
// The low half of the workgroup's place in the order in which they start.
inline constexpr unsigned kGroupNumberRegister = 139;
// What a wave that yields asks of the scheduler.
inline constexpr unsigned kRequestRegister = 140;
// The waves of a workgroup share the last few, which are in Wave::group_registers.
inline constexpr unsigned kFirstGroupRegister = 141;
inline constexpr unsigned kEndedWavesRegister = kFirstGroupRegister;
// The counting barriers: the cluster's, and then the named ones.
inline constexpr unsigned kClusterBarrierRegister = 144;
inline constexpr unsigned kFirstNamedBarrierRegister = 145;
inline constexpr unsigned kMaxNamedBarriers = 16;
inline constexpr unsigned kScalarRegisters = kFirstNamedBarrierRegister + kMaxNamedBarriers;
using GroupRegisters = std::array<uint32_t, kScalarRegisters - kFirstGroupRegister>;

// The widest operand may start at the last vector register.
inline constexpr unsigned kSpareVectorRegisters = 32;
inline constexpr unsigned kMaxVectorRegisters = 1024;
inline constexpr unsigned kMaxLanes = 64;

// MODE with round to nearest even, denormals kept, and DX10_CLAMP and IEEE on.
inline constexpr uint32_t kDefaultMode = 0x3f0;

// A wave that is not waiting for another starts each turn with this much fuel.
inline constexpr int64_t kTurnInstructions = 20'000;

// Why native code gave a wave back. Wave::pc is the next instruction for the first four, and the
// instruction itself for the rest.
enum class Stop : uint8_t {
  kContinue,
  kOutOfFuel,
  kYield,
  kBarrier,
  kEnd,
  kMemoryFault,  // The port has the details.
  kBadPc,
  kUndecodable,
  kUnsupported,
  kTrap,
  kUncompiled,  // The piece that holds the wave's entry has no code yet.
};

// The state that native code works on. The vector registers follow it, as [register][lane].
struct alignas(64) Wave {
  std::array<uint32_t, kScalarRegisters> sgprs;
  int64_t fuel;  // Each instruction takes one. A loop stops the wave when none is left.
  uint64_t pc;
  uint32_t mode;
  uint32_t polled;  // Nonzero after a read that may be waiting for another wave.
  const Services* services;
  MemoryPort* port;
  uint8_t* lds;
  uint32_t* scratch;               // As [dword][lane].
  uint32_t lds_bytes;              // What native code may reach. Under Bounds, the declared bytes.
  uint32_t lds_allocation;         // Whole granules.
  uint32_t scratch_bytes;          // For each lane.
  uint32_t zeroed_scratch_dwords;  // The rest is zeroed when first reached.
  GroupRegisters* group_registers;
  GroupFrame* group;  // For a kernel's region.
  // Unless `entry` is 0, the wave stands inside a region, and goes on at `entries[entry]`. Its
  // values are then in the frame that precedes it, and its registers are stale.
  const Slot* const* entries;
  uint32_t entry;
  uint32_t frame_bytes;
  bool reads_lds_whole;  // A load that passes the end of LDS gives zero in every dword.

  uint32_t* vgprs() { return reinterpret_cast<uint32_t*>(this + 1); }
};

}  // namespace wavejit
