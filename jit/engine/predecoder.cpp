#include "jit/engine/predecoder.h"

#include <algorithm>
#include <cstring>

#include "lib/support/host_fault.h"
#include "lib/support/status_macros.h"
#include "lib/support/stopwatch.h"

namespace wavejit::jit {
namespace {

// Bounds the work done ahead of a wave.
constexpr unsigned kMaxBlockInstructions = 4096;
// Kernels start on such a boundary, so one that is replaced leaves its neighbours current.
constexpr uint64_t kLineBytes = 256;

// Lays out a block's slots. Their functions are filled in last, so that they compile together.
class SlotWriter {
 public:
  void Add(Pattern& pattern, const std::vector<uint64_t>& results, BlockTable& table,
           uint32_t mode) {
    patterns_.push_back(&pattern);
    starts_.push_back(slots_.size());
    uint8_t* slot = Grow(pattern.slot_bytes);
    for (const Pattern::Operand& operand : pattern.operands) {
      uint64_t bits = results[operand.step];
      if (operand.kind == Pattern::Operand::kLink) {
        bits = reinterpret_cast<uintptr_t>(&table.At(bits, mode).entry);
      }
      std::memcpy(slot + operand.offset, &bits, operand.kind == Pattern::Operand::kDword ? 4 : 8);
    }
  }

  void Add(const LeavingSlot& slot) { std::memcpy(Grow(sizeof slot), &slot, sizeof slot); }

  const std::vector<Pattern*>& patterns() const { return patterns_; }

  std::vector<uint64_t> Finish() {
    for (size_t i = 0; i < patterns_.size(); ++i) {
      slots_[starts_[i]] = reinterpret_cast<uintptr_t>(patterns_[i]->function);
    }
    return std::move(slots_);
  }

 private:
  uint8_t* Grow(size_t bytes) {
    slots_.resize(slots_.size() + bytes / 8);
    return reinterpret_cast<uint8_t*>(slots_.data() + slots_.size()) - bytes;
  }

