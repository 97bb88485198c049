#pragma once

#include <map>
#include <string>
#include <vector>

#include "jit/engine/region_compiler.h"
#include "lib/isa/assembler.h"
#include "test/catch.h"

namespace wavejit::jit {

inline FlowGraph ExploreSnippet(const std::string& assembly, unsigned wave_size = 32,
                                const std::string& target_name = "gfx1100") {
  const Target& target = *ValueOf(FindTarget(target_name));
  const std::vector<uint8_t> code = ValueOf(AssembleSnippet(assembly, target, wave_size));
  // A graph points into its decoder's pcode.
  static std::map<std::pair<const Target*, unsigned>, Decoder> decoders;
  Decoder& decoder =
      decoders
          .try_emplace({&target, wave_size}, target,
                       *ValueOf(pcode::EmbeddedGeneration(target.generation)), wave_size)
          .first->second;
  const auto read = [&](uint64_t offset) {
    return std::span(code).subspan(std::min(offset, code.size()));
  };
  return ExploreFlow(decoder, {wave_size, 256, 0}, read, kDefaultMode, 100'000);
}

}  // namespace wavejit::jit
