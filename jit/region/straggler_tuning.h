#pragma once

#include "jit/loop_passes.h"
#include "jit/lower/builder.h"

namespace wavejit::jit {

// Speeds up a straggler's simplified function, which may then give false for a lane whose masks are
// unusual. Gives whether it has a vector leap.
bool TuneStraggler(LoopPasses& passes, const Geometry& geometry);

}  // namespace wavejit::jit