  std::vector<uint64_t> slots_;
  std::vector<Pattern*> patterns_;
  std::vector<size_t> starts_;
};

// Gives the PC after the last instruction.
uint64_t Predecode(Predecoder& owner, BlockTable& table, Placement at, unsigned limit,
                   SlotWriter& writer) {
  std::vector<uint64_t> results;
  for (at.count = 1; at.count <= limit; ++at.count, at.pc = at.next_pc) {
    const std::span<const uint8_t> code = owner.CodeAt(at.pc);
    const std::optional<Decoded> decoded = owner.set().decoder().Decode(code, at.pc);
    if (!decoded || decoded->halves.empty()) {
      const Stop why = code.empty() ? Stop::kBadPc
                       : decoded    ? Stop::kUnsupported
                                    : Stop::kUndecodable;
      writer.Add({.pc = at.pc, .count = at.count, .why = why});
      return at.pc;
    }
    ++owner.totals.instructions;
    at.words = decoded->words;
    at.next_pc = at.pc + decoded->disassembly.size;
    Pattern& pattern = owner.set().Match(*decoded, at, results);
    if (!pattern.KeepsTo(owner.registers(), results)) {
      writer.Add({.pc = at.pc, .count = at.count, .why = Stop::kUnsupported});
      return at.pc;
    }
    for (const pcode::Semantics* half : decoded->halves) {
      if (half->definition->IsApproximate(at.mode))
        owner.totals.approximate.insert(half->definition->name);
    }
    if (pattern.mode_step) at.mode = results[*pattern.mode_step];
    if (pattern.has_effect) writer.Add(pattern, results, table, at.mode);
    if (pattern.ends_block) return at.next_pc;
  }
  writer.Add({.pc = at.pc, .count = limit});
  return at.pc;
}

}  // namespace

Block& BlockTable::At(uint64_t pc, uint32_t mode) {
  const auto [entry, is_new] = blocks_.try_emplace({pc, mode});
  if (is_new) entry->second.untranslated.pc = pc;
  return entry->second;
}

llvm::AddressRanges BlockTable::TranslatedRanges() const {
  std::map<uint64_t, uint64_t> ends;  // In order, each insertion is an append.
  for (const auto& [place, block] : blocks_) {
    if (block.end > place.first) ends[place.first] = std::max(ends[place.first], block.end);
  }
  llvm::AddressRanges ranges;
  for (const auto& [start, end] : ends) ranges.insert({start, end});
  return ranges;
}

std::span<const uint8_t> Predecoder::CodeAt(uint64_t pc, uint64_t bytes) {
  const std::optional<Mapping> mapping = memory_.Find(pc);
  if (!mapping || pc % 4 != 0) return {};
  const std::span<const uint8_t> code(mapping->host, mapping->size);
  const uint64_t offset = pc - mapping->address;
  for (uint64_t at = offset & -kLineBytes; at < std::min(offset + bytes, code.size());
       at += kLineBytes) {
    std::array<char, kLineBytes> line;
    const uint64_t size = std::min(kLineBytes, code.size() - at);
    if (TryHostAccess([&] { std::memcpy(line.data(), &code[at], size); }))
      return code.subspan(offset, at - std::min(at, offset));
    lines_.try_emplace(mapping->address + at, line.data(), size);
  }
  return code.subspan(offset);
}

bool Predecoder::IsCurrent() const {
  Mapping mapping;
  const auto is_same = [&](const auto& entry) {
    const auto& [address, line] = entry;
    if (address - mapping.address >= mapping.size) {
      mapping = memory_.Find(address).value_or(Mapping{address});
    }
    const uint64_t offset = address - mapping.address;
    return mapping.size - offset >= line.size() &&
           std::memcmp(mapping.host + offset, line.data(), line.size()) == 0;
  };
  bool is_current = false;
  return !TryHostAccess([&] { is_current = std::ranges::all_of(lines_, is_same); }) && is_current;
}

absl::StatusOr<Block*> Predecoder::Translate(BlockTable& table, uint64_t pc, uint32_t mode,
                                             unsigned limit) {
  Block& block = table.At(pc, mode);
  if (!block.slots.empty()) return &block;
  Stopwatch stopwatch;
  SlotWriter writer;
  block.end = Predecode(*this, table, {.pc = pc, .mode = mode}, limit, writer);
  totals.decode_seconds += stopwatch.Lap();
  WAVEJIT_RETURN_IF_ERROR(set_.Compile(writer.patterns()));
  totals.compile_seconds += stopwatch.Lap();
  totals.patterns.insert(writer.patterns().begin(), writer.patterns().end());
  block.slots = writer.Finish();
  return &block;
}

absl::StatusOr<bool> Predecoder::LacksPatternsAt(uint64_t pc, uint32_t mode) {
  constexpr unsigned kSampledInstructions = 8;
  Stopwatch stopwatch;
  const Totals before = totals;
  SlotWriter writer;
  BlockTable unused;
  Predecode(*this, unused, {.pc = pc, .mode = mode}, kSampledInstructions, writer);
  totals = before;
  size_t lacking = 0;
  for (Pattern* pattern : writer.patterns()) {
    WAVEJIT_RETURN_IF_ERROR(set_.Load(*pattern));
    if (pattern->function == nullptr) ++lacking;
  }
  totals.decode_seconds += stopwatch.Lap();
  return 2 * lacking > writer.patterns().size();
}

absl::StatusOr<Block*> Predecoder::BlockAt(BlockTable& table, uint64_t pc, uint32_t mode) {
  return Translate(table, pc, mode, kMaxBlockInstructions);
}

absl::StatusOr<Block*> Predecoder::InstructionsAt(uint64_t pc, uint32_t mode, unsigned count) {
  return Translate(by_count_[count], pc, mode, count);
}

absl::StatusOr<Block*> Predecoder::CalledInstructionAt(uint64_t pc, uint32_t mode) {
  std::set<std::string> executed = std::exchange(totals.approximate, {});
  absl::StatusOr<Block*> block = Translate(called_instructions_, pc, mode, 1);
  totals.approximate = std::move(executed);
  return block;
}

}  // namespace wavejit::jit
