#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "lib/isa/disassembler.h"
#include "lib/pcode/syntax.h"

namespace wavejit::pcode {

// No GPU uses this bit of MODE. It is FAST_MATRICES in the specs, which hide it from kernels.
inline constexpr uint32_t kFastMatrices = 1U << 22;

// An instruction's bits, zero past its end.
using Words = std::array<uint32_t, kMaxInstructionBytes / 4>;

inline uint32_t MaskOf(BitRange bits) { return (UINT32_MAX >> (32 - bits.width)) << bits.low % 32; }
inline uint32_t Extract(const Words& words, BitRange bits) {
  return (words[bits.low / 32] & MaskOf(bits)) >> bits.low % 32;
}

// The functions that a generation or an encoding declares or inherits.
class FunctionTable {
 public:
  void Add(const std::vector<FunctionDecl>& functions);
  // kConstant and kFunction share their names.
  const FunctionDecl* Find(FunctionDecl::Role role, std::string_view name) const;

 private:
  absl::flat_hash_map<std::pair<FunctionDecl::Role, std::string_view>, const FunctionDecl*> table_;
};

// What an instruction's meaning rests on.
enum class Evidence : uint8_t { kManual, kMeasured, kInferred };

// One member of a family.
struct Definition {
  struct Binding {
    std::string_view variable;
    const Expr* item;
  };

  std::string name;
  const InstructionDecl* decl = nullptr;
  std::vector<Binding> bindings;
  Evidence evidence = Evidence::kManual;
  bool is_modelled = false;

  // A model makes an approximate instruction exact, unless MODE asks for speed.
  bool IsApproximate(uint32_t mode = 0) const {
    return decl->approximate && (!is_modelled || (mode & kFastMatrices) != 0);
  }
  bool HasOperand(std::string_view operand) const;
};

// An encoding with everything that it inherits.
struct Encoding {
  std::string_view name;
  Location where;
  Unit unit = Unit::kSalu;
  bool second = false;
  Words mask = {};
  Words value = {};
  std::vector<std::string_view> required;
  // With the value that MC wants: 256 is v0 in the nine bits of a source, and 0 elsewhere.
  std::vector<std::pair<BitRange, uint32_t>> spare;
  absl::flat_hash_map<std::string_view, BitRange> fields;
  FunctionTable functions;

  bool Matches(const Words& words) const;
  // Whether the instruction has every operand that this encoding requires.
  bool Admits(const Definition& definition) const;
  unsigned Specificity() const;
};

// The instructions, encodings and functions of one generation, with its ancestors' folded in.
class Generation {
 public:
  // `syntax` must outlive the result.
  static absl::StatusOr<Generation> Resolve(const Syntax& syntax, std::string_view name);

  // Follows aliases. Null if the instruction is unsupported.
  const Definition* Find(std::string_view mnemonic) const;
  // Null if none matches.
  const Encoding* EncodingOf(const Words& words, const Definition& definition, bool second) const;

  const std::map<std::string, Definition, std::less<>>& definitions() const { return definitions_; }
  const std::vector<Encoding>& encodings() const { return encodings_; }
  const FunctionTable& functions() const { return functions_; }

 private:
  void ApplyInstructions(const GenerationDecl& decl);
  void ApplyMark(const MarkDecl& mark);

  std::map<std::string, Definition, std::less<>> definitions_;
  std::map<std::string, std::string, std::less<>> aliases_;
  std::vector<Encoding> encodings_;  // The most specific first.
  FunctionTable functions_;
};

// The generation from the specs that are built into the library. Thread-safe.
absl::StatusOr<const Generation*> EmbeddedGeneration(std::string_view name);

}  // namespace wavejit::pcode
