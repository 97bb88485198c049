#include "jit/region/serial_loop.h"

#include "jit/loop_passes.h"
#include "jit/lower/host_floats.h"
#include "jit/lower/host_span.h"
#include "jit/region/lane_loops.h"
#include "jit/region/lane_plan.h"
#include "jit/region/loaded_bounds.h"
#include "jit/region/serial_cost.h"
#include "jit/reveal_invariants.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

namespace wavejit::jit {
namespace {

using Node = RegionGraph::Node;

constexpr size_t kMaxLoopInstructions = 128;
constexpr unsigned kMaxUnrolledOperations = 8;
constexpr float kVectorizedSpeedUp = 4;
constexpr int kPageBytes = 4096;
// A trip that moves less far is too short to bear a prefetch, so only the row's start gets one.
constexpr unsigned kFewestBytesForPrefetch = 16;
constexpr unsigned kPrefetchedAtStart = 128;

std::optional<SerialLoop> Plan(LaneFunction& lane, const Geometry& geometry, LoopPasses& passes) {
  passes.JoinHalves();
  passes.Simplify();
  const llvm::Loop* loop = passes.loop();
  if (lane.DependsOnWave() || loop == nullptr) return std::nullopt;
  RevealInvariants(*loop, passes.evolution());
  HoistLoadedBounds(lane, geometry, *loop);
  passes.evolution().forgetAllLoops();
  llvm::PredicatedScalarEvolution assumed(passes.evolution(), *passes.loop());
  const std::optional<LoopSeries> series = FindSeries(lane, geometry, *loop, assumed);
  if (!series) return std::nullopt;
  LowerPlan(lane, geometry, *series, *loop, assumed);
  return series->facts;
}

// A lane mostly goes on where the one before ended, but the host's prefetcher stops at each page.
void PrefetchRows(const llvm::Loop& loop, llvm::ScalarEvolution& evolution) {
  llvm::SmallPtrSet<const llvm::SCEV*, 8> rows;
  for (llvm::BasicBlock* block : loop.blocks()) {
    for (llvm::Instruction& instruction : *block) {
      llvm::Value* pointer = llvm::getLoadStorePointerOperand(&instruction);
      if (pointer == nullptr) continue;
      const auto* series = llvm::dyn_cast<llvm::SCEVAddRecExpr>(evolution.getSCEV(pointer));
      if (series == nullptr || !rows.insert(evolution.getPointerBase(series)).second) continue;
      llvm::IRBuilder<> ir(&instruction);
      const llvm::SCEV* step = series->getStepRecurrence(evolution);
      if (evolution.getUnsignedRangeMax(step).uge(kFewestBytesForPrefetch)) {
        Prefetch(ir, pointer, kPageBytes, 1);
      } else if (llvm::BasicBlock* before = loop.getLoopPreheader()) {
        ir.SetInsertPoint(before->getTerminator());
        llvm::SCEVExpander expander(evolution, "");
        Prefetch(ir, expander.expandCodeFor(series->getStart(), nullptr, ir.GetInsertPoint()),
                 kPageBytes, kPrefetchedAtStart);
      }
    }
  }
}

// The host cannot guess where rows of uneven length end, so a masked last trip beats a loop over
// the rest. LLVM makes the masks for narrow elements slowly.
bool WantsMasks(const LaneFunction& lane, const Geometry& geometry) {
  const auto is_narrow = [](const auto& each) { return each.reach.bytes < 4; };
  return geometry.uses_avx512 && lane.diverges && llvm::none_of(lane.translations, is_narrow);
}

// Gives a trip's cycles.
float Tune(LoopPasses& passes, bool prefetches, bool masks_last_trip) {
  passes.ComputeFinalValues();
  passes.Simplify();
  float cycles = LaneCycles(*passes.loop());
  if (masks_last_trip) {
    llvm::addStringMetadataToLoop(passes.loop(), "llvm.loop.vectorize.predicate.enable", 1);
    // Most rows then take one trip.
    passes.loop()->getHeader()->getParent()->addFnAttr("prefer-vector-width", "512");
  }
  if (passes.VectorizeTrips()) {
    cycles /= kVectorizedSpeedUp;
  } else {
    passes.VectorizeWithinTrips();
    if (CountOperations(*passes.loop()) <= kMaxUnrolledOperations) passes.Unroll(4);
  }
  if (prefetches) {
    for (const llvm::Loop* loop : passes.loops()) PrefetchRows(*loop, passes.evolution());
  }
  return cycles;
}

}  // namespace

bool MayRunSerially(const Node& node, unsigned index) {
  const auto reaches_memory = [](const RegionGraph::Instruction& each) {
    return each.effects.site.has_value();
  };
  return node.exits.size() == 1 && node.exits[0] == index && node.falls_through &&
         node.instructions.back().effects.exits[0].why == Stop::kContinue &&
         node.instructions.size() <= kMaxLoopInstructions &&
         llvm::all_of(node.instructions, std::mem_fn(&RegionGraph::Instruction::IsLanewise)) &&
         llvm::any_of(node.instructions, reaches_memory);
}

llvm::Function* LowerSerialLoop(const Compiler& compiler, llvm::Module& module,
                                const RegionGraph& graph, unsigned index, const std::string& name) {
  const Node& node = graph.nodes[index];
  if (!MayRunSerially(node, index)) return nullptr;
  std::optional<LaneFunction> lane = LowerForOneLane(module, graph, node);
  if (!lane) return nullptr;
  LoopPasses passes(*lane->function, compiler);
  std::optional<SerialLoop> facts = Plan(*lane, graph.geometry, passes);
  passes.Forget();
  llvm::Function* function = nullptr;
  if (facts) {
    const auto walks_global = [](const SerialLoop::Reach& each) {
      return each.step > 0 && !each.in_lds;
    };
    facts->instructions = node.instructions.size();
    MarkFixedLoads(*lane->function, *passes.loop());
    facts->lane_cycles =
        Tune(passes, llvm::any_of(facts->reaches, walks_global), WantsMasks(*lane, graph.geometry));
    passes.Forget();
    function = NewSlotFunction(module, name);
    function->setLinkage(llvm::GlobalValue::InternalLinkage);
    LowerSerialDriver(*lane, *facts, graph.geometry, *function);
    TuneLaneLoops(*function, compiler);
    ResolveDeferredFloats(*function, graph.geometry);
  }
  lane->function->eraseFromParent();
  return function;
}

}  // namespace wavejit::jit
