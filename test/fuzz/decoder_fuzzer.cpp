#include "jit/engine/instruction_set.h"

// The first byte chooses a target and a wave size. The rest is decoded and lowered.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size == 0) return 0;
  const std::span targets = wavejit::AllTargets();
  const wavejit::Target& target = targets[data[0] / 2 % targets.size()];
  wavejit::jit::InstructionSet& set = **wavejit::jit::InstructionSet::Get(
      target, data[0] % 2 == 0 ? target.wave_size : target.widest_wave());
  const auto decoded = set.decoder().Decode({data + 1, size - 1}, 0);
  if (!decoded || decoded->halves.empty()) return 0;
  std::vector<uint64_t> results;
  set.Match(*decoded, {.words = decoded->words, .next_pc = decoded->disassembly.size}, results);
  return 0;
}
