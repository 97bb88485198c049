// Machine code as assembly text, with virtual registers.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/SmallVector.h"

namespace wavejit::compiler {

enum class Bank : uint8_t { kScalar, kVector };

// A 32-bit register, as an index of MachineCode::registers.
using Register = uint32_t;
using Registers = llvm::SmallVector<Register, 4>;

struct RegisterInfo {
  Bank bank;
  Register first;                  // Of those made with it, which stay consecutive.
  std::optional<unsigned> number;  // Fixed for an input, and given to the rest by allocation.
};

struct Operand {
  Registers registers;
  bool is_written = false;
};

inline Operand In(Register one) { return {{one}}; }
inline Operand In(const Registers& registers) { return {registers}; }
inline Operand Out(Register one) { return {{one}, true}; }
inline Operand Out(const Registers& registers) { return {registers, true}; }

// What a later wait must cover.
enum class Counter : uint8_t { kNone, kScalarLoads, kVectorLoads, kLds, kVectorStores };

struct MachineInstruction {
  std::string text;  // Any number of lines. % is the next operand, and # the kernel's number.
  std::vector<Operand> operands;
  Counter counter = Counter::kNone;
  bool has_effect = false;     // It stays even if nothing reads its results.
  bool is_copy = false;        // Of one register to another.
  bool writes_early = false;   // Its results must not overlap its sources.
  bool drains_memory = false;  // All earlier accesses complete before it.
};

// A wave goes through the blocks in order, and a lane only through those on its own path. So scalar
// registers live along the first kind of path, and vector registers along the second.
struct Block {
  std::vector<MachineInstruction> instructions;
  std::vector<size_t> lanes_next;
  std::optional<size_t> loop_start;  // Where the wave goes back to while any lane is active.
  std::optional<size_t> loop_end;    // For a loop's first block: its last.
  bool may_have_no_lanes = false;

  MachineInstruction& Add(std::string text, std::vector<Operand> operands = {}) {
    return instructions.emplace_back(std::move(text), std::move(operands));
  }
};

struct MachineCode {
  std::vector<RegisterInfo> registers;
  std::deque<Block> blocks;

  Registers NewRegisters(Bank bank, unsigned count) {
    Registers made;
    for (unsigned i = 0; i < count; ++i) made.push_back(registers.size() + i);
    registers.insert(registers.end(), count, {bank, made[0]});
    return made;
  }
  Register NewRegister(Bank bank) { return NewRegisters(bank, 1)[0]; }
};

}  // namespace wavejit::compiler
