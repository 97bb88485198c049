#include "jit/facts.h"

#include <set>

#include "jit/predecoder.h"
#include "jit/region/effects.h"
#include "llvm/IR/Module.h"

namespace wavejit::jit {

Facts FindFacts(Predecoder& predecoder, uint64_t pc, uint32_t mode) {
  InstructionSet& set = predecoder.set();
  const std::optional<Decoded> decoded = set.decoder().Decode(predecoder.CodeAt(pc), pc);
  if (!decoded) return {};
  if (decoded->halves.empty()) return {.text = decoded->disassembly.text};
  llvm::LLVMContext context;
  llvm::Module scratch("scratch", context);
  const Effects effects = FindEffects(scratch, set.geometry(), *decoded,
                                      {decoded->words, 0, decoded->disassembly.size, mode});
  const auto distinct = [](const Effects::Registers& registers) {
    const std::set<uint16_t> numbers(registers.begin(), registers.end());
    return std::vector<uint16_t>(numbers.begin(), numbers.end());
  };
  const pcode::Definition& definition = *decoded->halves[0]->definition;
  const Effects::Exit exit = effects.exits.empty() ? Effects::Exit() : effects.exits.front();
  return {.text = decoded->disassembly.text,
          .bytes = static_cast<unsigned>(decoded->disassembly.size),
          .steers = !effects.exits.empty() || effects.mode != mode || effects.unsupported,
          .ends_block = !effects.exits.empty(),
          .branch_distance = exit.why == Stop::kContinue ? exit.pc : std::nullopt,
          .waits_at_barrier = exit.why == Stop::kBarrier,
          .stores = effects.stores,
          .swaps = effects.swaps,
          .unit = definition.decl->unit,
          .crosses_lanes = effects.crosses_lanes,
          .merges_half = definition.HasOperand("d_low") || definition.HasOperand("d_high"),
          .scalar_reads = distinct(effects.scalar_reads),
          .scalar_writes = distinct(effects.scalar_writes),
          .vector_reads = distinct(effects.vector_reads),
          .vector_writes = distinct(effects.vector_writes),
          .waits = effects.waits,
          .counter = effects.counter};
}

}  // namespace wavejit::jit
