#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "lib/isa/target.h"
#include "lib/pcode/generation.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringMap.h"

namespace wavejit {

enum class Fidelity : uint8_t { kExact, kApproximate, kUnsupported };

struct InspectedInstruction {
  unsigned size;
  std::string text;
  std::string mnemonic;
  Fidelity fidelity;
  pcode::Evidence evidence = {};  // Only in a list of instructions.
};

// Decodes the instruction at the start of `code` as a wave would; nothing if it is undecodable.
std::optional<InspectedInstruction> InspectInstruction(const Target& target, unsigned wave_size,
                                                       std::span<const uint8_t> code);

// One instance of each instruction that LLVM has for the target, sorted by mnemonic. Its fidelity
// is the instruction's, although some operands may still be unsupported.
absl::StatusOr<std::vector<InspectedInstruction>> ListInstructions(const Target& target,
                                                                   unsigned wave_size);

// Follows the direct branches through code. It remembers each encoding that it has studied.
class CodeWalker {
 public:
  struct Step {
    unsigned size = sizeof(uint32_t);
    std::string mnemonic;  // Empty for a word that is no instruction.
    Fidelity fidelity = Fidelity::kUnsupported;
    // Where a wave may go next, from the instruction's own address, modulo 2^64. An unsupported
    // instruction counts as going on.
    std::vector<uint64_t> successors;
    bool computed_call = false;
    bool computed_jump = false;
  };
  // Gives the bytes from an address on, or none if there is no code.
  using CodeAt = std::function<std::span<const uint8_t>(uint64_t address)>;

  CodeWalker(const Target& target, unsigned wave_size, CodeAt code_at)
      : target_(target), wave_size_(wave_size), code_at_(std::move(code_at)) {}

  const Step& StepAt(std::span<const uint8_t> code);
  // Visits each instruction that a path from `pending` reaches, unless `seen` has it already.
  // `visit` may add to `pending`.
  void Walk(std::vector<uint64_t>& pending, llvm::DenseSet<uint64_t>& seen,
            llvm::function_ref<void(uint64_t address, const Step&)> visit);

 private:
  const Target& target_;
  unsigned wave_size_;
  CodeAt code_at_;
  llvm::StringMap<Step> steps_;  // By encoding.
  Step undecodable_;
};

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
