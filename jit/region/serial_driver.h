#pragma once

#include "jit/region/lane_function.h"

namespace wavejit::jit {

// What a serial loop's function gives. If it declines, the wave is as it was.
enum class SerialEnd : uint8_t { kDeclined, kFinished, kOutOfFuel };

// Fills in a function that plans a wave's lanes, has the plan admitted, runs each lane, and only
// then changes the wave's registers. It holds copies of the lane's function.
void LowerSerialDriver(const LaneFunction& lane, const SerialLoop& facts, const Geometry& geometry,
                       llvm::Function& function);

}  // namespace wavejit::jit
