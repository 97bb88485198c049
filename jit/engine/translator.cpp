#include "jit/engine/translator.h"

#include <cstring>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_format.h"
#include "jit/engine/regions.h"
#include "jit/front/facts.h"
#include "lib/support/status_macros.h"
#include "lib/support/stopwatch.h"

namespace wavejit {
namespace {

using jit::Block;

// A region is started once tier 1 has run for about a tenth of the time that compiling will take.
constexpr uint64_t kHeatPerInstruction = 10'000;
// Code that no region can take stays hot, and each look for work costs about a millisecond.
constexpr uint64_t kHeatOfOldCode = 2'000'000;
// Patterns serve later kernels too, so only the first few of a process may do without them.
constexpr unsigned kKernelsWithoutPatterns = 2;

struct Tiers {
  Tiers(jit::InstructionSet& set, const DeclaredRegisters& registers, const AddressSpace& memory,
        std::atomic<double>& waited_seconds)
      : predecoder(set, registers, memory),
        regions(predecoder, waited_seconds),
        observed_regions(predecoder, waited_seconds) {}

  jit::Regions& RegionsFor(const Translator::Purpose& purpose) {
    return purpose.observed ? observed_regions : regions;
  }

  absl::StatusOr<jit::Region*> KernelFor(const Translator::Purpose& purpose) {
    return regions.At(purpose.entry, purpose.mode, {purpose.start}, purpose.kernel);
  }

  absl::StatusOr<jit::Region*> RegionAt(uint64_t pc, uint32_t mode,
                                        const Translator::Purpose& purpose) {
    return RegionsFor(purpose).At(pc, mode, {.is_observed = purpose.observed}, purpose.kernel);
  }

  jit::Predecoder predecoder;
  jit::BlockTable patterns_only;
  jit::BlockTable linked;
  jit::Regions regions;
  jit::Regions observed_regions;
  absl::node_hash_map<std::pair<uint64_t, uint32_t>, jit::Facts> facts;
  absl::node_hash_map<std::pair<uint64_t, uint32_t>, Translator::GlobalReads> global_reads;
  uint64_t heat = 0;  // Since the last region was started.
  uint64_t decoded_before = 0;
};

Translator::GlobalReads FindGlobalReads(jit::Predecoder& predecoder, uint64_t pc, uint32_t mode) {
  const auto read = [&](uint64_t offset) { return predecoder.CodeAt(pc + offset); };
  const jit::FlowGraph graph = jit::ExploreFlow(predecoder.set().decoder(), predecoder.registers(),
                                                read, mode, jit::kMaxRegionInstructions);
  if (!graph.IsClosed()) return std::nullopt;
  std::vector<Translator::GlobalRead> reads;
  for (const jit::FlowGraph::Node& node : graph.nodes) {
    for (const jit::RegionInstruction& each : node.instructions) {
      if (each.effects->reads_global)
        reads.push_back({pc + each.placement.pc, each.placement.mode, each.effects->polls});
    }
  }
  return reads;
}

}  // namespace

struct Translator::State {
  // Calls `work` with the tiers, under the lock, and counts the time.
  template <typename Work>
  std::invoke_result_t<Work, Tiers&> Locked(Work work) {
    const std::scoped_lock lock(jit::TranslationMutex());
    Stopwatch stopwatch;
    const absl::Cleanup count = [&] { waited_seconds += stopwatch.Lap(); };
    if (!tiers) {
      WAVEJIT_ASSIGN_OR_RETURN(jit::InstructionSet * set,
                               jit::InstructionSet::Get(target, registers.wave_size));
      tiers.emplace(*set, registers, memory, waited_seconds);
    }
    return work(*tiers);
  }

