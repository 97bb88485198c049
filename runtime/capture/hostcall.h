// The host's side of ROCm's host calls, through which HIP's printf and assert send their text. The
// layouts are those of hostcall_impl.cl in the device libraries.
#pragma once

#include <cstdint>
#include <vector>

#include "lib/machine/address_space.h"

namespace wavejit::capture {

// The mappings that the runtime changes while it serves the buffer at this address.
std::vector<Mapping> HostcallMappings(const AddressSpace& memory, uint64_t buffer);

// Lets the waves go on that wait for text to be printed, and drops the text. Other services, such
// as malloc's, get no answer. Thread-safe.
void AnswerHostcalls(const AddressSpace& memory, uint64_t buffer);

}  // namespace wavejit::capture
