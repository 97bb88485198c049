#include "jit/engine/region.h"

#include <cstring>

#include "absl/strings/str_format.h"
#include "jit/engine/code_cache.h"
#include "jit/ir/properties.h"
#include "jit/passes/passes.h"
#include "lib/support/status_macros.h"
#include "lib/support/stopwatch.h"
#include "llvm/ADT/SetVector.h"

namespace wavejit::jit {
namespace {

// A region's extent is unknown until it is explored, which a warm start must not pay for. So its
// key covers only its start, and the entry holds all of its code, to be compared.
constexpr size_t kKeyedBytes = 16 << 10;
constexpr size_t kMaxQuickInstructions = 400;
// One pattern takes as long to compile as about so many of a region's instructions.
constexpr size_t kInstructionsPerPattern = 6;

bool IsQuick(const FlowGraph& graph) {
  size_t instructions = 0;
  absl::flat_hash_set<decltype(Decoded::halves)> patterns;
  for (const FlowGraph::Node& node : graph.nodes) {
    instructions += node.instructions.size();
    for (const RegionInstruction& instruction : node.instructions)
      patterns.insert(instruction.halves);
  }
  return instructions < std::min(kMaxQuickInstructions, kInstructionsPerPattern * patterns.size());
}

}  // namespace

Region::Region(RegionHome& home, Root root) : home_(home), root_(std::move(root)) {
  const DeclaredRegisters& registers = home.predecoder.registers();
  std::string description = absl::StrFormat(
      "region %s %d %d %d %d %d %s %s ", home.predecoder.set().name(), registers.vectors,
      registers.accumulators, root_.entry.is_observed, root_.entry.kernel.has_value(), root_.mode,
      std::string(ir::SkippedPasses()), root_.kernel);
  if (root_.entry.kernel)
    description.append(reinterpret_cast<const char*>(&*root_.entry.kernel), sizeof(KernelStart));
  const std::span<const uint8_t> code = CodeAt(0, kMaxInstructionBytes);
  key_ = CacheKey(description.append(reinterpret_cast<const char*>(code.data()),
                                     std::min(code.size(), kKeyedBytes)));
}

Region::~Region() {
  if (const auto job = job_.lock()) job->wanted.clear();
}

std::span<const uint8_t> Region::CodeAt(uint64_t offset, uint64_t bytes) {
  const uint64_t pc = root_.pc + offset;
  return pc < ir::kAddressLimit - bytes ? home_.predecoder.CodeAt(pc, bytes)
                                        : std::span<const uint8_t>();
}

bool Region::MatchesMemory(const RegionPlan& plan) {
  const char* expected = plan.code.data();
  return std::ranges::all_of(plan.ranges, [&](const RegionPlan::Range& range) {
    const std::span<const uint8_t> code = CodeAt(range.pc, range.bytes);
    return code.size() >= range.bytes &&
           std::memcmp(code.data(), std::exchange(expected, expected + range.bytes), range.bytes) ==
               0;
  });
}

std::shared_ptr<CompileJob> Region::Job(bool only_if_quick) {
  std::shared_ptr<CompileJob> job = job_.lock();
  if (job == nullptr) {
    Stopwatch stopwatch;
    Predecoder& predecoder = home_.predecoder;
    const auto read = [&](uint64_t offset) { return CodeAt(offset, kMaxInstructionBytes); };
    FlowGraph graph =
        ExploreFlow(predecoder.set().decoder(), predecoder.registers(), read, root_.mode,
                    only_if_quick ? kMaxQuickInstructions : kMaxRegionInstructions);
    predecoder.totals.decode_seconds += stopwatch.Lap();

    if (graph.nodes.empty() || (only_if_quick && !IsQuick(graph))) return nullptr;
    const x86::Geometry geometry = x86::GeometryFor(x86::TheHost(), graph.file.wave_size);
    job_ = job = std::make_shared<CompileJob>(
        RegionCompiler(std::move(graph), root_.entry, geometry, root_.kernel), plan_key_);
    job->on_done = [this](unsigned piece, const CompileJob::Step& step) {
      home_.background_failure.Update(AfterBackgroundStep(piece, step));
    };
  }
  KeepForAWhile(job);
  return job;
}

absl::Status Region::TakePlan(const CompileJob::Step& step) {
  was_tried_ = true;
  home_.predecoder.totals.compile_seconds += step.seconds;
  WAVEJIT_RETURN_IF_ERROR(step.object.status());
  if (!plan_bytes_.empty()) {
    return plan_bytes_ == *step.object
               ? absl::OkStatus()
               : absl::InternalError("a region's code has changed since it was planned");
  }
  plan_ = RegionPlan::Parse(plan_bytes_ = *step.object);
  plan_key_ = CacheKey(key_ + plan_bytes_);
  if (const auto job = job_.lock()) job->plan_key = plan_key_;
  pieces_.resize(plan_.sizes.pieces);
  for (unsigned piece = 0; piece < pieces_.size(); ++piece)
    stand_ins_.push_back({{Refuse}, this, piece});
  for (const unsigned piece : plan_.pieces_of_entries) table_.push_back(&stand_ins_[piece].slot);
  for (unsigned call = 0; call < plan_.calls.size(); ++call) {
    table_.push_back(&stand_ins_.emplace_back(Slot{TranslateCall}, this, call).slot);
  }
  return absl::OkStatus();
}

absl::Status Region::Install(unsigned piece, const CompileJob::Step& step) {
  home_.predecoder.totals.compile_seconds += step.seconds;
  WAVEJIT_RETURN_IF_ERROR(step.object.status());
  if (pieces_[piece].table != nullptr) return absl::OkStatus();
  Stopwatch stopwatch;
  if (home_.linker == nullptr) home_.linker = std::make_unique<Linker>();
  WAVEJIT_ASSIGN_OR_RETURN(const SlotFunction function, home_.linker->Load(*step.object));
  pieces_[piece] = {{function}, root_.pc, table_.data()};
  for (const auto& [entry, its_piece] : llvm::enumerate(plan_.pieces_of_entries)) {
    if (its_piece == piece)
      std::atomic_ref(table_[entry]).store(&pieces_[piece].slot, std::memory_order_release);
  }
  home_.predecoder.totals.compile_seconds += stopwatch.Lap();
  return absl::OkStatus();
}

absl::Status Region::Provide(unsigned piece) {
  if (pieces_[piece].table != nullptr) return absl::OkStatus();
  Stopwatch stopwatch;
  if (std::optional<std::string> cached = ReadCache(KeyOfPiece(plan_key_, piece))) {
    return Install(piece, {*std::move(cached), stopwatch.Lap()});
  }
  const bool replans = job_.expired();
  const std::shared_ptr<CompileJob> job = Job();
  if (job == nullptr) return absl::InternalError("a region's code has gone since it was planned");
  if (replans) WAVEJIT_RETURN_IF_ERROR(TakePlan(jit::CompileNow(*job, CompileJob::kPlanning)));
  return Install(piece, jit::CompileNow(*job, piece));
}

// A later process that finds the plan does not warm up, and waits for any piece that it lacks.
void Region::CachePlan() {
  if (!std::exchange(is_cached_, true)) WriteCache(key_, plan_bytes_);
}

absl::Status Region::Publish() {
  CachePlan();
  if (pieces_.empty()) return absl::OkStatus();
  WAVEJIT_RETURN_IF_ERROR(Provide(0));
  if (root_.entry.kernel) {
    const RegionPlan::Sizes& sizes = plan_.sizes;
    if (version_ == nullptr)
      code_ = {table_.data(),      plan_.constant_loads, sizes.frame_bytes,
               sizes.shared_bytes, sizes.instructions,   sizes.has_barriers != 0};
    version_.store(&code_, std::memory_order_release);
  } else {
    Block& block = home_.table.At(root_.pc, root_.mode);
    block.in_region = true;
    block.entry.store(&pieces_[0].slot, std::memory_order_release);
  }
  return absl::OkStatus();
}

absl::Status Region::LoadFromCache() {
  Stopwatch stopwatch;
  std::optional<std::string> bytes = ReadCache(key_);
  if (!bytes || !MatchesMemory(RegionPlan::Parse(*bytes))) return absl::OkStatus();
  is_cached_ = true;
  WAVEJIT_RETURN_IF_ERROR(TakePlan({*std::move(bytes), stopwatch.Lap()}));
  return Publish();
}

absl::Status Region::CompileNow(bool only_if_quick) {
  if (plan_bytes_.empty()) {
    const std::shared_ptr<CompileJob> job = Job(only_if_quick);
    if (job == nullptr) return absl::OkStatus();
    WAVEJIT_RETURN_IF_ERROR(TakePlan(jit::CompileNow(*job, CompileJob::kPlanning)));
  }
  return Publish();
}

void Region::CompileInBackground() {
  was_tried_ = true;
  if (const std::shared_ptr<CompileJob> job = Job()) {
    job->wanted = {CompileJob::kPlanning};
    jit::CompileInBackground(job);
  }
}

absl::Status Region::AfterBackgroundStep(unsigned piece, const CompileJob::Step& step) {
  const std::shared_ptr<CompileJob> job = job_.lock();
  if (const absl::Status status =
          piece == CompileJob::kPlanning ? TakePlan(step) : Install(piece, step);
      !status.ok()) {
    job->wanted.clear();
    // Tier 1 goes on with a region that the compiler cannot handle.
    return absl::IsInternal(status) ? absl::OkStatus() : status;
  }
  if (piece == CompileJob::kPlanning && !pieces_.empty()) {
    const auto translated = home_.table.TranslatedRanges();
    llvm::SetVector<unsigned> pieces;
    pieces.insert(0);
    for (const RegionPlan::Start& start : plan_.starts) {
      if (translated.contains(root_.pc + start.pc)) pieces.insert(start.piece);
    }
    job->wanted.assign(pieces.begin(), pieces.end());
  }
  // From half way on, finishing costs a later process less than starting in tier 1 again.
  const auto is_done = [](const RegionSlot& each) { return each.table != nullptr; };
  if (std::cmp_greater_equal(llvm::count_if(pieces_, is_done), job->wanted.size())) CachePlan();
  return job->wanted.empty() ? Publish() : absl::OkStatus();
}

bool Region::HeatIfBusy(uint64_t instructions) {
  const auto job = job_.lock();
  if (job == nullptr || job->wanted.empty()) return false;
  job->heat += instructions;
  jit::CompileInBackground(job);  // A fork does not copy the queue's thread.
  return true;
}

absl::Status Region::Complete(const Slot* slot) {
  if (slot->function != Refuse) return absl::OkStatus();
  const auto* stand_in = reinterpret_cast<const StandIn*>(slot);
  return stand_in->region->Provide(stand_in->index);
}

Stop Region::TranslateCall(Wave* wave, const Slot* slot) {
  const auto [unused, region, index] = *reinterpret_cast<const StandIn*>(slot);
  const RegionPlan::Call& call = region->plan_.calls[index];
  std::unique_lock lock(TranslationMutex());
  Stopwatch stopwatch;
  const absl::StatusOr<Block*> block = region->home_.predecoder.CalledInstructionAt(
      wave->pc = region->root_.pc + call.pc, call.mode);
  region->home_.waited_seconds += stopwatch.Lap();
  if (!block.ok()) return Stop::kUnsupported;
  const Slot* first = (*block)->first();
  std::atomic_ref(region->table_[region->plan_.pieces_of_entries.size() + index])
      .store(first, std::memory_order_release);
  lock.unlock();
  return first->function(wave, first);
}

}  // namespace wavejit::jit
