#include "jit/translator.h"

#include <cstring>
#include <set>

#include "absl/container/flat_hash_set.h"
#include "absl/container/node_hash_map.h"
#include "absl/strings/str_format.h"
#include "jit/instruction_set.h"
#include "lib/isa/status_macros.h"
#include "lib/machine/stopwatch.h"

namespace wavejit {
namespace {

using jit::Block;
using jit::LeavingSlot;
using jit::Pattern;
using Blocks = absl::node_hash_map<std::pair<uint64_t, uint32_t>, Block>;

// Bounds the work done ahead of a wave.
constexpr unsigned kMaxBlockInstructions = 4096;

Block& Reserve(Blocks& blocks, uint64_t pc, uint32_t mode) {
  const auto [entry, is_new] = blocks.try_emplace({pc, mode});
  if (is_new) entry->second.untranslated.pc = pc;
  return entry->second;
}

// Lays out a block's slots. Their functions are filled in last, so that they compile together.
class SlotWriter {
 public:
  void Add(Pattern& pattern, const std::vector<uint64_t>& results, Blocks& blocks, uint32_t mode) {
    patterns_.push_back(&pattern);
    starts_.push_back(slots_.size());
    uint8_t* slot = Grow(pattern.slot_bytes);
    for (const Pattern::Operand& operand : pattern.operands) {
      uint64_t bits = results[operand.step];
      if (operand.kind == Pattern::Operand::kLink) {
        bits = reinterpret_cast<uintptr_t>(&Reserve(blocks, bits, mode).entry);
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

}  // namespace

struct Translator::State {
  std::span<const uint8_t> CodeAt(uint64_t pc) const {
    const std::optional<Mapping> mapping = memory.Find(pc);
    if (!mapping || pc % 4 != 0) return {};
    return std::span<const uint8_t>(mapping->host, mapping->size).subspan(pc - mapping->address);
  }

  void Predecode(jit::InstructionSet& set, Blocks& blocks, jit::Placement at, unsigned limit,
                 SlotWriter& writer) {
    std::vector<uint64_t> results;
    for (at.count = 1; at.count <= limit; ++at.count, at.pc = at.next_pc) {
      const std::span<const uint8_t> code = CodeAt(at.pc);
      const std::optional<jit::Decoded> decoded = set.decoder().Decode(code, at.pc);
      if (!decoded || decoded->halves.empty()) {
        const Stop why = code.empty() ? Stop::kBadPc
                         : decoded    ? Stop::kUnsupported
                                      : Stop::kUndecodable;
        writer.Add({.pc = at.pc, .count = at.count, .why = why});
        return;
      }
      at.words = decoded->words;
      at.next_pc = at.pc + decoded->disassembly.size;
      Pattern& pattern = set.Match(*decoded, at, results);
      for (const pcode::Semantics* half : decoded->halves) {
        if (half->definition->decl->approximate) approximate.insert(half->definition->name);
      }
      if (pattern.mode_step) at.mode = results[*pattern.mode_step];
      if (pattern.has_effect) writer.Add(pattern, results, blocks, at.mode);
      if (pattern.ends_block) return;
    }
    writer.Add({.pc = at.pc, .count = limit});
  }

  absl::StatusOr<Block*> Translate(Blocks& blocks, uint64_t pc, uint32_t mode, unsigned limit) {
    Block& block = Reserve(blocks, pc, mode);
    if (!block.slots.empty()) return &block;
    Stopwatch stopwatch;
    WAVEJIT_ASSIGN_OR_RETURN(jit::InstructionSet * set,
                             jit::InstructionSet::Get(target, wave_size));
    SlotWriter writer;
    Predecode(*set, blocks, {.pc = pc, .mode = mode}, limit, writer);
    const double decoding = stopwatch.Lap();
    WAVEJIT_RETURN_IF_ERROR(set->Compile(writer.patterns()));
    const double compiling = stopwatch.Lap();
    decode_seconds += decoding;
    compile_seconds += compiling;
    waited_seconds += decoding + compiling;
    patterns.insert(writer.patterns().begin(), writer.patterns().end());
    block.slots = writer.Finish();
    return &block;
  }

  const Target& target;
  const unsigned wave_size;
  const AddressSpace& memory;
  const uint64_t id;
  Blocks blocks;
  Blocks single_instructions;
  absl::flat_hash_set<const Pattern*> patterns;
  std::set<std::string> approximate;
  double decode_seconds = 0;
  double compile_seconds = 0;
  std::atomic<double> waited_seconds = 0;
};

Translator::Translator(const Target& target, unsigned wave_size, const AddressSpace& memory) {
  static std::atomic<uint64_t> made = 0;
  state_ = std::make_unique<State>(target, wave_size, memory, ++made);
}

Translator::~Translator() = default;

absl::StatusOr<const Block*> Translator::BlockAt(uint64_t pc, uint32_t mode) {
  const std::scoped_lock lock(jit::TranslationMutex());
  WAVEJIT_ASSIGN_OR_RETURN(Block * block,
                           state_->Translate(state_->blocks, pc, mode, kMaxBlockInstructions));
  block->entry.store(block->first(), std::memory_order_release);
  return block;
}

absl::StatusOr<const Block*> Translator::InstructionAt(uint64_t pc, uint32_t mode) {
  const std::scoped_lock lock(jit::TranslationMutex());
  return state_->Translate(state_->single_instructions, pc, mode, 1);
}

std::string Translator::Describe(uint64_t pc) const {
  const std::scoped_lock lock(jit::TranslationMutex());
  const std::span<const uint8_t> code = state_->CodeAt(pc);
  const auto set = jit::InstructionSet::Get(state_->target, state_->wave_size);
  if (code.size() < 4 || !set.ok()) return "";
  if (const std::optional<jit::Decoded> decoded = (*set)->decoder().Decode(code, pc)) {
    return decoded->disassembly.text;
  }
  uint32_t word = 0;
  std::memcpy(&word, code.data(), sizeof word);
  return absl::StrFormat(".long 0x%08x", word);
}

uint64_t Translator::id() const { return state_->id; }

double Translator::waited_seconds() const { return state_->waited_seconds; }

void Translator::AddStatistics(ProgramStatistics& statistics) const {
  const std::scoped_lock lock(jit::TranslationMutex());
  statistics.patterns += state_->patterns.size();
  statistics.decode_seconds += state_->decode_seconds;
  statistics.compile_seconds += state_->compile_seconds;
  std::set<std::string> names = state_->approximate;
  names.insert(statistics.approximate.begin(), statistics.approximate.end());
  statistics.approximate.assign(names.begin(), names.end());
}

}  // namespace wavejit
