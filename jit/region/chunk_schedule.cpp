#include "jit/region/chunk_schedule.h"

#include <algorithm>

namespace wavejit::jit {
namespace {

using Instruction = RegionGraph::Instruction;

// A run keeps its values in memory at both ends, which a short one does not repay.
constexpr size_t kShortestRun = 16;
// Repeating an instruction for each host vector hides its latency. A loop needs this many
// instructions that do not wait for each other instead.
constexpr unsigned kFewestSideBySide = 3;

template <typename Set>
bool HasAny(const Set& set, const Effects::Registers& numbers) {
  return llvm::any_of(numbers, [&](unsigned number) { return set[number]; });
}

// Whether it only computes each active lane's registers from that lane's.
bool IsArithmetic(const Instruction& instruction, const Geometry& geometry) {
  const Effects& effects = instruction.effects;
  const unsigned mask_dwords = geometry.wave_size / 32;
  // Every instruction reads EXEC once, as its mask.
  const auto is_exec = [&](unsigned number) { return number - kExecRegister < mask_dwords; };
  return instruction.IsLanewise() && !effects.crosses_lanes && !effects.uses_lane &&
         !effects.site && effects.exits.empty() && effects.scalar_writes.empty() &&
         !effects.vector_writes.empty() && effects.vector_writes == effects.overwritten &&
         llvm::count_if(effects.scalar_reads, is_exec) == mask_dwords;
}

// An idiom is recognised only if its steps are lowered as usual.
std::vector<bool> FindStepsOfIdioms(llvm::ArrayRef<Instruction> block) {
  std::vector<bool> steps(block.size());
  Live::Vectors wanted;
  for (size_t i = steps.size(); i-- > 0;) {
    const Effects& effects = block[i].effects;
    steps[i] = effects.ends_idiom || HasAny(wanted, effects.vector_writes);
    if (!steps[i]) continue;
    for (const unsigned number : effects.vector_writes) wanted.reset(number);
    for (const unsigned number : effects.vector_reads) wanted.set(number);
  }
  return steps;
}

// Holds arithmetic back while other instructions can go ahead of it.
class Gatherer {
 public:
  explicit Gatherer(ChunkSchedule& schedule) : schedule_(schedule) {}

  void Hold(Instruction instruction) {
    const Effects& effects = instruction.effects;
    if (held_.written.count() + effects.vector_writes.size() >
        ChunkSchedule::kMaxWrittenRegisters) {
      Release();
    }
    unsigned depth = 1;
    for (const unsigned number : effects.vector_reads) {
      depth = std::max(depth, held_.depths.lookup(number) + 1);
      held_.used.set(number);
    }
    for (const unsigned number : effects.vector_writes) {
      held_.depths[number] = depth;
      held_.used.set(number);
      held_.written.set(number);
    }
    for (const unsigned number : effects.scalar_reads) held_.scalars.set(number);
    held_.depth = std::max(held_.depth, depth);
    held_.places.push_back(schedule_.instructions.size());
    Append(std::move(instruction));
  }

  void Pass(Instruction instruction) {
    const Effects& effects = instruction.effects;
    if (effects.indexed || !effects.exits.empty() || HasAny(held_.scalars, effects.scalar_writes) ||
        HasAny(held_.used, effects.vector_writes) || HasAny(held_.written, effects.vector_reads)) {
      Release();
    }
    Append(std::move(instruction));
  }

  // Moves what is held to the end, as a run, if that pays. Otherwise it stays in its places.
  void Release() {
    const Held held = std::exchange(held_, Held());
    const size_t length = held.places.size();
    if (length < kShortestRun || length < size_t{kFewestSideBySide} * held.depth) return;
    std::vector<Instruction>& all = schedule_.instructions;
    std::vector<Instruction> run;
    size_t end = held.places.front();
    for (size_t i = end; i < all.size(); ++i) {
      if (std::ranges::binary_search(held.places, i)) {
        run.push_back(std::move(all[i]));
      } else {
        all[end++] = std::move(all[i]);
      }
    }
    std::ranges::move(run, &all[end]);
    schedule_.runs[end] = length;
  }

 private:
  struct Held {
    std::vector<size_t> places;
    std::bitset<kScalarRegisters> scalars;  // That it reads, EXEC among them.
    Live::Vectors used;
    Live::Vectors written;
    llvm::DenseMap<unsigned, unsigned> depths;  // The longest chain that leads to each register.
    unsigned depth = 0;
  };

  void Append(Instruction instruction) {
    schedule_.instructions.push_back(std::move(instruction));
    schedule_.runs.push_back(0);
  }

  ChunkSchedule& schedule_;
  Held held_;
};

}  // namespace

ChunkSchedule ScheduleChunks(llvm::ArrayRef<Instruction> block, const Geometry& geometry) {
  ChunkSchedule schedule;
  Gatherer gatherer(schedule);
  const std::vector<bool> in_idioms = FindStepsOfIdioms(block);
  unsigned count = 0;
  for (auto [index, original] : llvm::enumerate(block)) {
    Instruction instruction = original;
    instruction.placement.count = instruction.is_called ? count : ++count;
    if (!in_idioms[index] && IsArithmetic(instruction, geometry)) {
      gatherer.Hold(std::move(instruction));
    } else {
      gatherer.Pass(std::move(instruction));
    }
  }
  gatherer.Release();
  return schedule;
}

}  // namespace wavejit::jit
