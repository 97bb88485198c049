// The buffer to which OpenCL's printf adds its records, as HIP's does under -mprintf-kind=buffered.
// The layouts are those of LLVM's AMDGPUPrintfRuntimeBinding.cpp and AMDGPUEmitPrintf.cpp.

#pragma once

#include <span>
#include <string>

#include "absl/status/status.h"
#include "lib/machine/address_space.h"
#include "runtime/print/transcript.h"

namespace wavejit::print {

// Only the part that is written takes memory.
inline constexpr uint32_t kPrintfBufferBytes = 256 << 20;

// The memory is zeroed.
void PreparePrintfBuffer(const Mapping& memory);
// `formats` is the metadata's amdhsa.printf.
absl::Status ReadPrintfBuffer(const Mapping& memory, std::span<const std::string> formats,
                              Transcript& transcript);

}  // namespace wavejit::print
