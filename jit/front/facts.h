#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lib/pcode/syntax.h"

namespace wavejit::jit {

// One instruction, for those who watch it run. Registers that it picks at run time are left out.
struct Facts {
  // The arguments of pcode's `wait_for`.
  struct Wait {
    static constexpr unsigned kVectorStores = 2;

    unsigned kinds;
    unsigned count;
  };

  std::string text;
  unsigned bytes = 0;       // 0 if it cannot run.
  bool steers = true;       // Whether it may stop the wave, jump or change MODE.
  bool ends_block = false;  // The same, without MODE.
  std::optional<int64_t> branch_distance;
  bool waits_at_barrier = false;
  bool stores = false;
  bool swaps = false;  // An atomic with two operands, as compare-and-swap has.
  pcode::Unit unit = pcode::Unit::kSalu;
  bool crosses_lanes = false;
  bool merges_half = false;  // It reads its destination only to keep the other half.
  std::vector<uint16_t> scalar_reads;
  std::vector<uint16_t> scalar_writes;
  std::vector<uint16_t> vector_reads;
  std::vector<uint16_t> vector_writes;
  std::vector<Wait> waits;
  unsigned counter = 0;  // The argument of `counted_by`, if it is called.
};

class Decoder;

Facts FindFacts(Decoder& decoder, std::span<const uint8_t> code, uint64_t pc, uint32_t mode);

}  // namespace wavejit::jit
