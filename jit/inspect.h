#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "lib/isa/target.h"

namespace wavejit {

enum class Fidelity : uint8_t { kExact, kApproximate, kUnsupported };

struct InspectedInstruction {
  unsigned size;
  std::string text;
  std::string mnemonic;
  Fidelity fidelity;
};

// Decodes the instruction at the start of `code` as a wave would; nothing if it is undecodable.
std::optional<InspectedInstruction> InspectInstruction(const Target& target, unsigned wave_size,
                                                       std::span<const uint8_t> code);

// One instance of each instruction that LLVM has for the target, sorted by mnemonic. Its fidelity
// is the instruction's, although some operands may still be unsupported.
absl::StatusOr<std::vector<InspectedInstruction>> ListInstructions(const Target& target,
                                                                   unsigned wave_size);

// Where a wave may go after an instruction. An unsupported one counts as going on to the next.
struct Flow {
  std::vector<uint64_t> successors;  // From the instruction's own address, modulo 2^64.
  bool computed_call = false;
  bool computed_jump = false;
};

Flow FindFlow(const Target& target, unsigned wave_size, std::span<const uint8_t> code);

// One instruction at each stage of tier 1.
struct Explanation {
  std::string pcode;
  std::string ir;
  std::string host_assembly;
};

absl::StatusOr<Explanation> ExplainInstruction(const Target& target, unsigned wave_size,
                                               std::span<const uint8_t> code);

// The CPU that code is generated for, as in "znver4". WAVEJIT_HOST=avx2 lowers it.
std::string HostCpuName();

}  // namespace wavejit
