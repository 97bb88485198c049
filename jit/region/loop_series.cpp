#include "jit/region/loop_series.h"

#include "jit/region/serial_cost.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

namespace wavejit::jit {
namespace {

using Reach = SerialLoop::Reach;

// A longer step is seldom along a row, and an access further off is seldom in the same one.
constexpr int kMaxRowDistance = 256;

std::optional<int32_t> SmallConstant(const llvm::SCEV* value, int64_t limit) {
  const auto* constant = llvm::dyn_cast<llvm::SCEVConstant>(value);
  if (constant == nullptr || constant->getAPInt().abs().ugt(limit)) return std::nullopt;
  return constant->getAPInt().getSExtValue();
}

void HoistInvariants(const llvm::Loop& loop) {
  for (llvm::BasicBlock* block : loop.blocks()) {
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(*block)) {
      bool changed = false;
      loop.makeLoopInvariant(&instruction, changed);
    }
  }
}

// Scalar loads clear an address's low bits, which hides its series although they never change.
void RevealAlignedSeries(const llvm::Loop& loop, llvm::ScalarEvolution& evolution) {
  namespace match = llvm::PatternMatch;
  for (llvm::BasicBlock* block : loop.blocks()) {
    for (llvm::Instruction& aligned : *block) {
      llvm::Value* address = nullptr;
      const llvm::APInt* mask = nullptr;
      if (!match::match(&aligned,
                        match::m_And(match::m_Value(address), match::m_NegatedPower2(mask)))) {
        continue;
      }
      const auto* series = llvm::dyn_cast<llvm::SCEVAddRecExpr>(evolution.getSCEV(address));
      llvm::SCEVExpander expander(evolution, "");
      if (series == nullptr || !expander.isSafeToExpand(series->getStart()) ||
          evolution.getMinTrailingZeros(series->getStepRecurrence(evolution)) <
              mask->countr_zero()) {
        continue;
      }
      llvm::Instruction* before_loop = loop.getLoopPreheader()->getTerminator();
      llvm::Value* low_bits =
          llvm::IRBuilder<>(before_loop)
              .CreateAnd(expander.expandCodeFor(series->getStart(), nullptr, before_loop), ~*mask);
      evolution.forgetValue(&aligned);
      aligned.replaceAllUsesWith(llvm::IRBuilder<>(&aligned).CreateSub(address, low_bits));
    }
  }
}

class SeriesFinder {
 public:
  SeriesFinder(const Geometry& geometry, const llvm::Loop& loop,
               llvm::PredicatedScalarEvolution& assumed)
      : geometry_(geometry), loop_(loop), assumed_(assumed), evolution_(*assumed.getSE()) {}

  std::optional<LoopSeries> Find(llvm::ArrayRef<LaneFunction::Translation> translations) {
    series_.repeats = assumed_.getBackedgeTakenCount();
    if (!CanCompute(series_.repeats)) return std::nullopt;
    stores_ = llvm::any_of(translations, [](const auto& each) { return each.reach.stores; });
    for (const LaneFunction::Translation& translation : translations) {
      if (!Add(translation)) return std::nullopt;
    }
    series_.facts.accesses = series_.starts.size();
    series_.facts.wave_cycles = WaveCycles(loop_, translations.size(), geometry_);
    const bool walks_row = llvm::any_of(series_.facts.reaches, [](const Reach& each) {
      return each.step != 0 && each.step >= -kMaxRowDistance && each.step <= kMaxRowDistance;
    });
    return walks_row ? std::optional(series_) : std::nullopt;
  }

 private:
  // Even in a lane whose registers hold anything.
  bool CanCompute(const llvm::SCEV* value) {
    return !llvm::isa<llvm::SCEVCouldNotCompute>(value) &&
           llvm::SCEVExpander(evolution_, "").isSafeToExpand(value);
  }

  bool Add(const LaneFunction::Translation& translation) {
    llvm::Value* address = translation.call->getArgOperand(0);
    Reach reach = translation.reach;
    const llvm::SCEV* start = assumed_.getSCEV(address);
    reach.walks = evolution_.isLoopInvariant(start, &loop_);
    const llvm::SCEVAddRecExpr* series = reach.walks ? nullptr : assumed_.getAsAddRec(address);
    if (series != nullptr) {
      const auto step = SmallConstant(series->getStepRecurrence(evolution_), INT32_MAX);
      reach.walks = step.has_value();
      reach.step = step.value_or(0);
      start = series->getStart();
    }
    // With a step that is not constant, neighbouring lanes mostly take neighbouring columns.
    if (!translation.is_scalar && (reach.walks || series == nullptr)) {
      reach.scatter_cycles = ScatterCycles(reach, stores_, geometry_);
    }
    // A store cannot be taken back, so no access may fail after one.
    if (reach.walks ? !CanCompute(start) : stores_) return false;
    if (reach.walks && JoinWalk(start, reach)) return true;
    const unsigned index = series_.starts.size();
    if (index == SerialLoop::kMaxAccesses) return false;
    series_.facts.reaches[index] = reach;
    series_.starts.push_back(reach.walks ? start : nullptr);
    series_.places.push_back({index, 0});
    return true;
  }

  // One pointer then serves both, which also tells LLVM how they overlap.
  bool JoinWalk(const llvm::SCEV* start, const Reach& reach) {
    for (unsigned index = 0; index < series_.starts.size(); ++index) {
      Reach& walk = series_.facts.reaches[index];
      if (!walk.walks || walk.step != reach.step || walk.in_lds != reach.in_lds) continue;
      const std::optional<int32_t> offset =
          SmallConstant(evolution_.getMinusSCEV(start, series_.starts[index]), kMaxRowDistance);
      if (!offset) continue;
      const int lowered = std::max(0, -*offset);
      walk.bytes = std::max<int>(walk.bytes, *offset + reach.bytes) + lowered;
      walk.scatter_cycles += reach.scatter_cycles;
      if (reach.stores) walk.site = reach.site, walk.stores = true;
      if (lowered != 0) series_.starts[index] = start;
      series_.places.push_back({index, *offset});
      for (LoopSeries::Place& place : series_.places) {
        if (place.reach == index) place.offset += lowered;
      }
      return true;
    }
    return false;
  }

  const Geometry& geometry_;
  const llvm::Loop& loop_;
  llvm::PredicatedScalarEvolution& assumed_;
  llvm::ScalarEvolution& evolution_;
  LoopSeries series_ = {};
  bool stores_ = false;
};

}  // namespace

std::optional<LoopSeries> FindSeries(const LaneFunction& lane, const Geometry& geometry,
                                     const llvm::Loop& loop,
                                     llvm::PredicatedScalarEvolution& assumed) {
  HoistInvariants(loop);
  RevealAlignedSeries(loop, *assumed.getSE());
  return SeriesFinder(geometry, loop, assumed).Find(lane.translations);
}

}  // namespace wavejit::jit
