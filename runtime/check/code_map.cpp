#include "runtime/check/code_map.h"

#include <algorithm>
#include <set>

namespace wavejit::check {
namespace {

constexpr size_t kMaxInstructions = 1 << 21;  // As the race check's cells hold.
constexpr unsigned kMaxStretch = 256;
constexpr unsigned kMaxSpinInstructions = 24;

// EXEC is left out: it never holds a load's result or a part of its address.
template <typename Visit>
void ForEachRegister(const std::vector<uint16_t>& scalars, const std::vector<uint16_t>& vectors,
                     Visit visit) {
  for (const unsigned number : scalars) {
    if (!IsExec(number)) visit(number);
  }
  for (const unsigned number : vectors) visit(kScalarRegisters + number);
}

void Add(RegisterSet& set, unsigned place) {
  auto word = std::ranges::find(set, place / 64, &RegisterWord::index);
  if (word == set.end()) word = set.insert(word, {place / 64});
  word->bits |= uint64_t{1} << place % 64;
}

}  // namespace

Instruction* CodeMap::Find(uint64_t pc, uint32_t mode) {
  Instruction*& found = by_place_[{pc, mode}];
  if (found != nullptr) return found;
  const absl::StatusOr<const jit::Facts*> facts = translator_.FactsAt(pc, mode);
  status_.Update(facts.status());
  if (instructions_.size() == kMaxInstructions) {
    status_.Update(absl::InvalidArgumentError("a checked kernel has at most 2^21 instructions"));
  }
  if (!status_.ok()) return nullptr;
  found = &instructions_.emplace_back(*facts, instructions_.size(), pc, mode);
  if (UsesMemory(**facts)) {
    ForEachRegister((*facts)->scalar_writes, (*facts)->vector_writes, [&](unsigned place) {
      // The scalar ones after EXEC are the emulator's own.
      if (place < kExecRegister || place >= kScalarRegisters) Add(found->loaded, place);
    });
  }
  return found;
}

Instruction* CodeMap::After(const Instruction& instruction) {
  const unsigned bytes = instruction.facts->bytes;
  return bytes == 0 ? nullptr : Find(instruction.pc + bytes, instruction.mode);
}

const Slot* CodeMap::Compile(Instruction& instruction) {
  const auto block = translator_.InstructionsAt(instruction.pc, instruction.mode, 1);
  status_.Update(block.status());
  return block.ok() ? instruction.slot = (*block)->first() : nullptr;
}

bool CodeMap::BranchesBeforeMemory(const Instruction& first) {
  const Instruction* next = &first;
  for (unsigned i = 0; i < kMaxStretch && next != nullptr && !UsesMemory(*next->facts); ++i) {
    if (next->facts->ends_block) return true;
    next = next->facts->steers ? nullptr : After(*next);
  }
  return false;
}

const Stretch* CodeMap::MakeStretch(Instruction& first) {
  Stretch stretch;
  const auto add = [&](unsigned place) { Add(stretch.registers, place); };
  for (Instruction* next = &first; next != nullptr; next = After(*next)) {
    const jit::Facts& facts = *next->facts;
    if (!facts.waits.empty() && !stretch.registers.empty()) break;
    stretch.waits.insert(stretch.waits.end(), facts.waits.begin(), facts.waits.end());
    ForEachRegister(facts.scalar_reads, facts.vector_reads, add);
    ForEachRegister(facts.scalar_writes, facts.vector_writes, add);
    stretch.last = next;
    if (++stretch.count == kMaxStretch || facts.steers || UsesMemory(facts)) break;
  }
  const auto block = translator_.InstructionsAt(first.pc, first.mode, stretch.count);
  status_.Update(block.status());
  if (BranchesBeforeMemory(first)) {
    const auto linked = translator_.LinkedBlockAt(first.pc, first.mode);
    status_.Update(linked.status());
    if (linked.ok()) stretch.onward = (*linked)->first();
  }
  if (!status_.ok()) return nullptr;
  stretch.slot = (*block)->first();
  return &first.stretch.emplace(std::move(stretch));
}

const Run* CodeMap::MakeRun(Instruction& first) {
  unsigned count = 0;
  for (Instruction* next = &first; next != nullptr; next = After(*next)) {
    first.run.last = next;
    if (++count == kMaxStretch || next->facts->steers) break;
  }
  const auto block = translator_.InstructionsAt(first.pc, first.mode, count);
  status_.Update(block.status());
  if (!status_.ok()) return nullptr;
  first.run.slot = (*block)->first();
  return &first.run;
}

std::array<Instruction*, 2> CodeMap::SuccessorsOf(const Instruction& instruction) {
  const std::optional<int64_t>& distance = instruction.facts->branch_distance;
  return {instruction.facts->falls_through ? After(instruction) : nullptr,
          distance ? Find(instruction.pc + *distance, instruction.mode) : nullptr};
}

// A compiler leaves a load of one address in a loop with no store or barrier only if it is atomic
// or volatile.
bool CodeMap::RereadsInLoop(const Instruction& load) {
  const Instruction* end = &load;
  const auto loops = [&](const Instruction& branch) {
    const std::optional<int64_t>& distance = branch.facts->branch_distance;
    return distance && branch.pc + *distance <= load.pc;
  };
  for (unsigned i = 0; !loops(*end); ++i) {
    if (i == kMaxSpinInstructions || (end = After(*end)) == nullptr) return false;
  }
  std::vector<const jit::Facts*> body;
  std::set<unsigned> changing;
  for (const Instruction* each = Find(end->pc + *end->facts->branch_distance, load.mode);;) {
    if (each == nullptr || body.size() == kMaxSpinInstructions) return false;
    const jit::Facts& facts = *body.emplace_back(each->facts);
    if (facts.stores || facts.waits_at_barrier) return false;
    ForEachRegister(facts.scalar_writes, facts.vector_writes,
                    [&](unsigned place) { changing.insert(place); });
    if (each == end) break;
    each = After(*each);
  }
  for (const jit::Facts* facts : body) {
    bool changes = false;
    ForEachRegister(facts->scalar_reads, facts->vector_reads,
                    [&](unsigned place) { changes = changes || changing.contains(place); });
    if (facts == load.facts) return !changes;
    ForEachRegister(facts->scalar_writes, facts->vector_writes, [&](unsigned place) {
      changing.erase(place);
      if (changes || UsesMemory(*facts)) changing.insert(place);
    });
  }
  return false;
}

bool CodeMap::MayAcquire(uint64_t pc, uint32_t mode) {
  const auto reads = translator_.GlobalReadsFrom(pc, mode);
  status_.Update(reads.status());
  if (!reads.ok() || !**reads) return true;
  return std::ranges::any_of(***reads, [&](const Translator::GlobalRead& read) {
    Instruction* found = read.polls ? nullptr : Find(read.pc, read.mode);
    if (found == nullptr) return true;
    const jit::Facts& facts = *found->facts;
    return facts.stores ? !facts.vector_writes.empty()
                        : facts.unit != pcode::Unit::kSmem && Spins(*found);
  });
}

bool CodeMap::FindSpin(const Instruction& load) {
  if (RereadsInLoop(load)) return true;
  // A `while` loop's first test stands before the loop, and branches over it.
  bool branches = false;
  const Instruction* next = &load;
  for (unsigned i = 0; i < kMaxSpinInstructions && (next = After(*next)) != nullptr; ++i) {
    const jit::Facts& facts = *next->facts;
    branches = branches || facts.branch_distance;
    if (!UsesMemory(facts) || (facts.vector_writes.empty() && !facts.stores)) continue;
    return branches && facts.unit == load.facts->unit &&
           facts.vector_reads == load.facts->vector_reads &&
           facts.scalar_reads == load.facts->scalar_reads && RereadsInLoop(*next);
  }
  return false;
}

}  // namespace wavejit::check
