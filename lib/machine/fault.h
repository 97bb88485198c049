#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wavejit {

enum class FaultKind : uint8_t {
  kMemory,  // Out of bounds, read-only or misaligned; also a PC outside mapped memory.
  kUndecodable,
  kUnsupported,
  kTrap,
  kInstructionLimit,
  kDeadlock,
  kCancelled,
};

std::string_view FaultKindName(FaultKind kind);

struct StandingWave {
  std::array<uint32_t, 3> workgroup = {};
  uint32_t wave = 0;
  uint64_t pc = 0;
  bool waits = false;  // At a barrier.
};

// Why a launch stopped early, and where.
struct Fault {
  FaultKind kind = FaultKind::kMemory;
  std::string kernel;
  uint64_t pc = 0;
  uint64_t entry = 0;  // The kernel's first instruction, so that the PC can be shown as an offset.
  std::string instruction;
  std::array<uint32_t, 3> workgroup = {};
  uint32_t wave = 0;
  std::optional<uint32_t> lane;
  std::optional<uint64_t> address;
  std::string cause;
  std::string source;    // As in "saxpy.cl:4", if the code has line numbers.
  std::string standing;  // Where the resident waves were, if none of them is at fault.

  void SetStanding(std::vector<StandingWave> waves,
                   const std::function<std::string(uint64_t pc)>& describe);
  // All of the above, for a person.
  std::string Message() const;
};

}  // namespace wavejit
