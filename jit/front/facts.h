#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lib/pcode/syntax.h"
#include "lib/pcode/type.h"

namespace wavejit::jit {

// One instruction, for those who watch it run. Registers that it picks at run time are left out.
struct Facts {
  // The arguments of pcode's `wait_for`.
  struct Wait {
    static constexpr unsigned kVectorStores = 2;

    unsigned kinds;
    unsigned count;
  };

  // A register of which only some halves count. Bit 0 is the low one.
  struct Part {
    uint16_t number;
    uint8_t halves;
  };
  static constexpr unsigned kBothHalves = 3;

  enum ExecChange : uint8_t { kKeeps, kNarrows, kWidens, kReplaces };

  // A half that it reads only to keep counts as neither read nor written.
  unsigned HalvesOf(unsigned vector_register, bool written) const {
    for (const Part& part : written ? partial_writes : partial_reads) {
      if (part.number == vector_register) return part.halves;
    }
    return kBothHalves;
  }

  std::string text;
  unsigned bytes = 0;       // 0 if it cannot run.
  bool steers = true;       // Whether it may stop the wave, jump or change MODE.
  bool ends_block = false;  // The same, without MODE.
  std::optional<int64_t> branch_distance;
  bool is_call = false;
  bool jumps_anywhere = false;  // To an address that it computes.
  bool falls_through = false;
  ExecChange exec = kKeeps;
  bool waits_at_barrier = false;
  bool stores = false;
  bool is_marked_atomic = false;
  bool swaps = false;  // An atomic with two operands, as compare-and-swap has.
  pcode::Unit unit = pcode::Unit::kSalu;
  bool crosses_lanes = false;
  bool indexes_registers = false;
  pcode::Type result;
  std::vector<uint16_t> scalar_reads;
  std::vector<uint16_t> scalar_writes;
  std::vector<uint16_t> vector_reads;
  std::vector<uint16_t> vector_writes;
  std::vector<Part> partial_reads;
  std::vector<Part> partial_writes;
  std::vector<Wait> waits;
  unsigned counter = 0;  // The argument of `counted_by`, if it is called.
};

class Decoder;

Facts FindFacts(Decoder& decoder, std::span<const uint8_t> code, uint64_t pc, uint32_t mode);

}  // namespace wavejit::jit
