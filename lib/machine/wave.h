#pragma once

#include <array>
#include <cstdint>

namespace wavejit {

class MemoryPort;
struct Services;
struct WorkItemIds;

// Scalar registers. Those below 128 have their operand numbers; specs/common/registers.pcode names
// the same ones.
inline constexpr unsigned kExecRegister = 126;
inline constexpr unsigned kOperandRegisters = 128;
inline constexpr unsigned kSccRegister = 128;
inline constexpr unsigned kBarrierArrivalsRegister = 129;
inline constexpr unsigned kWaveIndexRegister = 130;
inline constexpr unsigned kWavesInGroupRegister = 131;
inline constexpr unsigned kDeclaredVectorsRegister = 132;
inline constexpr unsigned kBareRegister = 138;
inline constexpr unsigned kInterruptRegister = 139;
inline constexpr unsigned kScalarRegisters = 144;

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
  kRefused,  // A region's guard did not let the wave in, so tier 1 must run its next instruction.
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
  uint32_t* scratch;                 // As [dword][lane].
  uint32_t lds_bytes;                // Whole granules.
  uint32_t scratch_bytes;            // For each lane.
  uint32_t zeroed_scratch_dwords;    // The rest is zeroed when first reached.
  uint32_t straggler_pause;          // Trips to run as a wave before RunStragglers tries again.
  const WorkItemIds* work_item_ids;  // Of the workgroup that was entered last.
  Wave* const* parked;               // Where a shortcut leaves each wave at a barrier.
  uint32_t shortcut_phase;           // How many barriers a shortcut's workgroup has passed.
  uint32_t later_groups;             // How many more along x a shortcut may go on to.
  uint32_t shortcut_instructions;    // Of its turn, for the wave that has left a shortcut.
  bool reads_lds_whole;              // A load that passes the end of LDS gives zero in every dword.

  uint32_t* vgprs() { return reinterpret_cast<uint32_t*>(this + 1); }
};

}  // namespace wavejit
