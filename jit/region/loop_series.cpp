#include "jit/region/loop_series.h"

#include "jit/region/serial_cost.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

namespace wavejit::jit {
namespace {

using Reach = SerialLoop::Reach;

// A longer step is seldom along a row, and an access further off is seldom in the same one.
constexpr int kMaxRowDistance = 256;
constexpr uint64_t kMaxTableBytes = 1 << 20;

std::optional<int32_t> SmallConstant(const llvm::SCEV* value, int64_t limit) {
  const auto* constant = llvm::dyn_cast<llvm::SCEVConstant>(value);
  if (constant == nullptr || constant->getAPInt().abs().ugt(limit)) return std::nullopt;
  return constant->getAPInt().getSExtValue();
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
    const llvm::SCEV* entry = nullptr;
    // A store cannot be taken back, so no access may fail after one.
    if (stores_ && !reach.walks) {
      std::tie(start, entry) = Split(evolution_.getSCEV(address));
      const uint64_t last = evolution_.getUnsignedRangeMax(entry).getZExtValue();
      if (last >= kMaxTableBytes || !CanCompute(entry)) return false;
      reach.walks = true;
      reach.bytes += last;
    }
    if (reach.walks && !CanCompute(start)) return false;
    if (reach.walks && JoinWalk(start, reach, entry)) return true;
    const unsigned index = series_.starts.size();
    if (index == SerialLoop::kMaxAccesses) return false;
    series_.facts.reaches[index] = reach;
    series_.starts.push_back(reach.walks ? start : nullptr);
    series_.places.push_back({index, 0, entry});
    return true;
  }

  // Gives the terms of a sum that stay the same, and the rest.
  std::pair<const llvm::SCEV*, const llvm::SCEV*> Split(const llvm::SCEV* value) {
    const llvm::SCEV* fixed = evolution_.getZero(value->getType());
    const llvm::SCEV* rest = fixed;
    if (evolution_.isLoopInvariant(value, &loop_)) return {value, rest};
    const auto terms = value->operands();
    if (llvm::isa<llvm::SCEVMulExpr>(value) && terms.size() == 2 &&
        llvm::isa<llvm::SCEVConstant>(terms[0])) {
      std::tie(fixed, rest) = Split(terms[1]);
      return {evolution_.getMulExpr(terms[0], fixed), evolution_.getMulExpr(terms[0], rest)};
    }
    if (!llvm::isa<llvm::SCEVAddExpr>(value)) return {fixed, value};
    for (const llvm::SCEV* term : terms) {
      const auto [its_fixed, its_rest] = Split(term);
      fixed = evolution_.getAddExpr(fixed, its_fixed);
      rest = evolution_.getAddExpr(rest, its_rest);
    }
    return {fixed, rest};
  }

  // One pointer then serves both, which also tells LLVM how they overlap.
  bool JoinWalk(const llvm::SCEV* start, const Reach& reach, const llvm::SCEV* entry) {
    for (unsigned index = 0; index < series_.starts.size(); ++index) {
      Reach& walk = series_.facts.reaches[index];
      if (!walk.walks || walk.step != reach.step || walk.in_lds != reach.in_lds) continue;
      const std::optional<int32_t> offset =
          SmallConstant(evolution_.getMinusSCEV(start, series_.starts[index]), kMaxRowDistance);
      if (!offset) continue;
      const int lowered = std::max(0, -*offset);
      walk.bytes =
          std::max(static_cast<int>(walk.bytes), *offset + static_cast<int>(reach.bytes)) + lowered;
      walk.scatter_cycles += reach.scatter_cycles;
      if (reach.stores) walk.site = reach.site, walk.stores = true;
      walk.is_bound |= reach.is_bound;
      if (lowered != 0) series_.starts[index] = start;
      series_.places.push_back({index, *offset, entry});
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
  return SeriesFinder(geometry, loop, assumed).Find(lane.translations);
}

}  // namespace wavejit::jit