  const Target& target;
  const DeclaredRegisters registers;
  const AddressSpace& memory;
  const uint64_t id;
  std::optional<Tiers> tiers;
  std::atomic<double> waited_seconds = 0;
};

Translator::Translator(const Target& target, const DeclaredRegisters& registers,
                       const AddressSpace& memory) {
  static std::atomic<uint64_t> made = 0;
  state_ = std::make_unique<State>(target, registers, memory, ++made);
}

Translator::~Translator() {
  const std::scoped_lock lock(jit::TranslationMutex());  // Unloading code takes LLVM's own locks.
  state_.reset();
}

absl::StatusOr<const jit::KernelVersion*> Translator::KernelFor(const Purpose& purpose) {
  return state_->Locked([&](Tiers& tiers) -> absl::StatusOr<const jit::KernelVersion*> {
    WAVEJIT_ASSIGN_OR_RETURN(jit::Region * region, tiers.KernelFor(purpose));
    if (purpose.tier == Tier::kRegions) {
      if (region->version() == nullptr) WAVEJIT_RETURN_IF_ERROR(region->CompileNow());
    } else if (!region->was_tried() &&
               tiers.predecoder.set().kernels_started++ < kKernelsWithoutPatterns) {
      WAVEJIT_ASSIGN_OR_RETURN(const bool is_cold,
                               tiers.predecoder.LacksPatternsAt(purpose.entry, purpose.mode));
      if (is_cold) WAVEJIT_RETURN_IF_ERROR(region->CompileNow(/*only_if_quick=*/true));
    }
    return &region->version();
  });
}

absl::Status Translator::Complete(const Slot* slot) {
  return state_->Locked([&](Tiers& /*tiers*/) { return jit::Region::Complete(slot); });
}

absl::StatusOr<const Block*> Translator::BlockAt(uint64_t pc, uint32_t mode,
                                                 const Purpose& purpose) {
  return state_->Locked([&](Tiers& tiers) -> absl::StatusOr<const Block*> {
    jit::BlockTable& table =
        purpose.tier == Tier::kPatterns ? tiers.patterns_only : tiers.RegionsFor(purpose).table();
    Block& block = table.At(pc, mode);
    if (purpose.tier != Tier::kPatterns && !block.in_region) {
      WAVEJIT_ASSIGN_OR_RETURN(jit::Region * region, tiers.RegionAt(pc, mode, purpose));
      if (purpose.tier == Tier::kRegions && !block.in_region)
        WAVEJIT_RETURN_IF_ERROR(region->CompileNow());
    }
    if (block.in_region) return &block;
    WAVEJIT_RETURN_IF_ERROR(tiers.predecoder.BlockAt(table, pc, mode).status());
    block.entry.store(block.first(), std::memory_order_release);
    return &block;
  });
}

absl::StatusOr<const Block*> Translator::InstructionsAt(uint64_t pc, uint32_t mode,
                                                        unsigned count) {
  return state_->Locked(
      [&](Tiers& tiers) { return tiers.predecoder.InstructionsAt(pc, mode, count); });
}

absl::StatusOr<const Block*> Translator::LinkedBlockAt(uint64_t pc, uint32_t mode) {
  return state_->Locked([&](Tiers& tiers) -> absl::StatusOr<const Block*> {
    WAVEJIT_ASSIGN_OR_RETURN(Block * block, tiers.predecoder.BlockAt(tiers.linked, pc, mode));
    block->entry.store(block->first(), std::memory_order_release);
    return block;
  });
}

absl::StatusOr<const jit::Facts*> Translator::FactsAt(uint64_t pc, uint32_t mode) {
  return state_->Locked([&](Tiers& tiers) -> absl::StatusOr<const jit::Facts*> {
    const auto [entry, is_new] = tiers.facts.try_emplace({pc, mode});
    if (is_new)
      entry->second =
          jit::FindFacts(tiers.predecoder.set().decoder(), tiers.predecoder.CodeAt(pc), pc, mode);
    return &entry->second;
  });
}

absl::StatusOr<const Translator::GlobalReads*> Translator::GlobalReadsFrom(uint64_t pc,
                                                                           uint32_t mode) {
  return state_->Locked([&](Tiers& tiers) -> absl::StatusOr<const GlobalReads*> {
    const auto [entry, is_new] = tiers.global_reads.try_emplace({pc, mode});
    if (is_new) entry->second = FindGlobalReads(tiers.predecoder, pc, mode);
    return &entry->second;
  });
}

absl::Status Translator::Heat(uint64_t pc, uint32_t mode, uint64_t instructions,
                              const Purpose& purpose) {
  return state_->Locked([&](Tiers& tiers) -> absl::Status {
    jit::Regions& regions = tiers.RegionsFor(purpose);
    const absl::StatusOr<bool> busy = regions.HeatIfBusy(instructions);
    if (!busy.ok() || *busy) return busy.status();
    tiers.heat += instructions;
    const uint64_t decoded = tiers.predecoder.totals.instructions;
    const uint64_t fresh = decoded - tiers.decoded_before;
    if (tiers.heat < (fresh == 0 ? kHeatOfOldCode : kHeatPerInstruction * fresh)) {
      return absl::OkStatus();
    }
    tiers.heat = 0;
    tiers.decoded_before = decoded;
    // The kernel comes first. What is still hot after that is a long wave, or was reached by a
    // call.
    WAVEJIT_ASSIGN_OR_RETURN(jit::Region * region,
                             purpose.start ? tiers.KernelFor(purpose) : nullptr);
    if (region == nullptr || region->was_tried()) {
      WAVEJIT_ASSIGN_OR_RETURN(region, tiers.RegionAt(pc, mode, purpose));
    }
    if (!region->was_tried()) regions.CompileInBackground(*region);
    return absl::OkStatus();
  });
}

void Translator::NoteApproximations(std::span<const uint8_t> executed) {
  const auto note = [&](Tiers& tiers) {
    const std::vector<std::string>& names = tiers.predecoder.set().decoder().approximate();
    for (size_t i = 0; i < names.size(); ++i) {
      if (executed[i] != 0) tiers.predecoder.totals.approximate.insert(names[i]);
    }
    return absl::OkStatus();
  };
  state_->Locked(note).IgnoreError();
}

std::string Translator::Describe(uint64_t pc) const {
  const auto describe = [&](Tiers& tiers) -> absl::StatusOr<std::string> {
    const std::span<const uint8_t> code = tiers.predecoder.CodeAt(pc);
    if (code.size() < 4) return "";
    if (const auto decoded = tiers.predecoder.set().decoder().Decode(code, pc)) {
      return decoded->disassembly.text;
    }
    uint32_t word = 0;
    std::memcpy(&word, code.data(), sizeof word);
    return absl::StrFormat(".long 0x%08x", word);
  };
  return state_->Locked(describe).value_or("");
}

uint64_t Translator::id() const { return state_->id; }

double Translator::waited_seconds() const { return state_->waited_seconds; }

bool Translator::IsCurrent() const {
  const std::scoped_lock lock(jit::TranslationMutex());
  return !state_->tiers || state_->tiers->predecoder.IsCurrent();
}

void Translator::AddStatistics(ProgramStatistics& statistics) const {
  const std::scoped_lock lock(jit::TranslationMutex());
  if (!state_->tiers) return;
  const jit::Predecoder::Totals& totals = state_->tiers->predecoder.totals;
  statistics.patterns += totals.patterns.size();
  statistics.decode_seconds += totals.decode_seconds;
  statistics.compile_seconds += totals.compile_seconds;
  std::set<std::string> names = totals.approximate;
  names.insert(statistics.approximate.begin(), statistics.approximate.end());
  statistics.approximate.assign(names.begin(), names.end());
}

}  // namespace wavejit
