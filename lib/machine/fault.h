#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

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

  // All of the above, for a person.
  std::string Message() const;
};

}  // namespace wavejit
