#include "jit/engine/inspect.h"

#include <map>

#include "jit/engine/instruction_set.h"
#include "jit/front/effects.h"
#include "jit/x86/compiler.h"
#include "jit/x86/pattern_function.h"
#include "lib/isa/catalog.h"
#include "lib/support/status_macros.h"
#include "llvm/ADT/StringExtras.h"

namespace wavejit {
namespace {

jit::Placement PlaceAlone(const jit::Decoded& decoded) {
  return {.words = decoded.words,
          .next_pc = decoded.disassembly.size,
          .mode = kDefaultMode,
          .count = 1};
}

bool IsApproximate(const pcode::Semantics* half) { return half->definition->IsApproximate(); }

bool Traps(const pcode::Node* node) {
  return node->op == pcode::Op::kTrap ||
         (node->op == pcode::Op::kBlock && llvm::any_of(node->operands, Traps));
}

Fidelity FidelityOf(jit::InstructionSet& set, const jit::Decoded& decoded) {
  std::vector<uint64_t> results;
  if (decoded.halves.empty() || set.Match(decoded, PlaceAlone(decoded), results).unsupported) {
    return Fidelity::kUnsupported;
  }
  return llvm::any_of(decoded.halves, IsApproximate) ? Fidelity::kApproximate : Fidelity::kExact;
}

// A pair goes by the half that makes it approximate.
std::string MnemonicOf(const jit::Decoded& decoded) {
  const bool by_second = decoded.halves.size() == 2 && IsApproximate(decoded.halves[1]);
  return by_second ? decoded.disassembly.SecondMnemonic() : decoded.disassembly.Mnemonic();
}

void FindFlow(jit::InstructionSet& set, const jit::Decoded& decoded, CodeWalker::Step& step) {
  if (!decoded.halves.empty() && Traps(decoded.halves[0]->body)) return;
  step.successors = {step.size};
  std::vector<uint64_t> results;
  if (decoded.halves.empty() || !set.Match(decoded, PlaceAlone(decoded), results).ends_block)
    return;

  const jit::Effects effects = jit::FindEffects(set.decoder().registers(), decoded, kDefaultMode);
  const bool keeps_return_address = !effects.scalar_writes.empty();
  if (!keeps_return_address &&
      llvm::any_of(effects.exits, [](auto& exit) { return exit.always; })) {
    step.successors.clear();
  }
  for (const jit::Effects::Exit& exit : effects.exits) {
    if (exit.why == Stop::kEnd) continue;
    if (exit.distance) {
      step.successors.push_back(*exit.distance);
    } else {
      (keeps_return_address ? step.computed_call : step.computed_jump) = true;
    }
  }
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
  return InspectedInstruction{disassembly.size, disassembly.text, MnemonicOf(*decoded),
                              FidelityOf(**set, *decoded)};
}

absl::StatusOr<std::vector<InspectedInstruction>> ListInstructions(const Target& target,
                                                                   unsigned wave_size) {
  const std::scoped_lock lock(jit::TranslationMutex());
  WAVEJIT_ASSIGN_OR_RETURN(jit::InstructionSet * set, jit::InstructionSet::Get(target, wave_size));
  const Disassembler disassembler(target, wave_size);
  std::map<std::string, InspectedInstruction> by_name;
  for (const std::vector<uint8_t>& code : EncodeEveryOpcode(target, wave_size)) {
    const Disassembly disassembly = *disassembler.Decode(code, 0);
    const std::array names = {disassembly.Mnemonic(), disassembly.SecondMnemonic()};
    for (size_t half = 0; half < names.size() && !names[half].empty(); ++half) {
      InspectedInstruction found = {disassembly.size, disassembly.text, names[half],
                                    Fidelity::kUnsupported};
      InspectedInstruction& listed = by_name.try_emplace(names[half], found).first->second;
      if (listed.fidelity != Fidelity::kUnsupported) continue;
      const auto halves = set->decoder().Decode(code, 0)->halves;
      if (halves.empty()) continue;
      found.fidelity = IsApproximate(halves[half]) ? Fidelity::kApproximate : Fidelity::kExact;
      found.evidence = halves[half]->definition->evidence;
      listed = std::move(found);
    }
  }
  std::vector<InspectedInstruction> instructions;
  instructions.reserve(by_name.size());
  for (auto& [name, instruction] : by_name) instructions.push_back(std::move(instruction));
  return instructions;
}

const CodeWalker::Step& CodeWalker::StepAt(std::span<const uint8_t> code) {
  const llvm::StringRef bytes = llvm::toStringRef({code.data(), code.size()});
  for (size_t size = 4; size <= std::min<size_t>(kMaxInstructionBytes, code.size()); size += 4) {
    if (const auto known = steps_.find(bytes.take_front(size)); known != steps_.end()) {
      return known->second;
    }
  }
  const std::scoped_lock lock(jit::TranslationMutex());
  const absl::StatusOr<jit::InstructionSet*> set = jit::InstructionSet::Get(target_, wave_size_);
  const std::optional<jit::Decoded> decoded =
      set.ok() ? (*set)->decoder().Decode(code, 0) : std::nullopt;
  if (!decoded) return undecodable_;
  Step& step = steps_[bytes.take_front(decoded->disassembly.size)];
  step = {decoded->disassembly.size, MnemonicOf(*decoded), FidelityOf(**set, *decoded)};
  FindFlow(**set, *decoded, step);
  return step;
}

void CodeWalker::Walk(std::vector<uint64_t>& pending, llvm::DenseSet<uint64_t>& seen,
                      llvm::function_ref<void(uint64_t address, const Step&)> visit) {
  while (!pending.empty()) {
    const uint64_t address = pending.back();
    pending.pop_back();
    const std::span<const uint8_t> code = code_at_(address);
    if (code.empty() || !seen.insert(address).second) continue;
    const Step& step = StepAt(code);
    for (const uint64_t distance : step.successors) pending.push_back(address + distance);
    visit(address, step);
  }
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
  jit::x86::Compiler compiler(jit::x86::TheHost());
  llvm::LLVMContext context;
  const std::unique_ptr<llvm::Module> module = compiler.NewModule(context);
  jit::LoweredPattern lowered =
      jit::LowerPattern(set->decoder().registers(), *decoded, PlaceAlone(*decoded));
  WAVEJIT_RETURN_IF_ERROR(
      jit::x86::EmitPattern(*module, decoded->disassembly.Mnemonic(),
                            jit::x86::GeometryFor(jit::x86::TheHost(), wave_size), lowered));
  compiler.Optimize(*module);
  llvm::raw_string_ostream(explanation.ir) << *module->begin();
  explanation.host_assembly = compiler.EmitAssembly(*module);
  return explanation;
}

std::string HostCpuName() { return jit::x86::TheHost().cpu; }

}  // namespace wavejit
