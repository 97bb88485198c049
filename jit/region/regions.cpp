#include "jit/region/regions.h"

#include <algorithm>
#include <cstring>

#include "absl/strings/str_format.h"
#include "jit/code_cache.h"
#include "jit/host.h"
#include "jit/region/compile_cost.h"
#include "lib/support/status_macros.h"
#include "lib/support/stopwatch.h"
#include "llvm/ADT/SetVector.h"

namespace wavejit::jit {
namespace {

// A region's extent is unknown until it is explored, which a warm start must not pay for. So its
// key covers only its start, and the entry holds all of its code, to be compared.
constexpr size_t kKeyedBytes = 16 << 10;

constexpr size_t kMaxInstructions = 200'000;
constexpr size_t kMaxQuickInstructions = 400;

bool MatchesMemory(const RegionPlan& region, Predecoder& predecoder, uint64_t base) {
  const char* expected = region.code.data();
  return std::ranges::all_of(region.ranges, [&](const RegionPlan::Range& range) {
    const std::span<const uint8_t> code = predecoder.CodeAt(base + range.pc, range.bytes);
    return code.size() >= range.bytes &&
           std::memcmp(code.data(), std::exchange(expected, expected + range.bytes), range.bytes) ==
               0;
  });
}

}  // namespace

Regions::~Regions() {
  for (const Region& region : regions_) {
    if (const auto job = region.job.lock()) job->wanted.clear();
  }
}

std::string Regions::KeyOf(const Root& root) const {
  const std::span<const uint8_t> code = predecoder_.CodeAt(root.pc);
  const DeclaredRegisters& registers = predecoder_.registers();
  return CacheKey(
      absl::StrFormat("region %s %d %d %d %d %d %d %d %d %d %d %d %d %s ", predecoder_.set().name(),
                      registers.vectors, registers.accumulators, registers.constant_pointers,
                      observed_, root.starts_full, root.mode, root.shape.run, root.shape.lanes,
                      root.shape.pieces, root.shape.id_register, root.shape.axis,
                      root.shape.has_one_item, std::string(root.kernel))
          .append(reinterpret_cast<const char*>(code.data()), std::min(code.size(), kKeyedBytes)));
}

RegionGraph Regions::Explore(const Root& root, size_t max_instructions) {
  Stopwatch stopwatch;
  const auto read = [&](uint64_t offset) { return predecoder_.CodeAt(root.pc + offset); };
  RegionGraph graph = ExploreRegion(predecoder_.set(), predecoder_.registers(), read,
                                    {root.mode, root.starts_full, observed_}, max_instructions);
  graph.shortcut_shape = root.shape;
  predecoder_.totals.decode_seconds += stopwatch.Lap();
  return graph;
}

Regions::Region* Regions::Add(const Root& root, RegionPlan plan) {
  table_.At(root.pc, root.mode).explored = true;
  if (plan.entries.empty()) return nullptr;
  const std::string key = CacheKey(KeyOf(root) + plan.Serialize());
  Region& region = regions_.emplace_back(std::move(plan), key, root.pc, root.starts_full,
                                         std::string(root.kernel), root.shape);
  region.installed.resize(region.plan.functions + (region.plan.has_shortcut() ? 1 : 0));
  region.entries.resize(region.plan.entries.size());
  for (const RegionPlan::Place& entry : region.plan.entries) {
    const Block& block = table_.At(root.pc + entry.pc, entry.mode);
    region.table.push_back(&block.untranslated.slot);
    planned_.try_emplace(&block, Piece{&region, entry.function});
  }
  region.table.resize(region.table.size() + region.plan.calls.size());
  return &region;
}

Regions::Region* Regions::Add(const Root& root, RegionGraph graph) {
  RegionCompiler compiler(std::move(graph), std::string(root.kernel));
  WriteCache(KeyOf(root), compiler.plan().Serialize());
  Region* region = Add(root, compiler.plan());
  if (region != nullptr) StartJob(*region, std::move(compiler));
  return region;
}

void Regions::StartJob(Region& region, RegionCompiler compiler) {
  const auto job = std::make_shared<CompileJob>(std::move(compiler), region.key);
  region.job = job;
  KeepForAWhile(job);
  job->install = [this, &region](unsigned piece, const CompiledPiece& compiled) {
    background_failure_.Update(Install(region, piece, compiled));
  };
}

std::shared_ptr<CompileJob> Regions::JobOf(Region& region) {
  if (region.job.expired()) {  // Or its plan came from the cache.
    const Root root = {region.base, region.root().mode, region.starts_full, region.kernel,
                       region.shape};
    StartJob(region, RegionCompiler(Explore(root, kMaxInstructions), region.kernel));
  }
  std::shared_ptr<CompileJob> job = region.job.lock();
  KeepForAWhile(job);
  return job;
}

absl::Status Regions::TranslateCalls(Region& region, unsigned piece) {
  for (const auto& [index, call] : llvm::enumerate(region.plan.calls)) {
    if (call.function != piece) continue;
    WAVEJIT_ASSIGN_OR_RETURN(const Block* block,
                             predecoder_.CalledInstructionAt(region.base + call.pc, call.mode));
    region.table[region.entries.size() + index] = block->first();
  }
  return absl::OkStatus();
}

absl::Status Regions::Install(Region& region, unsigned piece, const CompiledPiece& compiled) {
  predecoder_.totals.compile_seconds += compiled.seconds;
  WAVEJIT_RETURN_IF_ERROR(compiled.object.status());
  Stopwatch stopwatch;
  SlotFunction function = nullptr;
  if (!compiled.object->empty()) {
    if (linker_ == nullptr) linker_ = std::make_unique<Linker>();
    WAVEJIT_ASSIGN_OR_RETURN(function, linker_->Load(*compiled.object));
  }
  region.installed[piece] = true;
  if (const auto job = region.job.lock()) std::erase(job->wanted, piece);

  Block& root = table_.At(region.base, region.root().mode);
  if (piece == region.plan.functions && function != nullptr) {
    region.shortcut = {{function}, region.base};
    region.with_shortcut = region.plan.live_in;
    region.with_shortcut.shortcut = &region.shortcut.slot;
    root.live_in.store(&region.with_shortcut, std::memory_order_release);
  } else if (piece == region.root().function && root.live_in == nullptr) {
    root.live_in.store(&region.plan.live_in, std::memory_order_release);
  }
  for (const auto& [i, place] : llvm::enumerate(region.plan.entries)) {
    if (place.function != piece) continue;
    const Slot* slot =
        &(region.entries[i] = {{function}, region.base, region.table.data(), uint32_t(i)}).slot;
    std::atomic_ref(region.table[i]).store(slot, std::memory_order_release);
    Block& block = table_.At(region.base + place.pc, place.mode);
    if (!std::exchange(block.in_region, true)) block.entry.store(slot, std::memory_order_release);
  }
  predecoder_.totals.compile_seconds += stopwatch.Lap();
  return absl::OkStatus();
}

absl::Status Regions::Provide(Region& region, unsigned piece, bool may_compile) {
  if (region.installed[piece]) return absl::OkStatus();
  if (piece == region.root().function && region.plan.has_shortcut()) {
    // Once the root has left tier 1, nothing would ask for the shortcut.
    WAVEJIT_RETURN_IF_ERROR(Provide(region, region.plan.functions, may_compile));
    if (!region.installed.back()) return absl::OkStatus();
  }
  Stopwatch stopwatch;
  const std::optional<std::string> cached = ReadCache(KeyOfPiece(region.key, piece));
  const double seconds = stopwatch.Lap();
  if (!cached && !may_compile) return absl::OkStatus();
  WAVEJIT_RETURN_IF_ERROR(TranslateCalls(region, piece));
  return Install(region, piece,
                 cached ? CompiledPiece{*cached, seconds} : jit::CompileNow(*JobOf(region), piece));
}

absl::Status Regions::ProvideAt(const Block& block, bool may_compile) {
  const auto found = planned_.find(&block);
  if (found == planned_.end()) return absl::OkStatus();
  const auto [region, piece] = found->second;
  return Provide(*region, piece, may_compile);
}

absl::Status Regions::LoadFromCache(const Root& root) {
  const Block& block = table_.At(root.pc, root.mode);
  if (!planned_.contains(&block)) {
    Stopwatch stopwatch;
    if (const std::optional<std::string> bytes = ReadCache(KeyOf(root))) {
      RegionPlan plan = RegionPlan::Parse(*bytes);
      if (MatchesMemory(plan, predecoder_, root.pc)) Add(root, std::move(plan));
      predecoder_.totals.compile_seconds += stopwatch.Lap();
    }
  }
  return ProvideAt(block, /*may_compile=*/false);
}

void Regions::Plan(const Root& root) {
  const Block& block = table_.At(root.pc, root.mode);
  if (!block.explored && !planned_.contains(&block)) Add(root, Explore(root, kMaxInstructions));
}

absl::Status Regions::CompileNow(const Root& root) {
  Plan(root);
  return ProvideAt(table_.At(root.pc, root.mode), /*may_compile=*/true);
}

absl::Status Regions::CompileIfQuickerThanPatterns(const Root& root, double waves) {
  if (planned_.contains(&table_.At(root.pc, root.mode))) return absl::OkStatus();
  RegionGraph graph = Explore(root, kMaxQuickInstructions);
  size_t instructions = 0;
  for (const RegionGraph::Node& node : graph.nodes) instructions += node.instructions.size();
  if (instructions >= kMaxQuickInstructions || !IsQuickerThanPatterns(graph, waves)) {
    return absl::OkStatus();
  }
  Region* region = Add(root, std::move(graph));
  for (unsigned piece = 0; region != nullptr && piece < region->pieces(); ++piece) {
    WAVEJIT_RETURN_IF_ERROR(Provide(*region, piece, /*may_compile=*/true));
  }
  return absl::OkStatus();
}

absl::StatusOr<bool> Regions::HeatIfBusy(uint64_t instructions) {
  WAVEJIT_RETURN_IF_ERROR(background_failure_);
  bool busy = false;
  for (const Region& region : regions_) {
    const auto job = region.job.lock();
    if (job == nullptr || job->wanted.empty()) continue;
    job->heat += instructions;
    jit::CompileInBackground(job);  // A fork does not copy the queue's thread.
    busy = true;
  }
  return busy;
}

absl::StatusOr<bool> Regions::CompileInBackground() {
  const auto translated = table_.TranslatedRanges();
  for (Region& region : regions_) {
    llvm::SetVector<unsigned> pieces;
    for (const RegionPlan::Place& entry : region.plan.entries) {
      if (translated.contains(region.base + entry.pc)) pieces.insert(entry.function);
    }
    if (region.plan.has_shortcut()) pieces.insert(region.plan.functions);
    for (const unsigned piece : pieces) {
      WAVEJIT_RETURN_IF_ERROR(Provide(region, piece, /*may_compile=*/false));
    }
    pieces.remove_if([&](unsigned piece) { return region.installed[piece]; });
    if (pieces.empty()) continue;
    for (const unsigned piece : pieces) WAVEJIT_RETURN_IF_ERROR(TranslateCalls(region, piece));
    const std::shared_ptr<CompileJob> job = JobOf(region);
    job->wanted.assign(pieces.begin(), pieces.end());
    std::ranges::sort(job->wanted, {}, [&](unsigned piece) {
      const bool is_shortcut = piece == region.plan.functions;
      return std::pair(is_shortcut ? 0 : -int64_t{job->compiler.LoopDepth(piece)}, piece);
    });
    jit::CompileInBackground(job);
  }
  return HeatIfBusy(0);
}

}  // namespace wavejit::jit
