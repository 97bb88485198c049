#pragma once

#include <optional>
#include <vector>

#include "jit/region/lane_function.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"

namespace wavejit::jit {

// How a lane's trips and addresses follow from its registers at the loop's start.
struct LoopSeries {
  // Where one of the function's translations lies.
  struct Place {
    unsigned reach;
    int64_t offset;           // From a walk's start.
    const llvm::SCEV* entry;  // A further offset into a table, or null.
  };

  const llvm::SCEV* repeats;              // One less than the trips.
  SerialLoop facts;                       // With no instructions or lane cycles.
  std::vector<const llvm::SCEV*> starts;  // For each reach; null if it does not walk.
  std::vector<Place> places;
};

// `assumed` collects what must hold for them, such as that a narrow counter does not wrap. Nothing
// if the trips cannot be counted, or the loop is not one to run a lane at a time.
std::optional<LoopSeries> FindSeries(const LaneFunction& lane, const Geometry& geometry,
                                     const llvm::Loop& loop,
                                     llvm::PredicatedScalarEvolution& assumed);

}  // namespace wavejit::jit
