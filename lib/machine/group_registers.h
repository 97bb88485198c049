#pragma once

#include "lib/machine/wave.h"

namespace wavejit {

// The waves of a workgroup share the last scalar registers: a turn finds them as the one before it
// left them. specs/common/registers.pcode names the same ones.
inline constexpr unsigned kGroupRegisters = 4;
inline constexpr unsigned kFirstGroupRegister = kScalarRegisters - kGroupRegisters;
inline constexpr unsigned kEndedWavesRegister = kFirstGroupRegister;

}  // namespace wavejit
