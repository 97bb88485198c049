#pragma once

#include <string>

#include "absl/status/status.h"

namespace wavejit::jit {

// The CPU that code is generated for. WAVEJIT_HOST=avx2 lowers an AVX-512 host to AVX2.
struct Host {
  std::string cpu;
  std::string features;
  unsigned chunk_lanes;  // Dwords in a vector.
  absl::Status status;   // An error if the CPU cannot run generated code.
};

const Host& TheHost();

}  // namespace wavejit::jit
