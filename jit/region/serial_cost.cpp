#include "jit/region/serial_cost.h"

#include "lib/machine/services.h"

namespace wavejit::jit {
namespace {

// For 32 lanes.
constexpr float kTripCycles = 5;
constexpr float kPlainAccessCycles = 6;
constexpr unsigned kReadAheadCyclesPerByte = 7;
constexpr unsigned kGatherCycles = 80;
constexpr unsigned kScatterCycles = 160;

constexpr float kScalarOperationsPerCycle = 4;

float Scale(const Geometry& geometry) { return static_cast<float>(geometry.wave_size) / 32; }

bool IsFree(const llvm::Instruction& instruction) {
  if (llvm::isa<llvm::CallInst>(instruction)) return instruction.getType()->isVoidTy();
  return llvm::isa<llvm::PHINode, llvm::BitCastInst, llvm::TruncInst, llvm::ZExtInst,
                   llvm::GetElementPtrInst, llvm::BranchInst>(instruction);
}

unsigned Latency(const llvm::Instruction& instruction) {
  if (IsFree(instruction)) return 0;
  return llvm::isa<llvm::CallInst, llvm::LoadInst>(instruction) ? 4 : 1;
}

// The longest chain from a loop variable to its next value.
unsigned CycleThrough(const llvm::Loop& loop, const llvm::PHINode& variable) {
  llvm::DenseMap<const llvm::Value*, unsigned> ready = {{&variable, 0}};
  for (const llvm::BasicBlock* block : loop.blocks()) {
    for (const llvm::Instruction& instruction : *block) {
      if (&instruction == &variable) continue;
      for (const llvm::Value* operand : instruction.operand_values()) {
        if (!ready.contains(operand)) continue;
        const unsigned then = ready.lookup(operand) + Latency(instruction);
        ready[&instruction] = std::max(ready.lookup(&instruction), then);
      }
    }
  }
  return ready.lookup(variable.getIncomingValueForBlock(loop.getLoopLatch()));
}

}  // namespace

unsigned CountOperations(const llvm::Loop& loop) {
  unsigned count = 0;
  for (const llvm::BasicBlock* block : loop.blocks()) {
    count += block->size() - llvm::count_if(*block, IsFree);
  }
  return count;
}

float WaveCycles(const llvm::Loop& loop, size_t accesses, const Geometry& geometry) {
  // Each access has a call that stands for its translation. A host vector takes about a cycle.
  const size_t operations = CountOperations(loop) - accesses;
  return kTripCycles + static_cast<float>(operations * geometry.chunks()) +
         kPlainAccessCycles * static_cast<float>(accesses) * Scale(geometry);
}

float ScatterCycles(const SerialLoop::Reach& reach, bool loop_stores, const Geometry& geometry) {
  const bool reads_ahead = reach.walks && !loop_stores && !reach.in_lds &&
                           static_cast<unsigned>(reach.step) <= ReadAhead::kMaxStep;
  const unsigned cycles = reads_ahead    ? kReadAheadCyclesPerByte * reach.step
                          : reach.stores ? kScatterCycles
                                         : kGatherCycles;
  return static_cast<float>(cycles) * Scale(geometry);
}

float LaneCycles(const llvm::Loop& loop) {
  float cycles = static_cast<float>(CountOperations(loop)) / kScalarOperationsPerCycle;
  for (const llvm::PHINode& variable : loop.getHeader()->phis()) {
    cycles = std::max(cycles, static_cast<float>(CycleThrough(loop, variable)));
  }
  return cycles;
}

unsigned MostLanes(const SerialLoop& facts) {
  float cycles = facts.wave_cycles;
  for (const SerialLoop::Reach& reach : facts.reaches) cycles += reach.scatter_cycles;
  return static_cast<unsigned>(cycles / facts.lane_cycles);
}

}  // namespace wavejit::jit
