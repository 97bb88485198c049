#pragma once

#include "jit/lower/builder.h"
#include "lib/machine/serial_plan.h"
#include "llvm/Analysis/LoopInfo.h"

namespace wavejit::jit {

// Estimates of the host cycles in a loop's trip. They only choose between two ways to one result.

// For the whole wave, if its lanes' addresses lie together. It takes a lane's loop while that still
// computes its addresses.
float WaveCycles(const llvm::Loop& loop, size_t accesses, const Geometry& geometry);
// What an access adds if they lie apart.
float ScatterCycles(const SerialLoop::Reach& reach, bool loop_stores, const Geometry& geometry);

unsigned CountOperations(const llvm::Loop& loop);
// For one lane, in the final loop.
float LaneCycles(const llvm::Loop& loop);
// With more active lanes than this, running them in turn is slower unless their trips differ.
unsigned MostLanes(const SerialLoop& facts);

}  // namespace wavejit::jit
