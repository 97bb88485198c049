#include "jit/region/regions.h"

#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "absl/strings/str_format.h"
#include "jit/code_cache.h"
#include "jit/host.h"
#include "jit/region/compile_cost.h"
#include "lib/isa/status_macros.h"
#include "lib/machine/stopwatch.h"

namespace wavejit::jit {
namespace {

// A region's extent is unknown until it is explored, which a warm start must not pay for. So its
// key covers only its start, and the entry holds all of its code, to be compared.
constexpr size_t kKeyedBytes = 16 << 10;

constexpr size_t kMaxInstructions = 200'000;
constexpr size_t kMaxQuickInstructions = 400;

bool MatchesMemory(const NativeRegion& region, Predecoder& predecoder, uint64_t base) {
  const char* expected = region.code.data();
  return std::ranges::all_of(region.ranges, [&](const NativeRegion::Range& range) {
    const std::span<const uint8_t> code = predecoder.CodeAt(base + range.pc, range.bytes);
    return code.size() >= range.bytes &&
           std::memcmp(code.data(), std::exchange(expected, expected + range.bytes), range.bytes) ==
               0;
  });
}

}  // namespace

Regions::~Regions() {
  if (job_ != nullptr) job_->abandoned = true;
}

std::string Regions::KeyOf(const Root& root) const {
  const std::span<const uint8_t> code = predecoder_.CodeAt(root.pc);
  const DeclaredRegisters& registers = predecoder_.registers();
  return CacheKey(
      absl::StrFormat("region %s %d %d %d %d %d %d %d %d %d %d %d %s ", predecoder_.set().name(),
                      registers.vectors, registers.accumulators, registers.constant_pointers,
                      observed_, root.mode, root.shape.run, root.shape.lanes, root.shape.pieces,
                      root.shape.id_register, root.shape.axis, root.shape.has_one_item,
                      std::string(root.kernel))
          .append(reinterpret_cast<const char*>(code.data()), std::min(code.size(), kKeyedBytes)));
}

absl::Status Regions::Install(const NativeRegion& region, uint64_t base) {
  Installed& installed = installed_.emplace_back(Installed{.live_in = region.live_in});
  installed.table.resize(region.entries.size());
  for (const NativeRegion::Place& call : region.calls) {
    WAVEJIT_ASSIGN_OR_RETURN(const Block* block,
                             predecoder_.CalledInstructionAt(base + call.pc, call.mode));
    installed.table.push_back(block->first());
  }
  Stopwatch stopwatch;
  if (linker_ == nullptr) linker_ = std::make_unique<Linker>();
  std::vector<SlotFunction> functions;
  for (const std::string& object : region.objects) {
    WAVEJIT_ASSIGN_OR_RETURN(functions.emplace_back(), linker_->Load(object));
  }
  if (region.has_shortcut()) {
    installed.shortcut = {{functions.back()}, base};
    installed.live_in.shortcut = &installed.shortcut.slot;
  }
  installed.entries.resize(region.entries.size());
  for (uint32_t i = 0; i < region.entries.size(); ++i) {
    installed.entries[i] = {
        {functions[region.entries[i].function]}, base, installed.table.data(), i};
    installed.table[i] = &installed.entries[i].slot;
  }
  for (uint32_t i = 0; i < region.entries.size(); ++i) {
    const NativeRegion::Place& place = region.entries[i];
    Block& block = table_.At(base + place.pc, place.mode);
    if (std::exchange(block.in_region, true)) continue;
    if (i == region.root) block.live_in.store(&installed.live_in, std::memory_order_release);
    block.entry.store(installed.table[i], std::memory_order_release);
  }
  predecoder_.totals.compile_seconds += stopwatch.Lap();
  return absl::OkStatus();
}

absl::Status Regions::Install(RegionJob& job, uint64_t base) {
  predecoder_.totals.compile_seconds += job.seconds;
  WAVEJIT_RETURN_IF_ERROR(job.status);
  return Install(job.compiler.region(), base);
}

absl::Status Regions::LoadFromCache(const Root& root) {
  Stopwatch stopwatch;
  const std::optional<std::string> bytes = ReadCache(KeyOf(root));
  if (!bytes) return absl::OkStatus();
  const NativeRegion region = NativeRegion::Parse(*bytes);
  const bool current = MatchesMemory(region, predecoder_, root.pc);
  predecoder_.totals.compile_seconds += stopwatch.Lap();
  return current ? Install(region, root.pc) : absl::OkStatus();
}

RegionGraph Regions::Explore(const Root& root, size_t max_instructions) {
  Stopwatch stopwatch;
  const auto read = [&](uint64_t offset) { return predecoder_.CodeAt(root.pc + offset); };
  RegionGraph graph = ExploreRegion(predecoder_.set(), predecoder_.registers(), read, root.mode,
                                    observed_, max_instructions);
  graph.shortcut_shape = root.shape;
  predecoder_.totals.decode_seconds += stopwatch.Lap();
  return graph;
}

std::shared_ptr<RegionJob> Regions::NewJob(const Root& root, RegionGraph graph) {
  table_.At(root.pc, root.mode).explored = true;
  return std::make_shared<RegionJob>(std::move(graph), std::string(root.kernel), KeyOf(root));
}

absl::Status Regions::CompileNow(const Root& root) {
  const std::shared_ptr<RegionJob> job = NewJob(root, Explore(root, kMaxInstructions));
  RunNow(*job);
  return Install(*job, root.pc);
}

absl::Status Regions::CompileIfQuickerThanPatterns(const Root& root, double waves) {
  RegionGraph graph = Explore(root, kMaxQuickInstructions);
  size_t instructions = 0;
  for (const RegionGraph::Node& node : graph.nodes) instructions += node.instructions.size();
  if (instructions >= kMaxQuickInstructions || !IsQuickerThanPatterns(graph, waves)) {
    return absl::OkStatus();
  }
  const std::shared_ptr<RegionJob> job = NewJob(root, std::move(graph));
  RunNow(*job);
  return Install(*job, root.pc);
}

void Regions::StartCompiling(const Root& root) {
  job_ = NewJob(root, Explore(root, kMaxInstructions));
  job_base_ = root.pc;
  RunInBackground(job_);
}

absl::Status Regions::InstallIfCompiled() {
  if (job_ == nullptr) return absl::OkStatus();
  if (!job_->finished) {
    if (job_->process != getpid()) RunInBackground(job_);  // A fork does not copy threads.
    return absl::OkStatus();
  }
  return Install(*std::exchange(job_, nullptr), job_base_);
}

}  // namespace wavejit::jit
