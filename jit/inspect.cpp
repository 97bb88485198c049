#include "jit/inspect.h"

#include "jit/compiler.h"
#include "jit/instruction_set.h"
#include "jit/lower/builder.h"
#include "lib/isa/status_macros.h"

namespace wavejit {
namespace {

jit::Placement PlaceAlone(const jit::Decoded& decoded) {
  return {.words = decoded.words,
          .next_pc = decoded.disassembly.size,
          .mode = kDefaultMode,
          .count = 1};
}

Fidelity FidelityOf(jit::InstructionSet& set, const jit::Decoded& decoded) {
  std::vector<uint64_t> results;
  if (decoded.halves.empty() || set.Match(decoded, PlaceAlone(decoded), results).unsupported) {
    return Fidelity::kUnsupported;
  }
  const bool approximate = llvm::any_of(decoded.halves, [](const pcode::Semantics* half) {
    return half->definition->decl->approximate;
  });
  return approximate ? Fidelity::kApproximate : Fidelity::kExact;
}

}  // namespace

std::optional<InspectedInstruction> InspectInstruction(const Target& target, unsigned wave_size,
                                                       std::span<const uint8_t> code) {
  const std::scoped_lock lock(jit::TranslationMutex());
  const absl::StatusOr<jit::InstructionSet*> set = jit::InstructionSet::Get(target, wave_size);
  if (!set.ok()) return std::nullopt;
  const std::optional<jit::Decoded> decoded = (*set)->decoder().Decode(code, 0);
  if (!decoded) return std::nullopt;
  const Disassembly& disassembly = decoded->disassembly;
  return InspectedInstruction{disassembly.size, disassembly.text, disassembly.Mnemonic(),
                              FidelityOf(**set, *decoded)};
}

absl::StatusOr<Explanation> ExplainInstruction(const Target& target, unsigned wave_size,
                                               std::span<const uint8_t> code) {
  const std::scoped_lock lock(jit::TranslationMutex());
  WAVEJIT_ASSIGN_OR_RETURN(jit::InstructionSet * set, jit::InstructionSet::Get(target, wave_size));
  const std::optional<jit::Decoded> decoded = set->decoder().Decode(code, 0);
  if (!decoded) return absl::InvalidArgumentError("the code is no instruction of " + target.name);
  if (decoded->halves.empty()) {
    return absl::UnimplementedError(decoded->disassembly.text + " is unsupported on " +
                                    target.name);
  }
  Explanation explanation;
  for (const pcode::Semantics* half : decoded->halves) {
    explanation.pcode += "# " + half->body->where->ToString() + ", in the encoding " +
                         std::string(half->encoding->name) + "\n" +
                         std::string(half->definition->decl->source) + "\n";
  }
  jit::Compiler compiler(jit::TheHost());
  llvm::LLVMContext context;
  const std::unique_ptr<llvm::Module> module = compiler.NewModule(context);
  jit::LowerPattern(*module, decoded->disassembly.Mnemonic(), set->geometry(), *decoded,
                    PlaceAlone(*decoded));
  compiler.Optimize(*module);
  llvm::raw_string_ostream(explanation.ir) << *module->begin();
  explanation.host_assembly = compiler.EmitAssembly(*module);
  return explanation;
}

std::string HostCpuName() { return jit::TheHost().cpu; }

}  // namespace wavejit
