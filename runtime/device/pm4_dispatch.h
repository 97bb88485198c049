#pragma once

#include <array>
#include <cstdint>

#include "runtime/device/model.h"
#include "runtime/exec/kernel_launch.h"

namespace wavejit::device {

using ShaderRegisters = std::array<uint32_t, 0x400>;  // As SET_SH_REG numbers them.

// The launch that a PM4 dispatch asks for. It refers to the registers. Throws BadPacket.
Submission DescribeDispatch(const Model& model, const ShaderRegisters& registers,
                            const std::array<uint32_t, 3>& end, uint32_t initiator);

}  // namespace wavejit::device
