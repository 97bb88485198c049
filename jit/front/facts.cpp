#include "jit/front/facts.h"

#include <algorithm>

#include "jit/front/effects.h"
#include "llvm/ADT/STLExtras.h"

namespace wavejit::jit {

Facts FindFacts(Decoder& decoder, std::span<const uint8_t> code, uint64_t pc, uint32_t mode) {
  const std::optional<Decoded> decoded = decoder.Decode(code, pc);
  if (!decoded) return {};
  if (decoded->halves.empty()) return {.text = decoded->disassembly.text};
  const Effects effects = FindEffects(decoder.registers(), *decoded, mode, /*with_halves=*/true);
  const auto sorted = [](const Effects::Registers& registers) {
    std::vector<uint16_t> numbers(registers.begin(), registers.end());
    std::ranges::sort(numbers);
    return numbers;
  };
  const pcode::Definition& definition = *decoded->halves[0]->definition;
  const Effects::Exit exit = effects.exits.empty() ? Effects::Exit() : effects.exits.front();
  return {.text = decoded->disassembly.text,
          .bytes = static_cast<unsigned>(decoded->disassembly.size),
          .steers = !effects.exits.empty() || effects.mode != mode || effects.unsupported,
          .ends_block = !effects.exits.empty(),
          .branch_distance = exit.why == Stop::kContinue ? exit.distance : std::nullopt,
          .is_call = effects.IsCall(),
          .jumps_anywhere = !effects.exits.empty() && exit.why == Stop::kContinue && !exit.distance,
          .falls_through =
              effects.FallsThrough() || exit.why == Stop::kBarrier || exit.why == Stop::kYield,
          .exec = effects.exec,
          .waits_at_barrier = exit.why == Stop::kBarrier ||
                              llvm::is_contained(effects.scalar_writes, kRequestRegister),
          .stores = effects.stores,
          .is_marked_atomic = effects.is_marked_atomic,
          .swaps = effects.swaps,
          .unit = definition.decl->unit,
          .crosses_lanes = effects.crosses_lanes,
          .indexes_registers = effects.indexes_scalars || effects.indexes_vectors,
          .result = decoded->halves[0]->result,
          .scalar_reads = sorted(effects.scalar_reads),
          .scalar_writes = sorted(effects.scalar_writes),
          .vector_reads = sorted(effects.vector_reads),
          .vector_writes = sorted(effects.vector_writes),
          .partial_reads = effects.halves.reads,
          .partial_writes = effects.halves.writes,
          .waits = effects.waits,
          .counter = effects.counter};
}

}  // namespace wavejit::jit
